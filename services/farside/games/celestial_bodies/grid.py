"""A galaxy's geometry. Cells are numbered in reading order, one layer after another.

Rows are numbered straight through the layers too, so on a 10x10 board A11 lies directly above A1.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

Cell = int
Step = tuple[int, int, int]
Reach = Literal["orthogonal", "adjacent", "all"]
Line = Literal["row", "column", "half_row", "half_column", "square"]
Shift = Literal["none", "+x", "-x", "+y", "-y", "+z", "-z"]

COLUMNS = "ABCDEFGHIJKLMNOPQRST"
SHIFTS: dict[Shift, Step] = {
    "none": (0, 0, 0),
    "+x": (1, 0, 0),
    "-x": (-1, 0, 0),
    "+y": (0, 1, 0),
    "-y": (0, -1, 0),
    "+z": (0, 0, 1),
    "-z": (0, 0, -1),
}
_AROUND = tuple((x, y, z) for z, y, x in product((-1, 0, 1), repeat=3) if x or y or z)
_STEPS: dict[Reach, tuple[Step, ...]] = {
    "orthogonal": tuple((x, y, z) for x, y, z in _AROUND if not z and not (x and y)),
    "adjacent": tuple((x, y, z) for x, y, z in _AROUND if not z),
    "all": _AROUND,
}


class Grid(NamedTuple):
    width: int
    height: int
    depth: int

    @property
    def rows(self) -> int:
        """Of all layers together. The third layer has only the first half of its rows."""
        return min(self.depth, 2) * self.height + (self.depth == 3) * _half(self.height)

    @property
    def size(self) -> int:
        return self.rows * self.width

    def locate(self, cell: Cell) -> Step:
        row, x = divmod(cell, self.width)
        return x, row % self.height, row // self.height

    def stepped(self, cell: Cell, steps: Iterable[Step]) -> Iterator[Cell]:
        """The cells that lie these steps away, without any that are off the board."""
        x, y, z = self.locate(cell)
        for dx, dy, dz in steps:
            row = (z + dz) * self.height + y + dy
            if 0 <= x + dx < self.width and 0 <= y + dy < self.height and 0 <= row < self.rows:
                yield row * self.width + x + dx

    def line(self, line: Line, cell: Cell) -> list[Cell]:
        """In one layer: the row or column through a cell, the half that holds it, or the square around it."""
        if line == "square":
            return sorted((cell, *self.stepped(cell, _STEPS["adjacent"])))
        x, y, _ = self.locate(cell)
        across = line.endswith("row")
        here, length = (x, self.width) if across else (y, self.height)
        span = range(length)
        if line.startswith("half"):
            span = span[: _half(length)] if here < _half(length) else span[_half(length) :]
        return list(self.stepped(cell, ((i - x, 0, 0) if across else (0, i - y, 0) for i in span)))


def _half(length: int) -> int:
    return (length + 1) // 2


@lru_cache(maxsize=8192)
def neighbours(grid: tuple[int, int, int], reach: Reach, cell: Cell) -> tuple[Cell, ...]:
    """The 4 cells beside a cell, the 8 around it, or all 26 with the layers above and below."""
    return tuple(Grid(*grid).stepped(cell, _STEPS[reach]))
