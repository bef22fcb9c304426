"""Where a scout may go, by one player's chart alone."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from itertools import compress
from operator import or_
from typing import NamedTuple

from farside.games.kit import Cells, Seat
from farside.games.star_charts import markers as k
from farside.games.star_charts.hexes import Cell, Region, StarMap
from farside.games.star_charts.state import CHARTED_FOR, Astray, Scout, State, map_of

SPEED = 2
TOWING_SPEED = 1
REACHES_CACHED_MAX = 8_192

_AS_MASK = [bytes(ord("1" if chr(code) in digits else "0") for code in range(256)) for digits in CHARTED_FOR]


class _Features(NamedTuple):
    holding: Mapping[k.Marker, Region]
    rough: Region
    supernovae: Region
    halting: Region
    folds: Region
    warps: tuple[Region, ...]
    warp_points: Region


@lru_cache(maxsize=1024)
def _features(space: StarMap, terrain: tuple[str, ...]) -> _Features:
    of = dict.fromkeys(k.TITLES, 0)
    for bit, markers in compress(zip(space.bits, terrain, strict=True), terrain):
        for marker in markers:
            of[marker] |= bit
    warps = tuple([of[number] for number in k.WARP_POINTS if of[number].bit_count() > 1])
    return _Features(
        of,
        of[k.ASTEROIDS] | of[k.NEBULA],
        of[k.SUPERNOVA],
        of[k.BLACK_HOLE] | of[k.DOOMSDAY_MACHINE],
        of[k.FOLD_IN_SPACE],
        warps,
        reduce(or_, warps, 0),
    )


def charted_for(view: State, seat: Seat) -> Region:
    return int(view.charted.encode().translate(_AS_MASK[seat]), 2)


class Chart:
    """The map as it bears on one seat's scouts."""

    def __init__(self, view: State, seat: Seat) -> None:
        self.space = space = map_of(view)
        self.terrain = view.terrain
        self._bits = bits = space.bits
        self.holding, rough, supernovae, halting, self._folds, self._warps, self._warp_points = _features(
            space, view.terrain
        )
        opponents = their_worlds = 0
        for other, empire in enumerate(view.empires):
            if other != seat:
                their_worlds |= bits[view.home_worlds[other]]
                for scout in empire.scouts:
                    opponents |= bits[scout.cell]
        self.opponents, self._their_worlds = opponents, their_worlds
        self.charted = charted = charted_for(view, seat)
        self.closed = supernovae | their_worlds | opponents & ~charted
        self.rough, self.clear = rough, charted & ~rough
        self.halting = halting | opponents

    def has(self, cell: Cell) -> bool:
        return bool(self.charted & self._bits[cell])

    def has_opponent(self, cell: Cell) -> bool:
        return bool(self.opponents & self._bits[cell])

    def is_their_world(self, cell: Cell) -> bool:
        return bool(self._their_worlds & self._bits[cell])

    def is_closed(self, cell: Cell) -> bool:
        return bool(self.closed & self._bits[cell])

    def is_first_step_only(self, cell: Cell) -> bool:
        return not self.clear & self._bits[cell]

    def halts(self, cell: Cell) -> bool:
        """Whether a scout that could have come from anywhere must stop here."""
        return bool(self.halting & self._bits[cell])

    def adjacent(self, cell: Cell) -> tuple[Cell, ...]:
        """The hexes around, and the far ends of any Warp Point here."""
        near, bits = self.space.around[cell], self._bits
        for ends in self._warps:
            if ends & bits[cell]:
                far = [end for end in self.space.deep_space if ends & bits[end] and end != cell]
                near += tuple([end for end in far if end not in near])
        return near

    def spread(self, region: Region) -> Region:
        """The region and all that is adjacent to it."""
        if region & self._warp_points:
            return _spread(self.space, self._warps, region)
        return self.space.spread(region)

    def face_down_beside(self, cell: Cell) -> list[Cell]:
        """A second marker in a hex that is charted for this seat is not among them."""
        return [other for other in self.adjacent(cell) if not self.has(other)]

    def sights(self, scout: Scout) -> Cells | None:
        """The face-down markers that the scout is next to."""
        start = self._bits[scout.cell]
        return _choice(self.space, self.spread(start) & ~(self.charted | start))

    def reach(self, scout: Scout) -> Cells | None:
        """The hexes where the scout's move can end."""
        space, speed = self.space, TOWING_SPEED if scout.cargo else SPEED
        near, folds, warps = space.within[speed][scout.cell], self._folds, self._warps
        # The less of the map that the answer is kept under, the more often it serves again.
        if near & self._warp_points or folds:
            near = space.whole
        else:
            warps = ()
        closed, clear, halting = self.closed & near, self.clear & near, self.halting & near
        return _reach(space, scout.cell, speed, closed, clear, halting, folds, warps)


@lru_cache(REACHES_CACHED_MAX)
def _reach(
    space: StarMap,
    cell: Cell,
    speed: int,
    closed: Region,
    clear: Region,
    halting: Region,
    folds: Region,
    warps: tuple[Region, ...],
) -> Cells | None:
    start, enterable = space.bits[cell], clear & ~closed
    passable = enterable & ~halting
    near = _spread(space, warps, start)
    ends = near & ~closed
    for steps_left in range(speed, -1, -1):
        # A Fold in Space costs no step, even after the last.
        folded = 0
        while more := near & enterable & folds & ~folded:
            folded |= more
            near |= _spread(space, warps, more & passable)
        ends |= near & enterable if steps_left else folded
        if steps_left <= 1 and not folds:
            break
        near = _spread(space, warps, near & passable)
    return _choice(space, ends & ~start)


def _spread(space: StarMap, warps: tuple[Region, ...], region: Region) -> Region:
    near = space.spread(region)
    for ends in warps:
        if ends & region:
            near |= ends
    return near


def _choice(space: StarMap, region: Region) -> Cells | None:
    return Cells(space.mask(region), space.width) if region else None


def pushes(view: State, astray: Astray) -> list[Cell]:
    """Where the pusher, whose view this is, may put a lost scout. Hemmed in, it stays where it is."""
    chart = Chart(view, view.turn)
    free = [c for c in chart.adjacent(astray.cell) if not (chart.has_opponent(c) or chart.is_closed(c))]
    return free or [astray.cell]
