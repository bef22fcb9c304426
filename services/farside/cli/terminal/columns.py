"""Rows of text, set in columns."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from farside.cli.terminal.text import say
from farside.runtime.sanitize import one_line

Rows = Sequence[Sequence[object]]


def in_columns(rows: Rows, *, left: Collection[int] = (0,)) -> str:
    """Columns are set to the right, as numbers are, but for those in `left`."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(at: int, cell: str) -> str:
        gap = " " * (widths[at] - cell_len(cell))
        return cell + gap if at in left else gap + cell

    return "\n".join("  ".join(padded(*each) for each in enumerate(row)).rstrip() for row in cells)


def say_columns(rows: Rows, *, left: Collection[int]) -> None:
    """The first row is the heading."""
    for number, line in enumerate(in_columns(rows, left=left).splitlines()):
        say(line, bold=number == 0)
