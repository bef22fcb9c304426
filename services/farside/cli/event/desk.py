"""The director's commands about rounds, time and results."""

from typing import Any

import click

from farside.cli import webhooks
from farside.cli.connection import Connection
from farside.cli.event.asking import ASKING, agreed
from farside.cli.event.printing import say_done, say_round, timer_of, when
from farside.cli.event.settings import TERMS, TERMS_OPTIONS, given
from farside.cli.event.shared import NUMBER, desk_command, entrant_named, scores_in
from farside.cli.options import Duration
from farside.cli.terminal.text import Failure, say

_OPEN = ("seating", "playing", "stuck", "disputed")

_table = click.argument("table", type=NUMBER)
_in_round = click.option("--round", "number", type=NUMBER, default=0, metavar="N", help="0 is the latest.")
_one_table = click.option("--table", type=NUMBER, default=0, metavar="N", help="Only this table.")


@desk_command("start")
async def start(connection: Connection, event_id: str, **order: Any) -> None:
    """Close registration, and pair the first round."""
    say_done(await connection.client.start_event(event_id, **order))


@desk_command("swap", click.argument("pair", nargs=2, metavar="WHO WHO"))
async def swap(connection: Connection, event_id: str, pair: tuple[str, str], **order: Any) -> None:
    """Have two entrants change places in the draft round."""
    entrants = [await entrant_named(connection, event_id, who) for who in pair]
    await connection.client.edit_pairings(event_id, swap=entrants, **order)
    say_round(await connection.client.get_round(event_id))


@desk_command("reseat", click.argument("tables", nargs=-1, required=True, metavar="WHO,WHO..."))
async def reseat(connection: Connection, event_id: str, tables: tuple[str, ...], **order: Any) -> None:
    """Seat the whole draft round, as in: 1,4 2,3 5."""
    seated = [
        [await entrant_named(connection, event_id, who.strip()) for who in table.split(",")]
        for table in tables
    ]
    await connection.client.edit_pairings(event_id, tables=seated, **order)
    say_round(await connection.client.get_round(event_id))


@desk_command(
    "terms", click.option("--round", "number", type=NUMBER, default=0, help="0 is the next."), *TERMS_OPTIONS
)
async def terms(
    connection: Connection, event_id: str, number: int, reason: str, seen: str, **flags: Any
) -> None:
    """Give a coming round its own cap, delay or casters."""
    client = connection.client
    usual = (await client.get_event(event_id)).settings["terms"] or {}
    say_done(
        await client.set_round_terms(
            event_id, number, reason=reason, seen=seen, **usual | given(flags, TERMS)
        )
    )


@desk_command("release")
async def release(connection: Connection, event_id: str, **order: Any) -> None:
    """Publish the draft round, and start it."""
    say_done(await connection.client.release_round(event_id, **order))


@desk_command("take-back", *ASKING)
async def take_back(connection: Connection, event_id: str, asking: str | None, **order: Any) -> None:
    """Undo the latest round, if it hasn't begun."""
    if await agreed(connection, event_id, asking, "take_back_round", **order):
        say_done(await connection.client.take_back_round(event_id, **order))


_one_player = click.option(
    "--player", "who", default="0", metavar="WHO", show_default=False, help="Only this player of an arena."
)


@desk_command("pause", _one_table, _one_player)
async def pause(connection: Connection, event_id: str, table: int, who: str, **order: Any) -> None:
    """Stop every clock, the time cap and the schedule."""
    entrant = await entrant_named(connection, event_id, who)
    say_done(await connection.client.pause_event(event_id, table, entrant=entrant, **order))


@desk_command("resume", _one_table, _one_player)
async def resume(connection: Connection, event_id: str, table: int, who: str, **order: Any) -> None:
    """Undo a pause."""
    entrant = await entrant_named(connection, event_id, who)
    say_done(await connection.client.resume_event(event_id, table, entrant=entrant, **order))


@desk_command(
    "add-time",
    click.argument("time", type=Duration()),
    click.option("--table", type=NUMBER, default=0, metavar="N", help="To every clock at this table."),
    click.option(
        "--to", "who", default="0", metavar="WHO", show_default=False, help="To this entrant's clock."
    ),
)
async def add_time(
    connection: Connection, event_id: str, time: float, table: int, who: str, **order: Any
) -> None:
    """Add TIME, such as 5m, to the round's cap or to clocks."""
    entrant = await entrant_named(connection, event_id, who)
    say_done(await connection.client.add_time(event_id, time, table=table, entrant=entrant, **order))


@desk_command(
    "timer",
    click.argument("action", type=click.Choice(["start", "pause", "reset"])),
    click.argument("length", type=Duration(), default="0"),
)
async def timer(connection: Connection, event_id: str, action: str, length: float, **order: Any) -> None:
    """Start, pause or reset the timer of a round in person.

    LENGTH, such as 50m, replaces the round's time cap.
    """
    event = await connection.client.set_timer(event_id, action, length, **order)
    say(timer_of(event) or f"Time is called at {when(event.round.ends_ms if event.round else 0)}.")


@desk_command("settle", _table, click.argument("who"), _in_round)
async def settle(
    connection: Connection, event_id: str, table: int, who: str, number: int, reason: str, seen: str
) -> None:
    """Give a table the result that WHO reported."""
    entrant = await entrant_named(connection, event_id, who)
    shown = await connection.client.get_round(event_id, number, search=str(table), limit=1)
    for found in (each for each in shown.tables if each.table == table):
        for said in (each for each in found.reports if each.entrant == entrant):
            result = shown.round, table, said.ranks, said.scores or [0] * len(said.ranks)
            say_done(
                await connection.client.set_result(event_id, *result, reason=reason, seen=seen or found.stamp)
            )
            return
    raise Failure(f"Table {table} ({shown.name}) has no report from {who[:60]!r}.")


@desk_command(
    "result",
    _table,
    click.argument("ranks", type=NUMBER, nargs=-1, required=True),
    click.option(
        "--scores",
        metavar="12,9,...",
        default="",
        help="The game's scores, in the same order. Zeros clear them.",
    ),
    _in_round,
    *ASKING,
)
async def result(
    connection: Connection,
    event_id: str,
    table: int,
    ranks: tuple[int, ...],
    scores: str,
    number: int,
    asking: str | None,
    **order: Any,
) -> None:
    """Enter or correct a table's result.

    RANKS are in the order of the table's seats, as `farside event round` lists them. 0 is a forfeit.
    """
    figures = scores_in(scores)
    shown = await connection.client.get_round(event_id, number)
    # Only a correction is asked about, and not each result of an evening.
    is_first = any(each.table == table and each.status in _OPEN for each in shown.tables)
    if (is_first and asking != "only") or await agreed(
        connection,
        event_id,
        asking,
        "set_result",
        round=number,
        table=table,
        ranks=ranks,
        scores=figures,
        **order,
    ):
        say_done(await connection.client.set_result(event_id, number, table, ranks, figures, **order))


@desk_command("void", _table, _in_round, *ASKING)
async def void(
    connection: Connection, event_id: str, table: int, number: int, asking: str | None, **order: Any
) -> None:
    """Make a table count for nothing."""
    if await agreed(connection, event_id, asking, "void_result", round=number, table=table, **order):
        say_done(await connection.client.void_result(event_id, number, table, **order))


@desk_command("replay", _table, *ASKING)
async def replay(connection: Connection, event_id: str, table: int, asking: str | None, **order: Any) -> None:
    """Have a table of the latest round played again, on a fresh deal."""
    if await agreed(connection, event_id, asking, "replay_table", table=table, **order):
        say_done(await connection.client.replay_table(event_id, 0, table, **order))


@desk_command("webhook", click.argument("url", default=""), *webhooks.FLAGS)
async def webhook(connection: Connection, event_id: str, url: str, test: bool, **order: Any) -> None:
    """Post to the Discord, Slack or other webhook at URL. With none, stop."""
    client = connection.client
    if url or not test:
        secret = await client.set_event_webhook(event_id, url, **order)
        webhooks.say_saved((await client.get_event(event_id)).webhook_service, secret)
    if test:
        webhooks.check_arrived(await client.try_event_webhook(event_id))


@desk_command("end", *ASKING)
async def end(connection: Connection, event_id: str, asking: str | None, **order: Any) -> None:
    """End the event now, or cancel it."""
    if await agreed(connection, event_id, asking or "always", "end_event", **order):
        say_done(await connection.client.end_event(event_id, **order))
