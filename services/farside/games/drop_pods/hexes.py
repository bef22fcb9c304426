"""The hex map and its warp cards."""

from functools import cache, cached_property, lru_cache

from farside.games.kit import Deck, HexGrid

Cell = int

MASKS_CACHED_MAX = 16_384

_INNER_CARDS = (6, 3, 1)
"""How many warp cards name each cell, by its distance from the centre."""


class HexMap(HexGrid):
    def __init__(self, radius: int) -> None:
        super().__init__(radius)
        self.radius = radius
        self.warp_cards = Deck(cell for cell in self.cells for _ in range(self._cards_for(cell)))

    @cached_property
    def distances(self) -> tuple[bytes, ...]:
        """From each cell to each. Homes are corners, so some shortest path always goes round them."""
        cells = range(self.size)
        return tuple(bytes(self.distance(start, end) for end in cells) for start in cells)

    def homes(self, seats: int) -> tuple[Cell, ...]:
        return tuple(self.centre + self.radius * self.steps[corner] for corner in self.corners(seats))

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
    near = set(space.near(start, steps)) - closed
    return "".join("1" if cell in near else "0" for cell in range(space.width**2))
