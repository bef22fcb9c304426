"""Where a seat's tugs should go."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil
from operator import itemgetter

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import POD_WORTH, Appraisal
from farside.games.drop_pods.hexes import MASKS_CACHED_MAX, Cell, hex_map, reach
from farside.games.drop_pods.state import Pod, Tug, towed

ROUND_COST = 1.5
"""In points, for each round that a trip takes."""
STEP_COST = 0.05
CROWDED_TRUST = 0.25
"""With several rivals a lid says little, and is seldom worth a detour."""
THEFT_BONUS = 3
DENIAL_WORTH = 5.0
"""Any pod that a tug takes is one that no rival gets, so none is left lying for being poor."""

Errand = tuple[float, Cell, m.Hook | m.Steal | None]
"""What it promises, where it leads, and the move that takes the pod there."""


class Pilot:
    def __init__(self, worth: Appraisal) -> None:
        self.worth, self.view, self.seat = worth, worth.view, worth.seat
        self.system = self.view.systems[self.seat]
        self.space = hex_map(self.view.options.radius)

    def moves(self) -> Iterator[m.Move]:
        """The next move of each tug that has one, and then the turn's last."""
        view, spoken_for = self.view, set[int]()
        for number, tug in enumerate(view.tugs[self.seat], 1):
            best = max(self.errands(number, tug, spoken_for), key=itemgetter(0))
            if best[2]:
                spoken_for.add(best[2].pod)
            yield from self.next_step(number, best)
        if self.system.theater_ready and view.next_start is None and self._wants_to_start():
            yield m.TakeStartMarker()
        yield m.EndTurn()

    def _wants_to_start(self) -> bool:
        """The start player has the first go at the new pod, if a tug with room is there for it."""
        view, from_centre = self.view, self.space.distances[self.space.centre]
        ready = any(not tug.pods and from_centre[tug.cell] <= 1 for tug in view.tugs[self.seat])
        return ready and (view.start + 1) % len(view.systems) != self.seat

    def errands(self, number: int, tug: Tug, spoken_for: set[int]) -> list[Errand]:
        system, centre, steps = self.system, self.space.centre, self.view.moves_left[number - 1]
        away, from_home = self.space.distances[tug.cell], self.space.distances[system.home]

        def cost(trip: int) -> float:
            return ROUND_COST * ceil(max(0, trip - steps) / system.speed) + STEP_COST * trip

        errands: list[Errand] = [
            (-cost(away[system.home]), system.home, None)
            if tug.pods
            else (-cost(max(away[centre], steps + 1) + from_home[centre]), centre, None)
        ]
        if len(tug.pods) == system.room:
            return errands
        targets = [each for each in self._targets(number, tug) if each[2].pod not in spoken_for]
        range_left = steps + self.worth.rounds_left * system.speed
        trust = 1 if len(self.view.systems) == 2 else CROWDED_TRUST
        for cell, pod, grab in targets:
            trip = away[cell] + from_home[cell]
            promise = DENIAL_WORTH + THEFT_BONUS * isinstance(grab, m.Steal)
            if trip <= range_left:
                promise += POD_WORTH + (trust * (self.worth.pod(pod) - POD_WORTH) if len(targets) > 1 else 0)
            elif tug.pods and away[system.home] <= range_left:
                continue
            errands.append((promise - cost(trip), cell, grab))
        return errands

    def _targets(self, number: int, tug: Tug) -> Iterator[tuple[Cell, Pod, m.Hook | m.Steal]]:
        """The pods that the tug can take before anyone else does."""
        view, away, steps = self.view, self.space.distances[tug.cell], self.view.moves_left[number - 1]
        for each in view.adrift:
            if away[each.cell] <= steps or not self._is_contested(each.cell, away[each.cell] - steps):
                yield each.cell, each.pod, m.Hook(number, each.pod.number)
        if self.system.weapons and number not in view.have_stolen:
            for victim, prey, pod in towed(view):
                if view.systems[victim].weapons < self.system.weapons and away[prey.cell] <= steps:
                    yield prey.cell, pod, m.Steal(number, pod.number)

    def _is_contested(self, cell: Cell, still_to_go: int) -> bool:
        """Whether a rival's tug with room could get there first."""
        rounds, away = ceil(still_to_go / self.system.speed), self.space.distances[cell]
        return any(
            len(tug.pods) < system.room and away[tug.cell] <= rounds * system.speed
            for system, fleet in zip(self.view.systems, self.view.tugs, strict=True)
            if system is not self.system
            for tug in fleet
        )

    def next_step(self, number: int, errand: Errand) -> Iterator[m.Move]:
        view, (_, goal, grab) = self.view, errand
        tug, steps = view.tugs[self.seat][number - 1], view.moves_left[number - 1]
        to_go = self.space.distances[goal]
        if grab and to_go[tug.cell] <= steps:
            yield grab
        elif tug.pods and goal == self.system.home and to_go[tug.cell] <= steps:
            yield m.Deliver(number)
        elif steps and (cells := _nearer(view.options.radius, len(view.systems), tug.cell, steps, goal)):
            yield m.Fly(number, self._safest(cells, goal) if tug.pods else cells[0])

    def _safest(self, cells: tuple[Cell, ...], goal: Cell) -> Cell:
        """Of the cells that lose no turn, one that the fewest stronger tugs can reach."""
        distances, speed = self.space.distances, self.system.speed
        threats = [
            (distances[tug.cell], system.speed)
            for system, fleet in zip(self.view.systems, self.view.tugs, strict=True)
            if system.weapons > self.system.weapons
            for tug in fleet
        ]
        if not threats:
            return cells[0]
        return min(
            cells,
            key=lambda cell: (
                ceil(distances[goal][cell] / speed),
                sum([away[cell] <= steps for away, steps in threats]),
            ),
        )


@lru_cache(MASKS_CACHED_MAX)
def _nearer(radius: int, seats: int, start: Cell, steps: int, goal: Cell) -> tuple[Cell, ...]:
    """Cells in reach that are nearer the goal: the nearest first, and then by the centre, where pods land."""
    space, mask = hex_map(radius), reach(radius, seats, start, steps, None)
    to_go, from_centre = space.distances[goal], space.distances[space.centre]
    cells = [cell for cell in space.cells if mask[cell] == "1" and to_go[cell] < to_go[start]]
    return tuple(sorted(cells, key=lambda cell: (to_go[cell], from_centre[cell])))
