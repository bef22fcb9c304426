"""Queues in words, and a choice among a few."""

import json
from collections.abc import Sequence

from farside.cli.terminal.keyboard import UserQuit, as_number, open_keyboard
from farside.cli.terminal.lists import clock_in_words
from farside.cli.terminal.text import Failure, say
from farside.client import Queue, Ticket
from farside.runtime.sanitize import one_line

HEADINGS = ("GAME", "PLAYERS", "CLOCK", "RATED", "WAITING", "OPTIONS")


def row(each: Queue) -> tuple[object, ...]:
    rated, options = "yes" if each.rated else "no", one_line(each.options_title) or "standard"
    return each.game, each.table_size, clock_in_words(each.clock), rated, each.waiting, options


def terms(each: Queue | Ticket) -> str:
    parts = (
        one_line(each.options_title) or "Standard",
        "rated" if each.rated else "unrated",
        f"{each.table_size} players",
        clock_in_words(each.clock, "no clock"),
    )
    limit = each.clock.timeouts_to_resign
    return ", ".join(parts) + ("" if limit is None else f", resigned at time-out {limit}")


def in_words(each: Queue) -> str:
    return f"{terms(each)}: {each.waiting or 'nobody'} waiting"


def arguments(each: Queue) -> list[str]:
    """Of the command that joins it."""
    words = ["queue", each.game, "--players", str(each.table_size), *["--rated"] * each.rated]
    if each.rated and each.variant:
        words += ["--preset", each.variant]
    else:
        for name, value in (each.options or {}).items():
            words += ["--option", f"{name}={json.dumps(value, separators=(',', ':'))}"]
    clock = each.clock
    for flag, amount in (
        ("--per-move", clock.per_move_s),
        ("--days-per-move", clock.days_per_move),
        ("--bank", clock.bank_s),
        ("--increment", clock.increment_s),
        ("--timeouts", clock.timeouts_to_resign),
    ):
        words += [flag, str(amount).removesuffix(".0")] if amount else []
    return words


async def choose(offered: Sequence[Queue]) -> Queue:
    for number, each in enumerate(offered, 1):
        say(f"{number}. {in_words(each)}")
    say("For any other table, see: farside queue --help")
    with open_keyboard() as keyboard:
        while True:
            try:
                answer = await keyboard.read("Which queue? [1] ")
            except UserQuit:
                raise Failure("You joined no queue.") from None
            if 1 <= (number := as_number(answer or "1") or 0) <= len(offered):
                return offered[number - 1]
            say(f"Type a number from 1 to {len(offered)}.")
