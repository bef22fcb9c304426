"""The sensible bot's reading of a public record: how promising each unprobed cell is."""

from collections.abc import Iterator
from functools import lru_cache

from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.grid import SHIFTS, Cell, Grid, Reach, neighbours
from farside.games.celestial_bodies.shapes import as_bits, covered, outlines
from farside.games.celestial_bodies.state import (
    BLANK,
    HIT,
    MISS,
    NEAR_MISS,
    OCCUPIED,
    State,
    grid_of,
    shop_of,
)
from farside.games.kit import Seat

_CHARTED, _BESIDE_HIT, _BESIDE_NEAR_MISS, _BESIDE_IMAGE = 1000.0, 100.0, 30.0, 4.0
_ODDS_PER_HIT = 6.0
_LEADS_MAX = 12


def promise(view: State, target: Seat) -> dict[Cell, float]:
    grid, record, chart = grid_of(view), view.probes[target], view.charts[target] or view.probes[target]
    known = [chart[cell] if mark == BLANK else mark for cell, mark in enumerate(record)]
    worth = {cell: _unexplored(grid, known, cell) for cell, mark in enumerate(record) if mark == BLANK}

    hits = as_bits(cell for cell, mark in enumerate(known) if mark in (HIT, OCCUPIED))
    live = hits & ~_conquered(view, target, hits)
    leads = [cell for cell in range(len(known)) if live >> cell & 1]
    for cell, share in _completions(view, target, leads, live, known).items():
        worth[cell] += _BESIDE_HIT * share
    for lead in leads:
        # A whole shape that won't fall is an afterimage. The body is one cell away, even if charted empty.
        for cell in grid.stepped(lead, SHIFTS.values()):
            if cell in worth:
                worth[cell] += _BESIDE_IMAGE
    for cell, mark in enumerate(known):
        if mark == NEAR_MISS:
            suspects = _suspects(grid, known, cell)
            for suspect in suspects:
                worth[suspect] += _BESIDE_NEAR_MISS / len(suspects)
    return worth


def _unexplored(grid: Grid, known: list[str], cell: Cell) -> float:
    if known[cell] != BLANK:
        return _CHARTED if known[cell] == OCCUPIED else 0.0
    beside = [known[other] for other in neighbours(grid, "orthogonal", cell)]
    around = [known[other] for other in neighbours(grid, "adjacent", cell)]
    # A miss rules out, for the cells beside it, every body that would have made it a near miss.
    return 0.2 + beside.count(BLANK) * 0.4 + around.count(BLANK) * 0.1 + (MISS not in beside)


def _suspects(grid: Grid, known: list[str], cell: Cell) -> list[Cell]:
    """The cells that may have caused a near miss, unless a hit explains it."""
    reaches: tuple[Reach, ...] = ("adjacent", "all")
    for reach in reaches:
        around = neighbours(grid, reach, cell)
        if any(known[other] in (HIT, OCCUPIED) for other in around):
            return []
        suspects = [
            other
            for other in around
            if known[other] == BLANK and all(known[n] != MISS for n in neighbours(grid, "orthogonal", other))
        ]
        if suspects:
            return suspects
    return [other for other in neighbours(grid, "orthogonal", cell) if known[other] == BLANK]


def _conquered(view: State, target: Seat, hits: int) -> int:
    """The likeliest cells of the fallen bodies, which are never announced."""
    grid, shop, gone = grid_of(view), shop_of(view), 0
    unprobed = as_bits(cell for cell, mark in enumerate(view.probes[target]) if mark == BLANK)
    for name, cell in view.fallen[target]:
        ways = [bits for bits, _ in _ways_to_cover(grid, shop.body(name), cell) if not bits & unprobed]
        gone |= _best(ways, hits & ~gone)
    return gone


def _best(ways: list[int], hits: int) -> int:
    return max(ways, key=lambda bits: (bits & hits).bit_count(), default=0)


def _completions(
    view: State, target: Seat, leads: list[Cell], live: int, known: list[str]
) -> dict[Cell, float]:
    """For each unreported cell, the share of the shapes through some live hit that also cover it."""
    grid, shop = grid_of(view), shop_of(view)
    blank = as_bits(cell for cell, mark in enumerate(known) if mark == BLANK)
    barred = ~(live | blank)
    names = {cell: name for seat, cell, name in view.named if seat == target}
    open_leads = [
        cell for cell in leads if any(known[n] == BLANK for n in neighbours(grid, "adjacent", cell))
    ]
    shares: dict[Cell, float] = {}
    for lead in open_leads[:_LEADS_MAX]:
        weights: dict[Cell, float] = {}
        total = 0.0
        for card in [shop.body(names[lead])] if lead in names else shop.bodies:
            for bits, cells in _ways_to_cover(grid, card, lead):
                if bits & blank and not bits & barred:
                    weight = _ODDS_PER_HIT ** (bits & live).bit_count() / len(cells)
                    total += weight
                    for cell in cells:
                        weights[cell] = weights.get(cell, 0.0) + weight
        for cell, weight in weights.items():
            if known[cell] == BLANK:
                shares[cell] = max(shares.get(cell, 0.0), weight / total)
    return shares


@lru_cache(maxsize=4096)
def _ways_to_cover(grid: Grid, card: BodyCard, cell: Cell) -> tuple[tuple[int, tuple[Cell, ...]], ...]:
    return tuple((as_bits(cells), cells) for cells in _laid_over(grid, card, cell))


def _laid_over(grid: Grid, card: BodyCard, cell: Cell) -> Iterator[tuple[Cell, ...]]:
    for outline in outlines(card):
        for left, top in outline.cells:
            cells = covered(grid, [(x - left, y - top) for x, y in outline.cells], cell)
            if len(cells) == len(outline.cells):
                yield cells
