"""`farside standings`: places and tie-breaks from a file of results, with no server."""

from typing import BinaryIO

import click

from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import Failure, failing_on, say, say_json
from farside.league import standings as scoring
from farside.league.sheets import write_csv
from farside.league.standings.explanation import TITLES, number
from farside.league.standings.results_file import RESULTS_BYTES_MAX, read_results
from farside.runtime.sanitize import one_line


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--tie-breaks", metavar="A,B,...", help=f"In order, from: {', '.join(scoring.TIE_BREAKS)}.")
@click.option("--explain", "player", metavar="PLAYER", help="Say how this player's place came about.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
def standings(
    file: BinaryIO, tie_breaks: str | None, player: str | None, as_json: bool, as_csv: bool
) -> None:
    """Rank the players in FILE, with no server.

    \b
    FILE is JSON, such as:
      {"format": "swiss", "players": [1, 2, 3], "rounds": [[
        {"seats": [1, 2], "points": [1, 0]},
        {"seats": [3], "points": [1], "kind": "pairing-bye"}]]}
    """
    if as_json and as_csv:
        raise Failure("Give --json or --csv, not both.")
    with failing_on(scoring.ScoringError, OSError):
        event = read_results(file.read(RESULTS_BYTES_MAX + 1))
        order = event.tie_breaks if tie_breaks is None else tie_breaks.replace(",", " ").lower().split()
        arguments = (list(event.players), event.rounds, event.scoring, order)
        if player is not None:
            sentences = scoring.explain(player, *arguments, round_robin=event.round_robin)
            return say_json(sentences) if as_json else say("\n".join(map(one_line, sentences)))
        table = scoring.standings(*arguments, round_robin=event.round_robin)
    if as_json:
        say_json(
            [
                {
                    "player": event.players[row.player],
                    "rank": row.rank,
                    "points": row.points,
                    **row.tie_breaks,
                }
                for row in table
            ]
        )
    elif as_csv:
        rows: list[tuple[str | float, ...]] = [
            (row.rank, row.player, row.points, *(row.tie_breaks[name] for name in order)) for row in table
        ]
        click.echo(write_csv([("rank", "player", "points", *order), *rows]), nl=False)
    else:
        lines = [
            (str(row.rank), row.player, number(row.points), *(number(row.tie_breaks[name]) for name in order))
            for row in table
        ]
        say_columns([("Rank", "Player", "Points", *(TITLES[name] for name in order)), *lines], left={1})
    return None
