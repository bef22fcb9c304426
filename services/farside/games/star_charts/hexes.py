"""The map: deep space, and a home system outside some of its corners.

It is cut from a square whose rows are each set half a hex to the right of the one above. A cell is a hex's
index in that square, so it has a column letter and a row number like any grid's.
"""

from collections.abc import Iterable
from functools import cache

Cell = int
Region = int
"""A set of cells, with a bit for each. Written in binary it is their mask, so cell 0 is the highest bit."""

_DIRECTIONS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0))
"""Clockwise from the north-west."""
_HOME_CORNERS = {2: (0, 3), 3: (0, 2, 4), 4: (0, 1, 3, 4)}


class StarMap:
    def __init__(self, radius: int, seats: int) -> None:
        self.width = 2 * (radius + 2) + 1
        self.size = self.width**2
        self.centre = self.size // 2
        steps = [down * self.width + across for across, down in _DIRECTIONS]
        corners = _HOME_CORNERS[seats]
        self.deep_space = tuple(c for c in range(self.size) if self.distance(self.centre, c) <= radius)
        self.home_worlds = tuple(self.centre + (radius + 1) * steps[corner] for corner in corners)
        # One hex lies behind the home world, and one on either side of it, touching deep space.
        self.home_hexes = tuple(
            tuple(world + steps[(corner + turn) % 6] for turn in (-2, 0, 2))
            for world, corner in zip(self.home_worlds, corners, strict=True)
        )
        self.cells = tuple(sorted(sum(self.home_hexes, self.deep_space + self.home_worlds)))
        self.names = {cell: self.name(cell) for cell in self.cells}
        self.named = {name: cell for cell, name in self.names.items()}
        self.around = {
            cell: tuple(other for other in self.cells if self.distance(cell, other) == 1)
            for cell in self.cells
        }
        self.bits = tuple(1 << self.size - 1 - cell for cell in range(self.size))
        self.whole = self.region(self.cells)
        self._top = 1 << self.size
        self.within = [self.bits]
        """By a number of steps, up to two, and then by cell."""
        for _ in range(2):
            self.within.append(tuple(map(self.spread, self.within[-1])))

    def distance(self, start: Cell, end: Cell) -> int:
        down, across = start // self.width - end // self.width, start % self.width - end % self.width
        return (abs(across) + abs(down) + abs(across + down)) // 2

    def name(self, cell: Cell) -> str:
        return chr(ord("A") + cell % self.width) + str(cell // self.width + 1)

    def region(self, cells: Iterable[Cell]) -> Region:
        return sum({self.bits[cell] for cell in cells})

    def mask(self, region: Region) -> str:
        return bin(region | self._top)[3:]

    def spread(self, region: Region) -> Region:
        """The region and the hexes around it. No step wraps round the square's edge onto the map."""
        east, west = region | region >> 1, region | region << 1
        return (east | west | east << self.width | west >> self.width) & self.whole


@cache
def star_map(radius: int, seats: int) -> StarMap:
    return StarMap(radius, seats)
