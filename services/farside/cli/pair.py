"""`farside pair`: a schedule by seed number, with no server."""

import click

from farside.cli.terminal.text import Failure, failing_on, say, say_json
from farside.league.pairing import (
    PLAYERS_MAX,
    PairingError,
    Round,
    Sizes,
    elimination,
    knockout_tables,
    repeat_meetings,
    round_robin,
    table_schedule,
)
from farside.league.sheets import write_csv


@click.command()
@click.argument("kind", type=click.Choice(["round-robin", "knockout", "tables"]))
@click.option("--players", type=click.IntRange(2, PLAYERS_MAX), required=True, help="How many are playing.")
@click.option("--table-size", type=int, help="Seats at a table. By default 4 for tables, and otherwise 2.")
@click.option(
    "--smallest-table", type=int, help="By default one seat fewer. Whoever is left over gets a bye."
)
@click.option("--rounds", type=int, help="For tables: how many rounds. By default 3.")
@click.option("--double", is_flag=True, help="For round-robin: everyone meets twice, with seats swapped.")
@click.option("--advance", type=int, help="For knockout: how many of a table go on. By default half.")
@click.option("--seed", default="", show_default=False, help="For tables: another seed gives another draw.")
@click.option("--explain", is_flag=True, help="Give the reason for each table.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV, a row per seat.")
@failing_on(PairingError)
def pair(
    kind: str,
    players: int,
    table_size: int | None,
    smallest_table: int | None,
    rounds: int | None,
    double: bool,
    advance: int | None,
    seed: str,
    explain: bool,
    as_json: bool,
    as_csv: bool,
) -> None:
    """Print a schedule by seed number, with no server.

    In round-robin everyone plays everyone. Knockout gives the first round. Tables keeps repeat meetings few.
    """
    if as_json and as_csv:
        raise Failure("Give --json or --csv, not both.")
    if double and kind != "round-robin":
        raise Failure("--double is for round-robin.")
    if advance is not None and kind != "knockout":
        raise Failure("--advance is for knockout.")
    seeds = [str(number) for number in range(1, players + 1)]
    size = table_size if table_size is not None else 4 if kind == "tables" else 2
    if smallest_table is not None and smallest_table > size:
        raise PairingError(f"The smallest table can't have more than {size} seats.")
    sizes = Sizes(size, size - 1 if smallest_table is None else smallest_table, size)
    if kind == "tables":
        schedule = table_schedule(seeds, sizes, 3 if rounds is None else rounds, seed=seed)
    elif kind == "knockout":
        schedule = [_first_round(seeds, sizes, size // 2 if advance is None else advance)]
    elif size == 2:
        schedule = round_robin(seeds, 2 if double else 1)
    else:
        raise PairingError(f"A round robin is for tables of two. For tables of {size}, use tables.")
    if rounds is not None and rounds != len(schedule):
        raise Failure(f"--rounds can't be {rounds}: this {kind} schedule has {len(schedule)}.")
    if as_json:
        say_json({"rounds": [[list(map(int, table.seats)) for table in tables] for tables in schedule]})
    elif as_csv:
        click.echo(_as_csv(schedule), nl=False)
    else:
        _in_words(schedule, explain)
        if kind == "tables":
            say(f"Repeat meetings: {repeat_meetings([[t.seats for t in tables] for tables in schedule])}")


def _first_round(seeds: list[str], sizes: Sizes, advance: int) -> Round:
    if (sizes.preferred, advance) == (2, 1):
        return elimination(seeds, []).tables
    return knockout_tables(seeds, [], sizes, advance).tables


def _as_csv(schedule: list[Round]) -> bytes:
    rows = (
        (round_, number, seat, int(player)) if len(table.seats) > 1 else (round_, "bye", None, int(player))
        for round_, tables in enumerate(schedule, 1)
        for number, table in enumerate(sorted(tables, key=lambda table: len(table.seats) == 1), 1)
        for seat, player in enumerate(table.seats, 1)
    )
    return write_csv([("round", "table", "seat", "seed"), *rows])


def _in_words(schedule: list[Round], explain: bool) -> None:
    width = max(len(player) for table in schedule[0] for player in table.seats)
    for round_, tables in enumerate(schedule, 1):
        say(f"Round {round_}", bold=True)
        number = 0
        for table in tables:
            number += len(table.seats) > 1
            title = f"Table {number}" if len(table.seats) > 1 else "Bye"
            seats = "  ".join(player.rjust(width) for player in table.seats)
            say(f"  {title:{7 + width}} {seats}" + (f"   {table.reason}" if explain else ""))
