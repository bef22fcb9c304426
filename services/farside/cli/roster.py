"""`farside roster`: what an import would read from a file."""

from typing import Any, BinaryIO

import click

from farside.cli.options import json_flag, together
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import failing_on, say, say_json, warn
from farside.league.sheets import FILE_BYTES_MAX, RosterError, read_roster
from farside.text import counted

roster_flags = together(
    click.argument("file", type=click.File("rb")),
    click.option(
        "--name-column",
        "name_columns",
        multiple=True,
        metavar="COLUMN",
        help="A heading, letter or number. Repeat it to join columns.",
    ),
    click.option("--rating-column", metavar="COLUMN", help="A heading, letter or number, or 'none'."),
    click.option("--team-column", metavar="COLUMN", help="The same, for an event with teams."),
    click.option("--sheet", help="The sheet of a workbook to read."),
    click.option("--encoding", help="The encoding of a text file, such as cp1251."),
    json_flag,
)


@click.command()
@roster_flags
@click.option("--teams", is_flag=True, help="Read teams too, as an event with teams does.")
@click.option("--pairs", is_flag=True, help="Read partners too, as an event of pairs does.")
def roster(file: BinaryIO, as_json: bool, **columns: Any) -> None:
    """Preview the players in FILE, with no server.

    FILE is CSV, a list of names, .xlsx, .xls or .ods. Give - to paste a list.
    """
    with failing_on(RosterError, OSError):
        read = read_roster(file.read(FILE_BYTES_MAX + 1), **columns)
    if as_json:
        players = [
            {"name": each.name, "rating": each.rating}
            | ({"player_id": each.player_id} if each.player_id else {})
            | ({"team": each.team} if each.team else {})
            | ({"pair": each.pair} if each.pair else {})
            for each in read.players
        ]
        say_json({"players": players, "warnings": read.warnings})
        return
    rows = [
        (str(entry.row), entry.name, str(entry.rating or "-"), entry.team, str(entry.pair or ""))
        for entry in read.players
    ]
    extra = "Team" * any(row[3] for row in rows), "Pair" * any(row[4] for row in rows)
    say_columns([("Row", "Name", "Rating", *extra), *rows], left={1, 3})
    say(f"\n{counted(len(rows), 'player')}. {read.layout}")
    for warning in read.warnings:
        warn(f"Warning: {warning}")
