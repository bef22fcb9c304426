"""Rows of text, set in columns."""

from collections.abc import Sequence

from farside.cli.terminal.text import one_line


def in_columns(rows: Sequence[Sequence[object]], *, left: Sequence[int] = (0,)) -> str:
    """Columns are set to the right, as numbers are, but for those in `left`."""
    cells = [[one_line(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    padded = (
        [cell.ljust(widths[at]) if at in left else cell.rjust(widths[at]) for at, cell in enumerate(row)]
        for row in cells
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)
