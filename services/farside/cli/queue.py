"""`farside queue`: be matched with other players."""

import asyncio
from contextlib import suppress
from typing import Any

import click

from farside.cli.connection import Connection, online
from farside.cli.options import clock_flags, json_flag
from farside.cli.play import sit
from farside.cli.terminal.lists import show_list
from farside.cli.terminal.text import Failure, duration, say, say_json, warn
from farside.client import Clock, Queue, Refusal, Ticket
from farside.runtime.sanitize import one_line

CANCEL_S_MAX = 5


@click.command()
@click.argument("game", required=False)
@click.option(
    "--players", "table_size", type=int, default=0, metavar="N", help="The table's size. 0 is the usual."
)
@click.option("--rated", is_flag=True, help="Play for your rating.")
@clock_flags
@click.option(
    "--bots-after", "bots_after_s", type=float, metavar="SECONDS", help="Then let bots fill the table."
)
@click.option("--rating", type=int, help="Your own guess, used until you have a rating in this game.")
@json_flag
@online
async def queue(connection: Connection, game: str | None, as_json: bool, **wanted: Any) -> None:
    """Wait for a table of GAME, and play at it. With no GAME, list who is waiting.

    With --json, it prints the ticket once that is matched, and leaves the playing to you.
    """
    client = connection.client
    if game is None:
        headings = ("GAME", "PLAYERS", "CLOCK", "RATED", "WAITING")
        show_list((await client.list_queues()).queues, as_json, headings, _row, "Nobody is waiting.")
        return
    clock = Clock(*(wanted.pop(name) for name in ("per_move", "days_per_move", "bank", "increment")))
    await connection.sign_in()
    ticket = await client.create_ticket(game, clock=clock, resume=True, **wanted)
    if ticket.unrated_reason:
        warn(f"{one_line(ticket.unrated_reason)} You are in the unrated queue.")
    elif ticket.rated and ticket.bots_after_s is not None:
        warn("If no other person joins, you play the bots and the match isn't rated.")
    warn(f"Waiting for a table of {ticket.table_size}. Ctrl-C leaves the queue.")
    connection.be_patient()
    ticket = await _ending(connection, ticket)
    if ticket.status != "matched":
        raise Failure(one_line(f"The ticket ended as {ticket.status}. {ticket.reason}").strip())
    if as_json:
        say_json(ticket)
    else:
        await sit(connection, await client.get_match(ticket.match_id))


async def _ending(connection: Connection, ticket: Ticket) -> Ticket:
    try:
        return await connection.client.wait_for_ticket(ticket.ticket_id)
    except asyncio.CancelledError:
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(CANCEL_S_MAX):
                if match_id := (await connection.client.cancel_ticket(ticket.ticket_id)).match_id:
                    say(f"You had just been matched. To play:\n  {connection.own_command('play', match_id)}")
        raise


def _row(each: Queue) -> tuple[object, ...]:
    clock = each.clock
    parts = {
        "a move": clock.per_move_s + 86_400 * clock.days_per_move,
        "bank": clock.bank_s,
        "added": clock.increment_s,
    }
    times = ", ".join(f"{duration(1000 * seconds)} {what}" for what, seconds in parts.items() if seconds)
    return each.game, each.table_size, times or "none", "yes" if each.rated else "no", each.waiting
