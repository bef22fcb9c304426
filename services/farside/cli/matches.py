"""`farside matches` and `farside turns`: what is being played, and what has been."""

import click

from farside.cli.connection import Connection, online, signed_in
from farside.cli.options import json_flag
from farside.cli.terminal import results
from farside.cli.terminal.display import seat_names
from farside.cli.terminal.lists import show_list
from farside.client import Match

_HEADINGS = ("MATCH", "GAME", "STATUS", "PLAYERS")


@click.command()
@click.option("--finished", is_flag=True, help="List finished matches, not running ones.")
@click.option("--mine", is_flag=True, help="Only your own, private ones too.")
@click.option("--game", help="Only this game's.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, metavar="N", help="At most this many.")
@json_flag
@online
async def matches(
    connection: Connection, finished: bool, mine: bool, game: str | None, limit: int, as_json: bool
) -> None:
    """List a server's matches, newest first."""
    if mine:
        connection.require_token()
    status = "finished" if finished else "running"
    found = await connection.client.list_matches(status=status, mine=mine, game=game, limit=limit)
    show_list(found, as_json, _HEADINGS, _row, f"There are no {status} matches to list.")


@click.command()
@json_flag
@signed_in
async def turns(connection: Connection, as_json: bool) -> None:
    """List every match that waits for your move."""
    show_list(await connection.client.list_turns(), as_json, _HEADINGS, _row, "No match waits for you.")


def _row(match: Match) -> tuple[str, str, str, str]:
    names = seat_names(match)
    outcome = f": {results.summary(match.result, names)}" if match.result else ""
    return (
        match.match_id,
        match.game,
        "your move" if match.your_move else match.status,
        ", ".join(names) + outcome,
    )
