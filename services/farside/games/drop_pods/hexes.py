"""The hex map and its warp cards.

The hexagon is cut from a square of `2 * radius + 1` rows, each set half a cell to the right of the one
above. A cell is its index in that square, so it has a column letter and a row number like any grid's.
"""

from functools import cache, lru_cache

Cell = int

MASKS_CACHED_MAX = 16_384

_CORNERS = ((-1, 0), (0, -1), (1, -1), (1, 0), (0, 1), (-1, 1))
"""Clockwise from the west."""
_HOME_CORNERS = {2: (0, 3), 3: (0, 2, 4), 4: (0, 1, 3, 4), 5: (0, 1, 2, 3, 4), 6: (0, 1, 2, 3, 4, 5)}
_INNER_CARDS = (6, 3, 1)
"""How many warp cards name each cell, by its distance from the centre."""


def _length(across: int, down: int) -> int:
    return max(abs(across), abs(down), abs(across + down))


class HexMap:
    def __init__(self, radius: int) -> None:
        self.radius = radius
        self.width = 2 * radius + 1
        self.centre = self._cell(0, 0)
        self.cells = tuple(c for c in range(self.width**2) if self.distance(self.centre, c) <= radius)
        self.warp_cards = tuple(cell for cell in self.cells for _ in range(self._cards_for(cell)))

    def distance(self, start: Cell, end: Cell) -> int:
        """Homes are corners, so none is ever in the way: some shortest path goes round it."""
        width = self.width
        return _length(start % width - end % width, start // width - end // width)

    def homes(self, seats: int) -> tuple[Cell, ...]:
        corners = (_CORNERS[corner] for corner in _HOME_CORNERS[seats])
        return tuple(self._cell(across * self.radius, down * self.radius) for across, down in corners)

    def name(self, cell: Cell) -> str:
        row, column = divmod(cell, self.width)
        return f"{chr(ord('A') + column)}{row + 1}"

    def _cell(self, across: int, down: int) -> Cell:
        return (down + self.radius) * self.width + across + self.radius

    def _cards_for(self, cell: Cell) -> int:
        """The deck looks the same from every corner, so no home is favoured."""
        across, down = cell % self.width - self.radius, cell // self.width - self.radius
        least, middle, ring = sorted(map(abs, (across, down, across + down)))
        if ring < len(_INNER_CARDS):
            return _INNER_CARDS[ring]
        if ring == len(_INNER_CARDS):
            return int(least > 0)
        # Far out, midway between two corners. Only even rings have such a cell.
        return int(least == middle and ring >= self.radius - 1)


@cache
def hex_map(radius: int) -> HexMap:
    return HexMap(radius)


@lru_cache(MASKS_CACHED_MAX)
def reach(radius: int, seats: int, start: Cell, steps: int, open_home: Cell | None) -> str:
    """A mask of the cells that a tug can fly to. Of the homes, only `open_home` is among them."""
    space = hex_map(radius)
    closed = set(space.homes(seats)) - {open_home}
    near = {cell for cell in space.cells if 0 < space.distance(start, cell) <= steps} - closed
    return "".join("1" if cell in near else "0" for cell in range(space.width**2))
