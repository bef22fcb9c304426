"""The event commands about partners."""

from typing import Any

import click

from farside.cli.connection import Connection
from farside.cli.event import printing
from farside.cli.event.shared import desk_command, entrant_named, event_command
from farside.cli.terminal.text import Failure
from farside.text import name_key


async def player_named(connection: Connection, event_id: str, who: str) -> str:
    """An entrant's name or number gives their id. The server takes a username or an id as it is."""
    entrants = await connection.client.list_entrants(event_id) if who else []
    people = [(one.entrant, one.player) for each in entrants for one in each.pair] + [
        (each.entrant, each.player) for each in entrants if not each.pair
    ]
    found = [
        player for number, player in people if who == str(number) or name_key(who) == name_key(player.name)
    ]
    if len(found) > 1:
        raise Failure(f"Several entrants are called {who[:60]!r}, so give the number.")
    return found[0].player_id if found else who


@event_command(
    "partner",
    click.argument("who"),
    click.option("--decline", is_flag=True, help="Refuse WHO, who has asked you."),
    signed_in=True,
)
async def partner(connection: Connection, event_id: str, who: str, decline: bool) -> None:
    """Ask or accept WHO as your partner, or with '' anyone."""
    player = await player_named(connection, event_id, who)
    printing.say_event(connection, await connection.client.choose_partner(event_id, player, decline=decline))


@desk_command("set-partner", click.argument("who"), click.argument("other"))
async def set_partner(connection: Connection, event_id: str, who: str, other: str, **order: Any) -> None:
    """Make WHO and OTHER a pair, or with '' part WHO's."""
    one, two = [await entrant_named(connection, event_id, each) if each else 0 for each in (who, other)]
    printing.say_done(await connection.client.set_partner(event_id, one, two, **order))
