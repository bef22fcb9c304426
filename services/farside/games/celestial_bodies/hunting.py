"""The sensible bot's reading of a public record: which cells to probe first, and which lines to scan."""

from functools import lru_cache
from typing import NamedTuple

from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.grid import Cell, Grid, Line
from farside.games.celestial_bodies.masks import (
    Reports,
    Steps,
    Way,
    blank_in,
    cells_in,
    reports_of,
    steps_of,
    ways,
)
from farside.games.celestial_bodies.shapes import as_bits
from farside.games.celestial_bodies.state import State, grid_of, shop_of
from farside.games.kit import Seat

_IMAGE_HITS_MIN = 4
"""Fewer hits that lead nowhere are likelier to be lies than an afterimage."""


class Prospects(NamedTuple):
    """Sets of unprobed cells, the most promising first."""

    charted: int
    in_line_with_hits: int
    beside_a_hit: int
    by_a_near_miss: int
    past_a_lie: int
    behind_an_image: int
    blank: int
    unprobed: int


def prospects(view: State, target: Seat) -> Prospects:
    shop = shop_of(view)
    fallen = tuple([(shop.body(name), cell) for name, cell in view.fallen[target]])
    return _prospects(grid_of(view), view.probes[target], view.charts[target], fallen)


# A probe changes one galaxy, so the others are read from here.
@lru_cache(maxsize=256)
def _prospects(grid: Grid, record: str, chart: str, fallen: tuple[tuple[BodyCard, Cell], ...]) -> Prospects:
    reports, steps = reports_of(record, chart), steps_of(grid)
    blank, hits = reports.blank, reports.hit & ~reports.empty | reports.occupied
    live = hits
    for card, cell in fallen:
        live &= ~_likeliest_image(_ways_through(grid, card, cell), live, reports.unprobed)
    across, along = steps.across(live), steps.along(live)
    in_line = steps.across(live & across) | steps.along(live & along)
    behind = (across | along | steps.through(live)) & reports.unprobed
    # Hits with no way on are an image or lies. The body is a step away, even if it is charted as empty.
    return Prospects(
        reports.occupied & reports.unprobed & live,
        in_line & blank,
        (across | along) & blank,
        _suspects(steps, reports, reports.near & ~steps.around(hits)),
        steps.beside((across | along) & (reports.miss | reports.near)) & blank,
        behind if live.bit_count() >= _IMAGE_HITS_MIN else 0,
        blank,
        behind or reports.unprobed,
    )


@lru_cache(maxsize=1024)
def _ways_through(grid: Grid, card: BodyCard, cell: Cell) -> tuple[Way, ...]:
    return tuple(ways(grid, card, 1 << cell))


def _likeliest_image(laid: tuple[Way, ...], hits: int, unprobed: int) -> int:
    """Of a fallen body, whose cells are never announced."""
    return max([way.image & hits for way in laid if not way.cells & unprobed], key=int.bit_count, default=0)


def _suspects(steps: Steps, reports: Reports, near: int) -> int:
    """The cells that may have caused some near misses. Most causes would have spoilt a miss beside them."""
    if not near:
        return 0
    possible = reports.blank & ~steps.beside(reports.miss)
    loose = steps.around(near) & possible & ~steps.around(reports.miss)
    return steps.beside(near) & possible | loose or steps.within("all", near) & possible


def narrowed(view: State, target: Seat, cells: int) -> int:
    """Those of some equally promising cells where a probe tells most: the farthest from all reports."""
    reports, steps = reports_of(view.probes[target], view.charts[target]), steps_of(grid_of(view))
    best, told = cells, reports.miss | reports.empty
    for unwanted in (steps.beside(reports.miss), steps.beside(told), steps.around(told), steps.edges):
        best = best & ~unwanted or best
    # No near miss will ever give away a cell that is hemmed in by reports, so a late body likes it.
    return best | cells & ~steps.around(reports.blank) if view.fallen[target] else best


def nooks(view: State, target: Seat, cells: int) -> int:
    """Those of some cells that have fewest blank cells around them, and so are the best hiding places."""
    around, blank = steps_of(grid_of(view)).around, blank_in(view, target)
    openings = {cell: (around(1 << cell) & blank).bit_count() for cell in cells_in(cells)}
    fewest = min(openings.values())
    return as_bits(cell for cell, count in openings.items() if count == fewest)


@lru_cache(maxsize=256)
def best_scan(grid: Grid, line: Line, blank: int) -> tuple[int, int]:
    """The most cells that a scan of this kind can chart, and the cells to aim at for that."""
    most = aims = 0
    for charted, through in _scans(grid, line):
        if through & blank and (count := (charted & blank).bit_count()) >= most:
            most, aims = count, through & blank | (aims if count == most else 0)
    return most, aims


@lru_cache(maxsize=64)
def _scans(grid: Grid, line: Line) -> tuple[tuple[int, int], ...]:
    """What each scan charts, and the cells that aim at it."""
    aims: dict[int, int] = {}
    for cell in range(grid.size):
        charted = as_bits(grid.line(line, cell))
        aims[charted] = aims.get(charted, 0) | 1 << cell
    return tuple(aims.items())
