"""Lines up rows of text for the terminal."""

from collections.abc import Collection, Sequence

from rich.cells import cell_len

from farside.cli.terminal.text import one_line, say


def say_columns(rows: Sequence[Sequence[str]], *, left: Collection[int]) -> None:
    """The first row is the heading. Columns are aligned right, but for those in `left`."""
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for number, row in enumerate(rows):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (cell + gaps[i] if i in left else gaps[i] + cell for i, cell in enumerate(row))
        say("  ".join(cells).rstrip(), bold=number == 0)
