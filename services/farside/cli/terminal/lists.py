"""A server's answer as aligned columns, or as JSON."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TypeVar

from rich.cells import cell_len, set_cell_size

from farside.cli.terminal.text import one_line, say, say_json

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
        rows = [headings, *([one_line(str(cell)) for cell in row(item)] for item in items)]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        for cells in rows:
            say("  ".join(map(set_cell_size, cells, widths)).rstrip())


def local_time(unix_ms: int) -> str:
    return datetime.fromtimestamp(unix_ms / 1000).strftime("%Y-%m-%d %H:%M")
