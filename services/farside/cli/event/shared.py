"""What the event commands share: their arguments, and naming entrants."""

import functools
import re
from collections.abc import Callable
from typing import Any

import click

from farside.cli.connection import Body, Connection, online
from farside.cli.options import Flag, together
from farside.cli.terminal.text import Failure
from farside.client import Entrant
from farside.runtime.sanitize import one_line
from farside.text import NAME_CHARACTERS_MAX, is_found, name_key

SOUGHT_MAX = 50
NUMBER = click.IntRange(0, 2**31 - 1)

stage_option = click.option(
    "--stage", "--season", type=NUMBER, default=0, metavar="N", help="0 is the latest."
)


def event_command(name: str, *flags: Flag, signed_in: bool = False) -> Callable[[Body], click.Command]:
    """A command whose first argument is an event: its id, or its page's address."""

    def make(body: Body) -> click.Command:
        @functools.wraps(body)
        async def run(connection: Connection, event: str, **arguments: Any) -> None:
            connection.use_saved_token()
            await body(connection, event_id_in(event), **arguments)

        callback = online(run, needs_token=signed_in)
        return click.command(name)(together(click.argument("event"), *flags)(callback))

    return make


def desk_command(name: str, *flags: Flag) -> Callable[[Body], click.Command]:
    """Its body also gets `reason` and `seen`, which every call of the desk takes."""
    why = click.option(
        "--why", "reason", default="", metavar="TEXT", help="For the log, which entrants read."
    )
    seen = click.option(
        "--seen", default="", metavar="STAMP", help="Refuse if what had this stamp has changed."
    )
    return event_command(name, *flags, why, seen, signed_in=True)


def event_id_in(text: str) -> str:
    found = re.search(r"\be[0-9a-f]{16}\b", text)
    return found[0] if found else text.strip()


async def entrant_named(connection: Connection, event_id: str, who: str) -> int:
    """By number, player id, name, or a part of a name that only one has. Accents don't matter."""
    if who.isascii() and who.isdigit() and len(who) < 9:
        return int(who)
    client, wanted = connection.client, " ".join(who.casefold().split())
    entrants = await client.list_entrants(event_id, search=who[:NAME_CHARACTERS_MAX], limit=SOUGHT_MAX)
    # A search finds no player id, and one page of it may not have the exact name.
    if len(entrants) in (0, SOUGHT_MAX):
        entrants = await client.list_entrants(event_id)
    # One player of a pair has a number of their own.
    entrants += [Entrant(entrant=one.entrant, player=one.player) for each in entrants for one in each.pair]
    exact = [each for each in entrants if wanted in (each.player.name.casefold(), each.player.player_id)]
    alike = [each for each in entrants if name_key(who) == name_key(each.player.name)]
    found = exact or alike or [each for each in entrants if is_found(who, each.player.name)]
    found = [each for each in found if not each.pair] or found
    if len(found) == 1:
        return found[0].entrant
    if not found:
        raise Failure(f"No entrant is called {who[:60]!r}.")
    choices = ", ".join(f"{each.entrant} ({one_line(each.player.name)})" for each in found[:8])
    raise Failure(f"{who[:60]!r} could be any of these, so give the number: {choices}.")


def scores_in(text: str) -> list[int]:
    try:
        return [int(score) for score in text.split(",")] if text else []
    except ValueError:
        raise Failure(f"Scores are whole numbers with commas between, not {text[:40]!r}.") from None
