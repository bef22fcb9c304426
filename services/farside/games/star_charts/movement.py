"""Where a scout may go, by one player's chart alone."""

from farside.games.kit import Seat
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import (
    ASTEROIDS,
    BLACK_HOLE,
    DOOMSDAY_MACHINE,
    FOLD_IN_SPACE,
    NEBULA,
    SUPERNOVA,
    WARP_POINTS,
)
from farside.games.star_charts.state import CHARTED_FOR, Astray, Scout, State, map_of

SPEED = 2
TOWING_SPEED = 1


def is_rough(terrain: str) -> bool:
    return ASTEROIDS in terrain or NEBULA in terrain


class Chart:
    """The map as it bears on one seat's scouts."""

    def __init__(self, view: State, seat: Seat) -> None:
        self.space = map_of(view)
        self.terrain = view.terrain
        self._charted, self._own_digits = view.charted, CHARTED_FOR[seat]
        self._has_folds = FOLD_IN_SPACE in "".join(view.terrain)
        self.opponents = {
            scout.cell
            for other, empire in enumerate(view.empires)
            if other != seat
            for scout in empire.scouts
        }
        self.their_worlds = view.home_worlds[:seat] + view.home_worlds[seat + 1 :]

    def has(self, cell: Cell) -> bool:
        return self._charted[cell] in self._own_digits

    def adjacent(self, cell: Cell) -> tuple[Cell, ...]:
        """The hexes around, and the far ends of any Warp Point here."""
        near, here = self.space.around[cell], self.terrain[cell]
        for number in WARP_POINTS if here else ():
            if number in here:
                ends = [end for end in self.space.deep_space if number in self.terrain[end]]
                near += tuple([end for end in ends if end != cell and end not in near])
        return near

    def face_down_beside(self, cell: Cell) -> list[Cell]:
        """A second marker in a hex that is charted for this seat is not among them."""
        return [other for other in self.adjacent(cell) if not self.has(other)]

    def is_closed(self, cell: Cell) -> bool:
        return (
            SUPERNOVA in self.terrain[cell]
            or cell in self.their_worlds
            or (cell in self.opponents and not self.has(cell))
        )

    def is_first_step_only(self, cell: Cell) -> bool:
        return not self.has(cell) or is_rough(self.terrain[cell])

    def halts(self, cell: Cell) -> bool:
        """Whether a scout that could have come from anywhere must stop here."""
        return (
            cell in self.opponents or BLACK_HOLE in (here := self.terrain[cell]) or DOOMSDAY_MACHINE in here
        )

    def reach(self, scout: Scout) -> list[Cell]:
        """The hexes where the scout's move can end."""
        start, terrain, charted, own = scout.cell, self.terrain, self._charted, self._own_digits
        left, guarded = (
            {start: TOWING_SPEED if scout.cargo else SPEED},
            self.opponents.union(self.their_worlds),
        )
        to_leave = [start]
        while to_leave:
            here = to_leave.pop()
            steps = left[here]
            for cell in self.adjacent(here) if terrain[here] else self.space.around[here]:
                if charted[cell] not in own:
                    if here == start and not self.is_closed(cell):
                        left[cell] = 0
                    continue
                after = steps - (FOLD_IN_SPACE not in terrain[cell])
                if after < 0 or after <= left.get(cell, -1):
                    continue
                # Most hexes are empty space, where no rule needs asking.
                plain = not terrain[cell] and cell not in guarded
                if plain or not (self.is_closed(cell) or (here != start and is_rough(terrain[cell]))):
                    left[cell] = after
                    goes_on = plain or not (is_rough(terrain[cell]) or self.halts(cell))
                    if goes_on and (after or self._has_folds):
                        to_leave.append(cell)
        return list(left)[1:]


def pushes(view: State, astray: Astray) -> list[Cell]:
    """Where the pusher, whose view this is, may put a lost scout. Hemmed in, it stays where it is."""
    chart = Chart(view, view.turn)
    free = [c for c in chart.adjacent(astray.cell) if c not in chart.opponents and not chart.is_closed(c)]
    return free or [astray.cell]
