"""The expert's search for small bodies that were placed late.

A miss clears the cells around it only of bodies that were there at the time. Rivals replace a body when it
falls, and a record doesn't keep the order of its probes. So the expert sweeps another third of the diagonals
after each of the first two falls, and can tell from where a miss lies how old it is likely to be.
"""

from functools import lru_cache

from farside.games.celestial_bodies.grid import Cell, Grid
from farside.games.celestial_bodies.masks import cells_in, reports_of, steps_of
from farside.games.celestial_bodies.shapes import as_bits
from farside.games.celestial_bodies.state import State, grid_of
from farside.games.kit import Seat

_SWEEPS = 3
# What a miss leaves of the odds of each cell around it.
_FRESH, _OLDER = 0.15, 0.6
_PER_NEAR_MISS = 8
# What a probe is worth for its own cell, and for one around it if the miss could not be dated.
_DIRECT, _UNDATED = 2.0, 0.3


def sweep(view: State, target: Seat, usual: int) -> int:
    """The cells where a probe is likeliest to hit or come near. `usual` are the sensible bot's."""
    grid, reports = grid_of(view), reports_of(view.probes[target], view.charts[target])
    ours = _diagonals(grid)[_stage(view, target)]
    if not view.fallen[target]:
        return usual & ours or usual
    odds, around = _odds(view, target, reports.blank, 0), steps_of(grid).around

    def worth(cell: Cell) -> float:
        near = sum(odds[other] for other in cells_in(around(1 << cell) & reports.blank))
        return _DIRECT * odds.get(cell, 0) + near * (1 if ours >> cell & 1 else _UNDATED)

    return _best({cell: worth(cell) for cell in cells_in(reports.blank | reports.unprobed & ours)})


def close_in(view: State, target: Seat) -> int:
    """The likeliest causes of the near misses that no hit explains."""
    reports, around = reports_of(view.probes[target], view.charts[target]), steps_of(grid_of(view)).around
    near = reports.near & ~around(reports.hit)
    odds = _odds(view, target, around(near) & reports.blank, around(near))
    return _best(
        {c: each * _PER_NEAR_MISS ** (around(1 << c) & near).bit_count() for c, each in odds.items()}
    )


def _odds(view: State, target: Seat, cells: int, recent: int) -> dict[Cell, float]:
    """That each cell holds a small body. The misses among `recent` are fresh wherever they lie."""
    grid, stage = grid_of(view), _stage(view, target)
    misses, around = reports_of(view.probes[target], view.charts[target]).miss, steps_of(grid).around
    fresh = misses & (_diagonals(grid)[stage] | recent)
    older = misses & ~fresh & ~_diagonals(grid)[0]
    return {
        cell: _FRESH ** (around(1 << cell) & fresh).bit_count()
        * _OLDER ** (around(1 << cell) & older).bit_count()
        for cell in cells_in(cells)
    }


def _stage(view: State, target: Seat) -> int:
    return min(len(view.fallen[target]), _SWEEPS - 1)


@lru_cache(maxsize=64)
def _diagonals(grid: Grid) -> tuple[int, ...]:
    return tuple(
        as_bits(cell for cell in range(grid.size) if sum(divmod(cell, grid.width)) % _SWEEPS == stage)
        for stage in range(_SWEEPS)
    )


def _best(worths: dict[Cell, float]) -> int:
    most = max(worths.values(), default=0)
    return as_bits(cell for cell, worth in worths.items() if worth >= 0.95 * most)
