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
                ends = (end for end in self.space.deep_space if number in self.terrain[end])
                near += tuple(end for end in ends if end != cell and end not in near)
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
        left = {scout.cell: TOWING_SPEED if scout.cargo else SPEED}
        to_leave = [scout.cell]
        while to_leave:
            here = to_leave.pop()
            for cell in self.adjacent(here):
                after = left[here] - (FOLD_IN_SPACE not in self.terrain[cell])
                if after <= left.get(cell, -1) or self.is_closed(cell):
                    continue
                if not self.is_first_step_only(cell):
                    left[cell] = after
                    if not self.halts(cell):
                        to_leave.append(cell)
                elif here == scout.cell:
                    left[cell] = after
        return list(left)[1:]


def pushes(view: State, astray: Astray) -> list[Cell]:
    """Where the pusher, whose view this is, may put a lost scout. Hemmed in, it stays where it is."""
    chart = Chart(view, view.turn)
    free = [c for c in chart.adjacent(astray.cell) if c not in chart.opponents and not chart.is_closed(c)]
    return free or [astray.cell]
