"""What it is worth to a scout to end its move in each hex, this turn and the next together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from math import comb
from typing import NamedTuple

from farside.games.kit import Seat
from farside.games.star_charts import markers as k
from farside.games.star_charts.exploration import DIE
from farside.games.star_charts.fights import HIT_ON
from farside.games.star_charts.hexes import Cell, Region
from farside.games.star_charts.movement import charted_for
from farside.games.star_charts.prospects import MACHINE_WORTH, Prospects
from farside.games.star_charts.state import Scout

# In points, tuned by self-play. "Late" is with one turn still to come.
SCOUT = 1.5
SCOUT_LATE = 2.8
RIVAL_SCOUT = 2.7
RIVAL_SCOUT_LATE = 2.7
FREE_PLANET = 1.5
HELD_PLANET = 1.0
HELD_PLANET_LATE = 2.8
OUT_OF_REACH = 0.8
OUT_OF_REACH_LATE = 2.0
HOME_MARKER = 3.0
NEAR_MARKER = 0.55
FAR_MARKER = 0.8
SECOND_MARKER = 0.3
FLYING_BLIND = 0.3
FIRST_MARKER_IN_SIGHT = 0.5
SECOND_MARKER_IN_SIGHT = 0.1
TOWING_A_HEX = 0.25
TOWING_TO_THE_END = 0.6
DETOUR_A_HEX = 1.8
A_HEX_FROM_THE_CENTRE = 0.16
LEADING_AN_ATTACK = 0.15

SHARE_NEXT_TURN = 0.32
SHARE_LAST_TURN = 0.48
SHARE_A_TURN_LATER = 0.45
SHARE_OF_OPTIONS = 0.1
SHARE_OF_OWN_PLANET = 0.9
SHARE_NOT_RETAKEN = 0.6
SHARE_OF_RAID = 0.85
RISK_IN_REACH = 0.2
RISK_OF_A_MARKER = 0.12
CHANCE_TO_SURVIVE = 0.55

OPTIONS_COUNTED = 3
HELPERS_COUNTED = 2


class Course(NamedTuple):
    worth: float
    takes: Region
    """The prizes that it counts on, which no other scout then may."""
    cell: Cell
    hooks: bool = False


@cache
def losses(ours: int, theirs: int) -> tuple[float, float]:
    """How many scouts each side can expect to lose in a fight in open space."""
    if ours <= 0 or theirs <= 0:
        return 0, 0

    def chance(dice: int, hits: int) -> float:
        return comb(dice, hits) * (HIT_ON / DIE) ** hits * (1 - HIT_ON / DIE) ** (dice - hits)

    lost = killed = 0.0
    for hits in range(ours + 1):
        # A volley in which all miss is simply fired again.
        for wounds in range(0 if hits else 1, theirs + 1):
            odds = chance(ours, hits) * chance(theirs, wounds) / (1 - chance(ours + theirs, 0))
            lost_later, killed_later = losses(ours - wounds, theirs - hits)
            lost += odds * (min(wounds, ours) + lost_later)
            killed += odds * (min(hits, theirs) + killed_later)
    return lost, killed


class Outlook:
    def __init__(self, known: Prospects, reach: Mapping[int, Region]) -> None:
        """`reach` is where each scout that has yet to fly can go, by its number."""
        self.reach = reach
        self.known, self.space, self.chart, self.left = known, known.space, known.chart, known.rounds_left
        self.rivals = len(known.view.empires) - 1
        self.from_home = self.space.from_home[known.seat]
        self.safe = ~(self.chart.closed | known.deadly)
        self.unknown = self.space.whole & ~(self.chart.charted | known.seen)
        self.scout = _by_turns(self.left, SCOUT_LATE, SCOUT)
        self.threatened: Region = 0
        """Where a rival can end its next move."""
        self.enemies: dict[Cell, list[float]] = defaultdict(list)
        """What it is worth to destroy each of the scouts in a hex."""
        self.now: dict[Cell, float] = defaultdict(float)
        self.next: dict[Cell, float] = defaultdict(float)
        self.cargo: dict[Cell, float] = {}
        self._ahead: dict[Cell, list[tuple[float, Region]]] = {}
        for seat in range(self.rivals + 1):
            if seat != known.seat:
                self._count_rival(seat)
        self._count_planets()
        self._count_cargo()
        self._count_markers()
        self.prizes = [(worth, self.space.bits[cell]) for cell, worth in self.next.items() if worth > 0]

    def _count_rival(self, rival: Seat) -> None:
        view, chart, space = self.known.view, self.chart, self.space
        turns, clear = self.left + (rival > self.known.seat), charted_for(view, rival) & ~chart.rough
        for scout in view.empires[rival].scouts:
            worth = _by_turns(turns, RIVAL_SCOUT_LATE, RIVAL_SCOUT)
            if scout.cargo and space.from_home[rival][scout.cell] <= turns:
                worth += SHARE_OF_RAID * k.CARGO_POINTS[scout.cargo]
            self.enemies[scout.cell].append(worth / self.rivals)
            if turns:
                near = chart.spread(space.bits[scout.cell])
                self.threatened |= near if scout.cargo else near | chart.spread(near & clear) & clear

    def _count_planets(self) -> None:
        known = self.known
        holders = {cell: seat for seat, empire in enumerate(known.view.empires) for cell in empire.planets}
        for cell in self.space.cells_in(known.holding[k.PLANET]):
            holder, threatened = holders.get(cell), bool(self.space.bits[cell] & self.threatened)
            if holder != known.seat:
                self.now[cell] = self._planet(self.left, holder, threatened)
            if self.left and (threatened or holder != known.seat):
                share = SHARE_OF_OWN_PLANET if holder == known.seat else 1
                self.next[cell] = share * self._planet(self.left - 1, holder, threatened)

    def _planet(self, left: int, holder: Seat | None, threatened: bool) -> float:
        if left:
            worth = FREE_PLANET if holder is None else _by_turns(left, HELD_PLANET_LATE, HELD_PLANET)
            return worth if threatened else worth + _by_turns(left, OUT_OF_REACH_LATE, OUT_OF_REACH)
        if holder is None or self.known.view.empires[holder].scored_planets is not None:
            return k.PLANET_POINTS
        return k.PLANET_POINTS * (1 + (SHARE_NOT_RETAKEN if threatened else 1) / self.rivals)

    def _count_cargo(self) -> None:
        for cargo, points in k.CARGO_POINTS.items():
            for cell in self.space.cells_in(self.known.holding[cargo]):
                if (tow := self.from_home[cell]) <= self.left:
                    worth = points - TOWING_A_HEX * tow
                    self.cargo[cell] = worth - TOWING_TO_THE_END * (tow == self.left)
                    if tow < self.left:
                        self.next[cell] += max(0, worth - TOWING_TO_THE_END * (tow == self.left - 1))

    def _count_markers(self) -> None:
        known, space = self.known, self.space
        risk = FLYING_BLIND if known.empire.technology and self.left else 0
        for cell in space.cells_in(self.unknown):
            if not space.bits[cell] & known.unexplored:
                worth = SECOND_MARKER
            elif space.bits[cell] & space.home_systems[known.seat]:
                worth = HOME_MARKER
            else:
                worth = NEAR_MARKER if self.from_home[cell] <= 3 else FAR_MARKER
            self.now[cell] += worth - risk
            self.next[cell] += worth
        for cell in space.cells_in(known.holding[k.SPACE_PIRATES]):
            self.now[cell] += self.scout

    def courses(self, scout: Scout) -> Iterator[Course]:
        """At least one course counts on no prize."""
        reach = self.reach.get(scout.number, 0)
        cells = self.space.cells_in(reach & self.safe | self.space.bits[scout.cell])
        if scout.cargo:
            yield from self._tows(scout, cells)
            return
        for cell in cells:
            bit, fight = self.space.bits[cell], self._fight(scout, cell) if reach else 0
            now = self.now[cell] if reach else 0
            share = CHANCE_TO_SURVIVE if bit & self.known.hostile else 1
            if cell in self.cargo:
                yield Course(fight + now + share * self.cargo[cell], bit, cell, hooks=True)
            ahead = self._ahead.get(cell) or self._ahead.setdefault(cell, self._prizes_from(cell))
            for worth, later in ahead:
                yield Course(fight + now + share * worth, later | bit * (now > 0), cell)
            if now > 0:
                yield Course(fight + share * ahead[-1][0], 0, cell)

    def _tows(self, scout: Scout, cells: Iterator[Cell]) -> Iterator[Course]:
        known, bits = self.known, self.space.bits
        rings = [bits[known.view.home_worlds[known.seat]]]
        for _ in range(min(self.left, self.from_home[scout.cell] + 2)):
            rings.append(self.chart.spread(rings[-1] & ~known.hostile) & self.safe | rings[-1])
        for cell in cells:
            bit, worth = bits[cell], self._fight(scout, cell)
            # Whoever bars the way may move off, so a hex that no ring has is not hopeless.
            tow = next((steps for steps, ring in enumerate(rings) if ring & bit), self.from_home[cell] + 1)
            if tow <= self.left:
                risk = RISK_IN_REACH * bool(tow and bit & self.threatened)
                risk += RISK_OF_A_MARKER * bool(bit & self.unknown)
                worth += k.CARGO_POINTS[scout.cargo] * (1 - risk)
                worth += DETOUR_A_HEX * (min(self.left, self.from_home[scout.cell]) - tow)
            yield Course(worth, 0, cell)
            if self.now[cell] > 0:
                yield Course(worth + self.now[cell], bit, cell)

    def _fight(self, scout: Scout, cell: Cell) -> float:
        """What one more scout adds to a fight in the hex."""
        known = self.known
        if not self.space.bits[cell] & known.hostile:
            return 0
        stake = self.scout + k.CARGO_POINTS.get(scout.cargo, 0)
        if not (enemies := self.enemies[cell]):
            return MACHINE_WORTH - stake
        moved = known.view.moved
        ours = sum([it.cell == cell and it.number in moved and it is not scout for it in known.empire.scouts])
        lost, killed = losses(ours + 1, len(enemies))
        lost_without, killed_without = losses(ours, len(enemies))
        worth = (killed - killed_without) * sum(enemies) / len(enemies) - (lost - lost_without) * stake
        if scout.cargo or any(it.cell == cell for it in known.empire.scouts):
            return worth
        return max([worth, *self._joint_attacks(scout, cell)])

    def _joint_attacks(self, leader: Scout, cell: Cell) -> Iterator[float]:
        """The leader's share of an attack with each number of the scouts that could follow it."""
        enemies, bit = self.enemies[cell], self.space.bits[cell]
        free = [it for it in self.known.empire.scouts if it is not leader and not it.cargo]
        helpers = sum([bool(self.reach.get(it.number, 0) & bit) for it in free])
        for ours in range(2, min(helpers, HELPERS_COUNTED) + 2):
            lost, killed = losses(ours, len(enemies))
            yield (killed * sum(enemies) / len(enemies) - lost * self.scout) / ours + LEADING_AN_ATTACK

    def _prizes_from(self, cell: Cell) -> list[tuple[float, Region]]:
        """The best prizes to go on to, and last of all none, each with what the hex is worth besides."""
        if not self.left:
            return [(0, 0)]
        known, space, bit = self.known, self.space, self.space.bits[cell]
        again = known.holding[k.PLANET] & self.threatened
        near = self._a_turn_from(bit)
        far = self._a_turn_from(near) if self.left > 1 else near
        far &= ~bit | again
        share = _by_turns(self.left, SHARE_LAST_TURN, SHARE_NEXT_TURN)
        later = share * SHARE_A_TURN_LATER
        prizes = [(worth * (share if at & near else later), at) for worth, at in self.prizes if at & far]
        best = sorted(prizes, reverse=True)[:OPTIONS_COUNTED]
        base = SHARE_OF_OPTIONS * sum([worth for worth, _ in best])
        base -= A_HEX_FROM_THE_CENTRE * space.distance(space.centre, cell)
        if known.empire.technology and (sights := space.within[1][cell] & ~bit & self.unknown):
            base += FIRST_MARKER_IN_SIGHT if sights & known.unexplored else SECOND_MARKER_IN_SIGHT
        # A planet that a rival may take back is a new prize next turn, so it gets a bit of its own.
        return [*((base + worth, at << space.size if at & again else at) for worth, at in best), (base, 0)]

    def _a_turn_from(self, region: Region) -> Region:
        chart = self.chart
        near = chart.spread(region) & self.safe
        return region | near | chart.spread(near & chart.clear & ~chart.halting) & chart.clear & self.safe


def _by_turns(turns: int, late: float, early: float) -> float:
    return 0 if not turns else late if turns == 1 else early
