"""The bodies that could explain each fall, hit and near miss of a public record, and how likely each is.

A view doesn't keep the order of reports, so a miss beside a body counts as made before that was placed.
"""

from functools import cache, lru_cache
from typing import NamedTuple

from farside.games.celestial_bodies.catalogue import BodyCard, Shop
from farside.games.celestial_bodies.grid import Cell, Grid
from farside.games.celestial_bodies.masks import Way, forms, reports_of, steps_of, ways
from farside.games.celestial_bodies.shapes import as_bits

# The odds of each hit that was hidden, of a body placed among misses, and of each cell of a faded image.
_HIDDEN, _PLACED_LATE, _FADED = 0.1, 0.2, 0.3


class Guess(NamedTuple):
    card: BodyCard
    way: Way
    fell_at: Cell | None
    hits: int
    near: int
    """The hits and the near misses that it explains."""
    hidden: int
    """The reports that must be lies."""
    fit: float
    """1 if the reports are just what it would give."""
    odds: float


class Clues:
    def __init__(
        self,
        grid: Grid,
        shop: Shop,
        probes: str,
        chart: str,
        fallen: tuple[tuple[str, Cell], ...],
        named: tuple[tuple[Cell, str], ...],
    ) -> None:
        self.grid, self.shop, self.reports = grid, shop, reports_of(probes, chart)
        self.falls = as_bits(cell for _, cell in fallen)
        self._fallen = {cell: shop.body(name) for name, cell in fallen}
        self._off_board = ~(self.reports.unprobed | self.reports.hit | self.reports.near | self.reports.miss)
        self._misnamed = {c.name: as_bits(at for at, name in named if name != c.name) for c in shop.bodies}
        self._steps = steps_of(grid)
        self.fallen_at, self.seen_at, self.near = map(cache, (self._fallen_at, self._seen_at, self._near))

    def _fallen_at(self, cell: Cell) -> list[Guess]:
        return self.guesses(self._fallen[cell], 1 << cell, fell_at=cell)

    def _seen_at(self, cell: Cell) -> list[Guess]:
        bit = 1 << cell
        guesses = [guess for card in self.shop.bodies for guess in self.guesses(card, bit)]
        return guesses if bit & self.reports.blank else [guess for guess in guesses if guess.hits & bit]

    def _near(self, cell: Cell) -> list[Guess]:
        return [
            guess
            for card in self.shop.bodies
            if card.near
            for guess in self.guesses(card, self._reach(card, 1 << cell))
            if guess.near >> cell & 1
        ]

    def _reach(self, card: BodyCard, bits: int) -> int:
        return self._steps.within(card.near if card.near in ("orthogonal", "all") else "adjacent", bits)

    def guesses(self, card: BodyCard, meeting: int, fell_at: Cell | None = None) -> list[Guess]:
        """A body that fell at a cell, or that stands and appears on any of some cells."""
        reports, misnamed, stands = self.reports, self._misnamed[card.name], fell_at is None
        hits, misses = (
            (reports.hit | reports.occupied) & ~reports.empty & ~misnamed,
            reports.miss | reports.near,
        )
        barred = self._off_board | (self.falls if stands else self.falls ^ meeting | reports.unprobed)
        prior = 1 / max(1, len(forms(self.grid, card))) / (card.price if stands else 1)
        found = []
        for way in ways(self.grid, card, meeting, by_image=stands):
            cells, image = way.cells, way.image
            if cells & barred or image & self._off_board or (stands and not cells & reports.unprobed):
                continue
            # An image gives way to a real body, and fades when its own falls. A fall is never lied about.
            hidden = image & misses
            if cells != image and not stands:
                fit, hidden = _FADED ** (hidden | image & reports.empty).bit_count(), 0
            elif image & reports.empty or hidden & self.falls or (cells == image and image & misnamed):
                continue
            else:
                fit = _HIDDEN ** hidden.bit_count()
            near = way.centre or (self._reach(card, image) if card.near else 0)
            if stands and near & reports.miss:
                fit *= _PLACED_LATE
            found.append(
                Guess(card, way, fell_at, image & hits, near & reports.near, hidden, fit, fit * prior)
            )
        return found


# A view is imagined many times over, and most of its galaxies are as they were a move ago.
clues_of = lru_cache(maxsize=16)(Clues)
