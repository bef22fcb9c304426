"""The commands for players at an event in person: finding a table, and reporting its result."""

import click

from farside.cli.connection import Connection
from farside.cli.event import printing
from farside.cli.event.shared import NUMBER, event_command, scores_in
from farside.cli.options import json_flag
from farside.cli.terminal.text import Failure, say, say_json
from farside.client import Table
from farside.runtime.sanitize import one_line

_in_round = click.option("--round", "number", type=NUMBER, default=0, metavar="N", help="0 is the latest.")


@event_command("find", click.argument("who"), json_flag)
async def find(connection: Connection, event_id: str, who: str, as_json: bool) -> None:
    """Find the table of whoever has WHO in their name."""
    shown = await connection.client.get_round(event_id, search=who)
    if as_json:
        say_json(shown.tables)
    elif shown.tables:
        printing.say_round(shown)
    else:
        raise Failure(f"Nobody called {who[:60]!r} has a table in {one_line(shown.name)}.")


@event_command(
    "report",
    click.argument("ranks", type=NUMBER, nargs=-1),
    click.option("--scores", metavar="12,9,...", default="", help="The game's scores, in the same order."),
    click.option("--agree", is_flag=True, help="Report what another seat has."),
    click.option("--withdraw", is_flag=True, help="Take your report back."),
    click.option("--objection", is_flag=True, help="Contest a result that two seats have agreed."),
    _in_round,
    json_flag,
    signed_in=True,
)
async def report(
    connection: Connection,
    event_id: str,
    ranks: tuple[int, ...],
    scores: str,
    agree: bool,
    withdraw: bool,
    objection: bool,
    number: int,
    as_json: bool,
) -> None:
    """Report your own table's result.

    RANKS are in the order of the table's seats, as `farside event round` lists them. 0 is a forfeit.
    With --scores alone, the highest score comes first.
    """
    points = scores_in(scores)
    if not (ranks or agree or withdraw):
        ranks = tuple(1 + sum(other > own for other in points) for own in points)
    if bool(ranks) + agree + withdraw != 1:
        raise Failure("Give the ranks in seat order, such as 2 1 3, or --scores, --agree or --withdraw.")
    client, table = connection.client, await _own_table(connection, event_id, number)
    where = event_id, table.round, table.table
    if withdraw:
        table = await client.withdraw_result(*where)
    else:
        result = _reported(table) if agree else (list(ranks), points)
        table = await client.report_result(*where, *result, seen=table.stamp, objection=objection)
    if as_json:
        say_json(table)
        return
    say(
        one_line(
            f"{table.round_name}, table {table.table}: {printing.table_line(table)}. {table.note}".strip()
        )
    )
    for line in printing.reports_of(table):
        say(line)
    if table.status == "disputed" or table.contested:
        say("The reports differ, so the desk will settle it.")
    elif table.status != "finished":
        say("It counts once another player agrees." if table.reports else "The table has no report now.")


async def _own_table(connection: Connection, event_id: str, number: int) -> Table:
    you = (await connection.client.get_event(event_id)).you
    if not (you and you.entrant):
        raise Failure("You haven't entered this event.")
    own, tables = you.entrant.entrant, [you.table] if you.table else []
    if number:
        tables = (await connection.client.get_round(event_id, number, around=own, limit=1)).tables
    for table in tables:
        if any(seat.entrant.entrant == own for seat in table.seats):
            return table
    raise Failure("You have no table in that round.")


def _reported(table: Table) -> tuple[list[int], list[int]]:
    if table.status == "disputed" or table.contested:
        raise Failure(f"The reports differ, so give the ranks. {' '.join(printing.reports_of(table))}")
    if not table.reports:
        raise Failure(f"Table {table.table} ({one_line(table.round_name)}) has no report to agree to.")
    return table.reports[0].ranks, table.reports[0].scores
