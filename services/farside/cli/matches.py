"""`farside matches`: what is being played, and what has been."""

import click

from farside.cli.connection import Connection, online
from farside.cli.terminal.scene import seat_names
from farside.cli.terminal.text import one_line, say, say_json
from farside.client import Match


@click.command()
@click.option("--finished", is_flag=True, help="List finished matches, not running ones.")
@click.option("--mine", is_flag=True, help="Only your own, private ones too.")
@click.option("--game", help="Only this game's.")
@click.option("--limit", type=click.IntRange(1, 10_000), default=20, metavar="N", help="At most this many.")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
@online
async def matches(
    connection: Connection, finished: bool, mine: bool, game: str | None, limit: int, as_json: bool
) -> None:
    """List a server's matches, newest first."""
    if mine:
        connection.require_token()
    status = "finished" if finished else "running"
    found = await connection.client.list_matches(status=status, mine=mine, game=game, limit=limit)
    if as_json:
        say_json(found)
    elif not found:
        say(f"There are no {status} matches to list.")
    else:
        rows = [("MATCH", "GAME", "STATUS", "PLAYERS"), *map(_row, found)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            say(one_line("  ".join(map(str.ljust, row, widths)).rstrip()))


def _row(match: Match) -> tuple[str, str, str, str]:
    names = seat_names(match)
    if match.result:
        names = [f"{rank}. {name}" for rank, name in sorted(zip(match.result.ranks, names, strict=True))]
    return match.match_id, match.game, "your move" if match.your_move else match.status, ", ".join(names)
