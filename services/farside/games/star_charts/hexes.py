"""The map: deep space, and a home system outside some of its corners."""

from collections.abc import Iterable, Iterator
from functools import cache

from farside.games.kit import HexGrid

Cell = int
Region = int
"""A set of cells, with a bit for each. Written in binary it is their mask, so cell 0 is the highest bit."""


class StarMap(HexGrid):
    def __init__(self, radius: int, seats: int) -> None:
        super().__init__(radius + 2)
        # The first seat's corner is the north-west.
        steps, corners = (*self.steps[1:], self.steps[0]), self.corners(seats)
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
        self.around = {cell: self.near(cell) for cell in self.cells}
        self.from_home = tuple(
            tuple(self.distance(world, cell) for cell in range(self.size)) for world in self.home_worlds
        )
        """Steps from a home world, by seat and then by cell."""
        self.bits = tuple(1 << self.size - 1 - cell for cell in range(self.size))
        self.whole = self.region(self.cells)
        self.home_systems = tuple(map(self.region, self.home_hexes))
        self._top = 1 << self.size
        self.within = [self.bits]
        """By a number of steps, up to four, and then by cell."""
        for _ in range(4):
            self.within.append(tuple(map(self.spread, self.within[-1])))

    def region(self, cells: Iterable[Cell]) -> Region:
        region = 0
        for cell in cells:
            region |= self.bits[cell]
        return region

    def cells_in(self, region: Region) -> Iterator[Cell]:
        while region:
            cell = self.size - region.bit_length()
            yield cell
            region ^= self.bits[cell]

    def mask(self, region: Region) -> str:
        return bin(region | self._top)[3:]

    def spread(self, region: Region) -> Region:
        """The region and the hexes around it. No step wraps round the square's edge onto the map."""
        east, west = region | region >> 1, region | region << 1
        return (east | west | east << self.width | west >> self.width) & self.whole


@cache
def star_map(radius: int, seats: int) -> StarMap:
    return StarMap(radius, seats)
