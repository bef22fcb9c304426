"""`farside roster`: what an import would read from a file."""

from typing import BinaryIO

import click

from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import say, say_json, warn
from farside.league.sheets import FILE_BYTES_MAX, RosterError, read_roster
from farside.runtime.sanitize import one_line


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--name-column",
    "name_columns",
    multiple=True,
    metavar="COLUMN",
    help="A heading, letter or number. Repeat it to join columns.",
)
@click.option("--rating-column", metavar="COLUMN", help="A heading, letter or number, or 'none'.")
@click.option("--sheet", help="The sheet of a workbook to read.")
@click.option("--encoding", help="The encoding of a text file, such as cp1251.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def roster(
    file: BinaryIO,
    name_columns: tuple[str, ...],
    rating_column: str | None,
    sheet: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Preview the players in FILE, with no server.

    FILE is CSV, a list of names, .xlsx, .xls or .ods. Give - to paste a list.
    """
    try:
        read = read_roster(
            file.read(FILE_BYTES_MAX + 1),
            name_columns=name_columns,
            rating_column=rating_column,
            sheet=sheet,
            encoding=encoding,
        )
    except (RosterError, OSError) as error:
        raise click.ClickException(one_line(str(error))) from None
    if as_json:
        players = [{"name": entry.name, "rating": entry.rating} for entry in read.players]
        say_json({"players": players, "warnings": read.warnings})
        return
    rows = [(str(entry.row), entry.name, str(entry.rating or "-")) for entry in read.players]
    say_columns([("Row", "Name", "Rating"), *rows], left={1})
    say(f"\n{len(rows)} {'player' if len(rows) == 1 else 'players'}. {read.layout}")
    for warning in read.warnings:
        warn(f"Warning: {warning}")
