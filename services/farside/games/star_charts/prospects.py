"""What the hexes are worth to one seat, by its own chart and the markers that it has seen."""

import re
from collections.abc import Iterator, Mapping

from farside.games.kit import Seat
from farside.games.star_charts import markers as k
from farside.games.star_charts.events import Fate
from farside.games.star_charts.exploration import fate_of_first, fate_of_second
from farside.games.star_charts.hexes import Cell, Region
from farside.games.star_charts.movement import Chart
from farside.games.star_charts.state import State, has_second_marker, is_private

# All are in points.
HOME_MARKER_WORTH = 3.2
NEAR_MARKER_WORTH = 0.95
FAR_MARKER_WORTH = 0.7
RIVALS_HEX_WORTH = 0.25
PIRATES_WORTH = 1.5
MACHINE_WORTH = 0.5
TOWING_COST_A_HEX = 0.1
FIGHT_COST = 1.7

RIVALS_LOSS_SHARE = 0.7
RAID_SHARE = 0.6
LATE_ROUNDS = 3
EARLY_DISCOUNT_IF_FREE = 0.35
EARLY_DISCOUNT_IF_HELD = 0.77
"""A planet that is taken before the late rounds will probably be lost again."""

Prize = tuple[float, Region, int]
"""What it brings to end a move in any of these hexes, and how many more turns it takes to collect."""

_UNEXPLORED = bytes(ord("1" if chr(code) == "0" else "0") for code in range(256))
_SEEN = re.compile(f"[^{k.NOTHING}]")


def fate_if_flipped(view: State, cell: Cell, marker: k.Marker) -> Fate:
    if has_second_marker(view, cell):
        return fate_of_second(marker, view.options, view.terrain[cell])
    return fate_of_first(marker, view.options)


class Prospects:
    def __init__(self, view: State, seat: Seat) -> None:
        self.view, self.seat, self.empire = view, seat, view.empires[seat]
        self.chart = chart = Chart(view, seat)
        self.space = chart.space
        self.rounds_left = view.options.rounds - view.round
        self.future = min(1, self.rounds_left / LATE_ROUNDS)
        """How much scouts and credits still matter, from 1 down to 0."""
        self.unexplored = int(view.charted.encode().translate(_UNEXPLORED), 2)
        self.seen: Region = 0
        self.holding = holding = self._with_seen(chart.holding)
        self.deadly = holding[k.DANGER] | holding[k.BLACK_HOLE] | holding[k.SUPERNOVA]
        self.hostile = chart.opponents & ~holding[k.GALACTIC_CAPITAL] | holding[k.DOOMSDAY_MACHINE]

    def _with_seen(self, face_up: Mapping[k.Marker, Region]) -> Mapping[k.Marker, Region]:
        """Where a scout would meet each marker. Whatever would destroy it counts as Danger!"""
        view, holding = self.view, dict(face_up)
        for seen in _SEEN.finditer(view.seen[self.seat]):
            cell, marker = seen.start(), seen[0]
            bit, fate = self.space.bits[cell], fate_if_flipped(view, cell, marker)
            self.seen |= bit
            if fate in ("strikes", "explodes", "replaces"):
                holding[k.DANGER] |= bit
            elif fate == "stays" and not (
                is_private(view) and marker in k.FLEETING and bit & ~self.unexplored
            ):
                holding[marker] |= bit
        return holding

    def prizes(self) -> list[Prize]:
        return [*self.planets(), *self.cargo(), *self.markers(), *self.fights()]

    def planets(self) -> Iterator[Prize]:
        """Guarding one's own doesn't pay: a rival claims a planet on entering, before the fight."""
        free = self.holding[k.PLANET]
        for owner, empire in enumerate(self.view.empires):
            held = self.space.region(empire.planets)
            free &= ~held
            if owner != self.seat:
                loss = RIVALS_LOSS_SHARE / (len(self.view.empires) - 1) * (empire.scored_planets is None)
                yield k.PLANET_POINTS * (1 + loss) * (1 - EARLY_DISCOUNT_IF_HELD * self.future), held, 0
        yield k.PLANET_POINTS * (1 - EARLY_DISCOUNT_IF_FREE * self.future), free, 0

    def cargo(self) -> Iterator[Prize]:
        for cargo, points in k.CARGO_POINTS.items():
            for cell in self.space.cells_in(self.holding[cargo]):
                tow = self.space.from_home[self.seat][cell]
                yield points - TOWING_COST_A_HEX * tow, self.space.bits[cell], tow

    def markers(self) -> Iterator[Prize]:
        """Exploring pays best near home, where cargo is soon delivered and planets are easy to keep."""
        home, within = self.view.home_worlds[self.seat], self.space.within
        unknown = self.unexplored & ~self.seen
        yield HOME_MARKER_WORTH, unknown & self.space.home_systems[self.seat], 0
        yield NEAR_MARKER_WORTH, unknown & within[3][home], 0
        yield FAR_MARKER_WORTH, unknown & ~within[3][home], 0
        yield RIVALS_HEX_WORTH, self.space.whole & ~(self.chart.charted | self.unexplored | self.seen), 0
        yield PIRATES_WORTH * self.future, self.holding[k.SPACE_PIRATES], 0

    def fights(self) -> Iterator[Prize]:
        """Rivals' cargo, which drops where its scout dies, and Doomsday Machines."""
        share = RAID_SHARE / (len(self.view.empires) - 1)
        for owner, empire in enumerate(self.view.empires):
            if owner != self.seat:
                for scout in empire.scouts:
                    if scout.cargo:
                        yield share * k.CARGO_POINTS[scout.cargo], self.space.bits[scout.cell], 0
        yield MACHINE_WORTH, self.holding[k.DOOMSDAY_MACHINE], 0
