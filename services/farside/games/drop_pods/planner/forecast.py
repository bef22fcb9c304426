"""What the rivals' tugs will do before a seat's next turn, and so what it will find there.

Each is taken to do the obvious: steal or hook what it can reach, tow it home, and come back to the centre.
Only the next warp card is left to chance.
"""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from farside.games.drop_pods.hexes import MASKS_CACHED_MAX, Cell, hex_map
from farside.games.drop_pods.planner.situation import Situation
from farside.games.drop_pods.state import Pod, System
from farside.games.kit import Seat, next_seat, seats_from


class Target(NamedTuple):
    """A pod that the seat may take on its next turn."""

    cell: Cell
    in_tow: bool
    pod: Pod | None = None
    """None for the one that has yet to land."""
    chance: float = 1


@dataclass(slots=True)
class _Tug:
    system: System
    cell: Cell
    pods: list[Pod]


class Forecast:
    """`taken` are the pods that the seat takes in this turn, and `claim` who has claimed the start marker."""

    def __init__(self, situation: Situation, taken: Container[int], claim: Seat | None) -> None:
        view, seat = situation.view, situation.seat
        self._space, self._weapons = hex_map(view.options.radius), situation.system.weapons
        self._adrift = [each for each in view.adrift if each.pod.number not in taken]
        fleets = {
            rival: [
                _Tug(view.systems[rival], tug.cell, [pod for pod in tug.pods if pod.number not in taken])
                for tug in view.tugs[rival]
            ]
            for rival in situation.rivals
        }
        self._tugs = [tug for fleet in fleets.values() for tug in fleet]
        self._landings: dict[Cell, float] = {}
        self._landings_in_tow: dict[Cell, float] = {}
        self.hooked: list[Pod] = []
        """The pods now adrift that rivals take."""
        self.delivered = 0
        """How many pods the rivals bring home."""
        self.unsafe: set[Cell] = set()
        """Where the seat can be robbed before its next turn."""

        seats = len(view.systems)
        this_round = seats_from(view.start, seats)
        for rival in this_round[this_round.index(seat) + 1 :]:
            for tug in fleets.get(rival, ()):
                self._move(tug)
        if situation.rounds_left:
            if any(view.in_bag):
                deck = self._space.warp_cards
                cards = deck.without(view.warp_discards) or deck.without(())
                self._landings = {cell: count / len(cards) for cell, count in Counter(cards).items()}
            start = next_seat(view.start, seats, view.resigned) if claim is None else claim
            next_round = seats_from(start, seats)
            for rival in next_round[: next_round.index(seat)]:
                for tug in fleets.get(rival, ()):
                    self._move(tug)

        self.unsafe_later = {cell for tug in self._tugs for cell in self._threatened_by(tug)}
        """The same for the turn after."""
        self.targets = [Target(each.cell, False, each.pod) for each in self._adrift]
        self.targets += [Target(tug.cell, True, tug.pods[-1]) for tug in self._prey(self._weapons)]
        self.sure = len(self.targets)
        """How many of the targets are on the map already."""
        for in_tow, chances in (False, self._landings), (True, self._landings_in_tow):
            self.targets += [Target(cell, in_tow, None, chance) for cell, chance in chances.items()]

    def _prey(self, weapons: int) -> list[_Tug]:
        return [tug for tug in self._tugs if tug.pods and tug.system.weapons < weapons]

    def _threatened_by(self, tug: _Tug) -> frozenset[Cell]:
        if len(tug.pods) < tug.system.room and tug.system.weapons > self._weapons:
            return within(self._space.radius, tug.cell, tug.system.speed)
        return frozenset()

    def _move(self, tug: _Tug) -> None:
        self.unsafe |= self._threatened_by(tug)
        system, steps = tug.system, self._take_pods(tug)
        if len(tug.pods) < system.room:
            self._take_new_pod(tug, steps)
        away = self._space.distances[tug.cell]
        goals = [system.home] if tug.pods else [each.cell for each in self._adrift] or [self._space.centre]
        tug.cell = _toward(self._space.radius, tug.cell, min(goals, key=away.__getitem__), steps)
        if tug.cell == system.home:
            self.delivered += len(tug.pods)
            tug.pods.clear()

    def _take_pods(self, tug: _Tug) -> int:
        """Gives the steps that the tug has left."""
        system, distances = tug.system, self._space.distances
        steps, prey = system.speed, self._prey(system.weapons)
        while len(tug.pods) < system.room:
            away = distances[tug.cell]
            if victim := next((each for each in prey if away[each.cell] <= steps), None):
                tug.pods.append(victim.pods.pop())
                cell, prey = victim.cell, []
            elif near := [each for each in self._adrift if away[each.cell] <= steps]:
                trips = [away[each.cell] + distances[system.home][each.cell] for each in near]
                nearest = near[trips.index(min(trips))]
                self._adrift.remove(nearest)
                self.hooked.append(nearest.pod)
                tug.pods.append(nearest.pod)
                cell = nearest.cell
            else:
                break
            steps -= away[cell]
            tug.cell = cell
        return steps

    def _take_new_pod(self, tug: _Tug, steps: int) -> None:
        """A weaker tug that gets there first may still be robbed on its way home."""
        away, home = self._space.distances[tug.cell], tug.system.home
        for cell in [cell for cell in self._landings if away[cell] <= steps]:
            chance = self._landings.pop(cell)
            if tug.system.weapons < self._weapons:
                end = _toward(self._space.radius, cell, home, steps - away[cell])
                if end != home:
                    self._landings_in_tow[end] = self._landings_in_tow.get(end, 0) + chance


@lru_cache(MASKS_CACHED_MAX // 8)
def within(radius: int, start: Cell, steps: int) -> frozenset[Cell]:
    return frozenset((start, *hex_map(radius).near(start, steps)))


@lru_cache(MASKS_CACHED_MAX)
def _toward(radius: int, start: Cell, goal: Cell, steps: int) -> Cell:
    """Of the cells nearest the goal, the one nearest the centre."""
    space = hex_map(radius)
    to_go, from_centre = space.distances[goal], space.distances[space.centre]
    return min(within(radius, start, steps), key=lambda cell: (to_go[cell], from_centre[cell], cell))
