"""A server's answer as aligned columns, or as JSON."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import duration, say, say_json
from farside.client import Clock

T = TypeVar("T")


def show_list(
    items: Sequence[T],
    as_json: bool,
    headings: Sequence[str],
    row: Callable[[T], Sequence[object]],
    if_empty: str,
) -> None:
    if as_json:
        say_json(items)
    elif not items:
        say(if_empty)
    else:
        say_columns([headings, *(list(map(str, row(item))) for item in items)], left=range(len(headings)))


def clock_in_words(clock: Clock | None, if_none: str = "none") -> str:
    clock = clock or Clock()
    parts = {
        "a move": clock.per_move_s + 86_400 * clock.days_per_move,
        "bank": clock.bank_s,
        "added": clock.increment_s,
    }
    times = (f"{duration(1000 * seconds)} {what}" for what, seconds in parts.items() if seconds)
    return ", ".join(times) or if_none


def local_time(unix_ms: int) -> str:
    return datetime.fromtimestamp(unix_ms / 1000).strftime("%Y-%m-%d %H:%M")
