"""The commands about people who last: a director's entries, claiming a guest, and merging two records."""

import sys
from collections.abc import Awaitable, Callable

import click

from farside.cli.connection import Connection, signed_in
from farside.cli.options import json_flag, together
from farside.cli.terminal.lists import local_time
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.cli.tokens import forget_token, saved_token
from farside.client import Entries, Merge
from farside.runtime.sanitize import one_line

_merge_flags = together(click.option("--yes", is_flag=True, help="Do it without asking."), json_flag)


def _say_entries(found: Entries, as_json: bool) -> None:
    if as_json:
        say_json(found)
        return
    for entry in found.entries:
        what = f"{entry.name} ({entry.event_id}{', rated' * entry.rated})"
        say(one_line(f"{local_time(entry.entered_ms)}  {entry.director.name} entered you in {what}."))
    if not found.entries:
        say("You are in no event that a director entered you in.")
    for refused in found.refused:
        say(one_line(f"Refused: {refused.name} ({refused.who})"))


@click.command()
@json_flag
@signed_in
async def entries(connection: Connection, as_json: bool) -> None:
    """List the events that directors have entered you in, and whom you have refused."""
    _say_entries(await connection.client.list_entries(), as_json)


@click.command()
@click.argument("who", default="")
@click.option("--event", default="", metavar="EVENT", help="This event's directors, and its series.")
@click.option("--lift", is_flag=True, help="Let them enter you again.")
@json_flag
@signed_in
async def refuse(connection: Connection, who: str, event: str, lift: bool, as_json: bool) -> None:
    """Stop WHO from entering you in events, for good.

    WHO is a director's username or id, a series' id, or 'everyone'.
    """
    from farside.cli.event.shared import event_id_in  # Late, since it loads every event command.

    if bool(who) == bool(event):
        raise Failure("Name either WHO or an --event.")
    _say_entries(await connection.client.refuse_entries(who, event_id=event_id_in(event), lift=lift), as_json)


async def _merge_if_agreed(
    preview: Merge, do: Callable[[], Awaitable[Merge]], yes: bool, as_json: bool
) -> bool:
    for change in () if as_json else preview.changes:
        say(one_line(change))
    if preview.obstacles and (yes or not as_json):
        raise Failure("\n".join(["Nothing was merged.", *map(one_line, preview.obstacles)]))
    if not yes and (as_json or not sys.stdin.isatty() or not click.confirm("It can't be undone. Go ahead?")):
        warn("Nothing was merged. Give --yes to do it.")
        if as_json:
            say_json(preview)
        return False
    done = await do()
    if as_json:
        say_json(done)
    else:
        say(one_line(f"Done. They are one player now: {done.into.name} ({done.into.player_id})."))
    return True


@click.command()
@click.argument("link", default="")
@click.option(
    "--guest", default="", metavar="NAME", help="The name that `farside event join` saved it under."
)
@_merge_flags
@signed_in
async def claim(connection: Connection, link: str, guest: str, yes: bool, as_json: bool) -> None:
    """Take over the guest whose personal LINK this is, with its places and its history."""
    client = connection.client
    if bool(link) == bool(guest):
        raise Failure("Give either a personal LINK or a --guest.")
    token = guest and saved_token(client.url, guest)
    if token is None:
        raise Failure(f"No guest is saved here as {guest[:80]!r}.")
    preview = await client.claim_guest(link, token=token, preview=True)
    if await _merge_if_agreed(preview, lambda: client.claim_guest(link, token=token), yes, as_json) and guest:
        forget_token(client.url, guest)


@click.command()
@click.argument("player")
@click.option("--into", required=True, metavar="PLAYER", help="The record that stays.")
@click.option("--reason", default="", help="Kept with the record that goes.")
@_merge_flags
@signed_in
async def merge(
    connection: Connection, player: str, into: str, reason: str, yes: bool, as_json: bool
) -> None:
    """Preview, and then merge, two records of one person."""
    client = connection.client
    preview = await client.preview_merge(player, into)
    await _merge_if_agreed(preview, lambda: client.merge_players(player, into, reason=reason), yes, as_json)
