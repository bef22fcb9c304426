"""`farside chat`: read, write and moderate the chat of a table or an event."""

import click

from farside.cli.connection import Connection, online, signed_in
from farside.cli.options import json_flag, together
from farside.cli.terminal import text
from farside.cli.terminal.lists import local_time, show_list
from farside.cli.terminal.text import Failure
from farside.client import ChatLine
from farside.runtime.sanitize import one_line
from farside.text import isolated

_in_a_room = together(
    click.option("--match", "match_id", default="", metavar="ID", help="A table's chat."),
    click.option("--event", "event_id", default="", metavar="ID", help="An event's chat."),
)


@click.group()
def chat() -> None:
    """Chat at a table (--match) or in an event (--event), and mute, block or report a player."""


def in_words(line: ChatLine) -> str:
    # The role comes before the name, where no name can imitate it.
    where = f"{line.channel}, {line.role}" if line.role else line.channel
    marks = f" ({line.handle})" if line.handle else ""
    return one_line(f"{local_time(line.sent_ms)} [{where}] {isolated(line.player.name)}{marks}: {line.text}")


def _show(line: ChatLine, ids: bool = False) -> None:
    text.say(f"{line.line_id} {line.player.player_id} " * ids + in_words(line))


@chat.command()
@_in_a_room
@click.option("--follow", is_flag=True, help="Go on printing new lines. With --json, as JSON Lines.")
@click.option("--ids", is_flag=True, help="Begin each line with its id and its writer's, for a report.")
@json_flag
@online
async def read(connection: Connection, follow: bool, ids: bool, as_json: bool, **room: str) -> None:
    """Print the latest lines."""
    connection.use_saved_token()
    latest = await connection.client.get_chat(**room)
    if follow:
        connection.be_patient()
        async for line in connection.client.watch_chat(**room):
            if as_json:
                text.say_json(line)
            else:
                _show(line, ids)
    elif as_json:
        text.say_json(latest)
    else:
        for line in latest.lines:
            _show(line, ids)


@chat.command()
@click.argument("words", nargs=-1, required=True)
@_in_a_room
@online
async def say(connection: Connection, words: tuple[str, ...], **room: str) -> None:
    """Say something."""
    if not connection.use_saved_token():
        # Nobody is made a guest only to be refused.
        latest = await connection.client.get_chat(**room)
        if not latest.open_to_guests:
            raise Failure(latest.silenced)
    await connection.sign_in()
    _show(await connection.client.send_chat(" ".join(words), **room))
    text.warn((await connection.client.get_chat(**room)).audience)


@chat.command()
@click.argument("player")
@click.option("--lift", is_flag=True, help="Unmute them.")
@signed_in
async def mute(connection: Connection, player: str, lift: bool) -> None:
    """Hide a PLAYER's lines from you, in every chat."""
    await connection.client.mute_player(player, lift=lift)
    text.say("They are no longer muted." if lift else "You won't see their lines.")


@chat.command()
@click.argument("player")
@click.option("--lift", is_flag=True, help="Unblock them.")
@signed_in
async def block(connection: Connection, player: str, lift: bool) -> None:
    """Keep a PLAYER away from you, in chat and at tables."""
    await connection.client.block_player(player, lift=lift)
    blocked = "Neither of you sees the other's lines, and only an event can seat you together."
    text.say("They are no longer blocked." if lift else blocked)


@chat.command()
@json_flag
@signed_in
async def blocks(connection: Connection, as_json: bool) -> None:
    """List whom you have muted and blocked."""
    found = await connection.client.list_blocks()
    if as_json:
        text.say_json(found)
        return
    rows = [(each.player_id, each.name, how) for how in ("muted", "blocked") for each in getattr(found, how)]
    show_list(rows, False, ("PLAYER", "NAME", ""), list, "You have muted and blocked nobody.")


@chat.command()
@click.argument("player", default="")
@_in_a_room
@click.option("--line", "line_id", default="", metavar="ID", help="In place of a PLAYER. See `read --ids`.")
@click.option("--reason", default="", help="What happened.")
@signed_in
async def report(connection: Connection, player: str, **rest: str) -> None:
    """Tell the admins about a PLAYER or a line. Their lines in the room that you name are kept with it."""
    text.say(f"The admins have your report, {await connection.client.create_report(player, **rest)}.")


@chat.command()
@click.argument("order", type=click.Choice(["mute", "unmute", "remove", "off", "on"]))
@click.argument("player", default="")
@_in_a_room
@click.option("--everywhere", is_flag=True, help="For an admin, in place of a room: in every chat.")
@click.option("--line", "line_id", default="", metavar="ID", help="The line to remove. See `read --ids`.")
@click.option("--reason", default="", help="Kept with the order.")
@online
async def moderate(connection: Connection, order: str, player: str, everywhere: bool, **rest: str) -> None:
    """As a director or an admin: mute or unmute a PLAYER, remove a line, or switch the chat off or on."""
    if bool(player) != (order in ("mute", "unmute")):
        raise Failure("mute and unmute need a PLAYER, and remove, off and on take none.")
    connection.require_token()
    await connection.client.moderate_chat(order, player_id=player, everywhere=everywhere, **rest)
    text.say("Done.")
