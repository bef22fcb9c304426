"""How many more probes a galaxy can expect to outlast, from where its bodies lie among the reports.

A rival follows its leads, then sweeps the open cells, and only then tries those that a miss seems to clear.
The constants are rounded from matches between sensible bots.
"""

from collections.abc import Sequence
from math import prod

from farside.games.celestial_bodies.hunting import prospects
from farside.games.celestial_bodies.masks import cells_in, reports_of, steps_of
from farside.games.celestial_bodies.shapes import as_bits
from farside.games.celestial_bodies.state import Body, State, grid_of, secrets_of
from farside.games.kit import Seat

# The part of the blank cells that is probed, on average, before a cell gives its body away.
_OPEN, _OPEN_AND_SILENT, _BESIDE_A_MISS, _BESIDE_A_MISS_ON_AN_EDGE = 0.17, 0.4, 0.6, 0.83
_IN_A_NOOK = (0.45, 0.6, 0.85)
"""What is left of the last two, by the number of blank cells around."""
_NOT_YET_PLACED = 0.42
_SPREAD, _SPREAD_NOT_YET_PLACED = 0.25, 0.42
"""How far either way from the average it may turn out."""
_BANDS = tuple((band + 0.5) / 10 for band in range(10))


class Cover:
    """What one galaxy's reports offer to a body."""

    def __init__(self, state: State, seat: Seat) -> None:
        reports = reports_of(state.probes[seat], state.charts[seat])
        self.blank = reports.blank
        self._steps, leads = steps_of(grid_of(state)), prospects(state, seat)
        self._watched = leads.beside_a_hit | leads.by_a_near_miss
        self._cleared = self._steps.beside(reports.miss)

    def of_body(self, image: int, gives_near_misses: bool) -> float:
        """The part of the search that a body which appears on these cells outlasts."""
        if image & self._watched or not image & self.blank:
            return 0
        rates = [1 / self._of_cell(1 << cell, gives_near_misses) for cell in cells_in(image)]
        # The first of n cells turns up 2 / (n + 1) as late as one would.
        return 2 / (sum(rates) + max(rates))

    def _of_cell(self, bit: int, gives_near_misses: bool) -> float:
        if not bit & self._cleared:
            return _OPEN if gives_near_misses else _OPEN_AND_SILENT
        openings = (self._steps.around(bit) & self.blank).bit_count()
        part = _BESIDE_A_MISS_ON_AN_EDGE if bit & self._steps.edges else _BESIDE_A_MISS
        return part * _IN_A_NOOK[openings] if openings < len(_IN_A_NOOK) else part


def probes_to_find(truth: State, seat: Seat, unfound: Sequence[Body], spare_bodies: int) -> float:
    """Until the last of these bodies, and of those that are still to be placed, gives itself away."""
    cover, lies = Cover(truth, seat), as_bits(secrets_of(truth, seat).lied_at)
    hidden = [(_NOT_YET_PLACED, _SPREAD_NOT_YET_PLACED)] * spare_bodies
    for body in unfound:
        if part := cover.of_body(as_bits(body.image or body.cells) & ~lies, body.near is not None):
            hidden.append((part, min(_SPREAD, part)))
    all_found = sum([prod([_found_by(band, *each) for each in hidden]) for band in _BANDS]) / len(_BANDS)
    return cover.blank.bit_count() * (1 - all_found)


def _found_by(searched: float, part: float, spread: float) -> float:
    return min(1, max(0, (searched - part + spread) / (2 * spread)))
