"""The expert's flights. It tries all that a tug can do in a turn, and weighs where each route leaves it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import POD_WORTH
from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.planner.forecast import Forecast, within
from farside.games.drop_pods.planner.valuing import Valuer
from farside.games.drop_pods.state import Pod, towed
from farside.games.kit import Seat, next_seat

PODS_TRIED_MAX = 4
POD_WORTH_TO_RIVAL = 4.5
NEAR = 3
"""Two empty tugs that are fewer cells apart than this cover much the same pods."""
THEATER_GAIN_MIN, THEATER_GAIN_MIN_EARLY = 5, 12
"""The theater works once, so it is kept for a better moment while there is time for one."""


class Route(NamedTuple):
    """A tug's turn so far."""

    cell: Cell
    steps: int
    pods: int
    may_steal: bool
    worth: float = 0
    grabs: tuple[m.Hook | m.Steal, ...] = ()


class Router:
    def __init__(self, valuer: Valuer) -> None:
        self.valuer, self.situation = valuer, valuer.situation
        self.view, self.system = self.situation.view, self.situation.system
        self.weights, self.fleet = self.situation.weights.routes, self.view.tugs[self.situation.seat]
        self.space = hex_map(self.view.options.radius)
        self._homes = {system.home for system in self.view.systems}
        self._above_usual = cache(lambda pod: (valuer.pod(pod) if pod else valuer.next_pod()) - POD_WORTH)
        self._forecast = cache(lambda taken, claim: Forecast(self.situation, taken, claim))

    def move(self) -> m.Move:
        """Tugs go in the order of their numbers, and each allows for where the earlier ones are."""
        # With no pod to land and none in tow, two experts would each wait for the other to take a poor one.
        must_hook = not any(self.view.in_bag) and not any(towed(self.view))

        def rank(ending: tuple[float, m.Move | None]) -> tuple[bool, float]:
            return must_hook and isinstance(ending[1], m.Hook), ending[0]

        for index, (tug, steps) in enumerate(zip(self.fleet, self.view.moves_left, strict=True)):
            start = Route(tug.cell, steps, len(tug.pods), index + 1 not in self.view.have_stolen)
            if move := max(self._endings(index, start), key=rank)[1]:
                return move
        return m.TakeStartMarker() if self._wants_to_start() else m.EndTurn()

    def _wants_to_start(self) -> bool:
        view, seat = self.view, self.situation.seat
        if not (self.system.theater_ready and view.next_start is None and self.situation.rounds_left):
            return False
        if next_seat(view.start, len(view.systems), view.resigned) == seat:
            return False

        def worth(claim: Seat | None) -> float:
            forecast = self._forecast((), claim)
            return sum(
                [self._place(at, tug.cell, len(tug.pods), forecast) for at, tug in enumerate(self.fleet)]
            )

        return worth(seat) - worth(None) > THEATER_GAIN_MIN + THEATER_GAIN_MIN_EARLY * self.situation.early

    def _endings(self, index: int, route: Route) -> Iterator[tuple[float, m.Move | None]]:
        """The worth of each way to finish the route, and its first move. Staying comes first, to win ties."""
        weights, home = self.weights, self.system.home
        forecast = self._forecast(tuple([grab.pod for grab in route.grabs]), self.view.next_start)
        worth = route.worth + weights.rival_delivers * forecast.delivered
        worth += weights.rival_hooks * sum(map(self._above_usual, forecast.hooked))
        first = route.grabs[0] if route.grabs else None

        yield worth + self._place(index, route.cell, route.pods, forecast), first
        reach = within(self.space.radius, route.cell, route.steps)
        for cell in sorted(reach - self._homes - {route.cell}):
            yield worth + self._place(index, cell, route.pods, forecast), first or m.Fly(index + 1, cell)
        if route.pods and home in reach:
            worth += (
                weights.pod * route.pods + weights.delivery + weights.delivery_early * self.situation.early
            )
            worth += weights.delivery_with_room * (route.pods < self.system.room)
            yield worth + self._place(index, home, 0, forecast), first or m.Deliver(index + 1)
        if route.pods < self.system.room:
            for longer in self._grabs(index, route):
                yield from self._endings(index, longer)

    def _grabs(self, index: int, route: Route) -> Iterator[Route]:
        view, weights, distances = self.view, self.weights, self.space.distances
        away, home, taken = distances[route.cell], self.system.home, [grab.pod for grab in route.grabs]
        pods = [(each.cell, each.pod, False) for each in view.adrift]
        for victim, tug, pod in towed(view) if route.may_steal else ():
            if view.systems[victim].weapons < self.system.weapons:
                pods.append((tug.cell, pod, True))
        pods = [each for each in pods if away[each[0]] <= route.steps and each[1].number not in taken]
        pods.sort(key=lambda each: (not each[2], away[each[0]] + distances[home][each[0]]))
        for cell, pod, in_tow in pods[:PODS_TRIED_MAX]:
            worth = self._cargo(pod) + weights.theft * in_tow
            later = zip(self.fleet[index + 1 :], view.moves_left[index + 1 :], strict=True)
            if any(
                len(tug.pods) < self.system.room and distances[tug.cell][cell] <= left for tug, left in later
            ):
                worth += weights.mate_could_take
            grab = m.Steal(index + 1, pod.number) if in_tow else m.Hook(index + 1, pod.number)
            steps, may_steal = route.steps - away[cell], route.may_steal and not in_tow
            yield Route(cell, steps, route.pods + 1, may_steal, route.worth + worth, (*route.grabs, grab))

    def _cargo(self, pod: Pod) -> float:
        """How much better it is to take this pod than a usual one."""
        weights = self.weights
        return (
            (weights.cargo + weights.cargo_early * self.situation.early) * self._above_usual(pod)
            + weights.cargo_denied * (self.valuer.pod_to_leader(pod) - POD_WORTH_TO_RIVAL)
            + weights.own_colour * (pod.colour == self.situation.seat)
        )

    def _place(self, index: int, cell: Cell, pods: int, forecast: Forecast) -> float:
        """The worth of ending the turn on a cell with so many pods in tow."""
        worth = self._towing(cell, pods, forecast) if pods else 0
        if pods < self.system.room and self.situation.rounds_left:
            worth += self._prospects(index, cell, pods, forecast)
        return worth

    def _towing(self, cell: Cell, pods: int, forecast: Forecast) -> float:
        situation, weights, speed, home = self.situation, self.weights, self.system.speed, self.system.home
        steps = self.space.distances[home][cell]
        turns = self._turns(steps)
        if turns > situation.rounds_left:
            return 0 if cell in forecast.unsafe else weights.pod_denied * pods
        per_turn = weights.turn_home * situation.ongoing + weights.turn_home_early * situation.early
        per_turn += weights.turn_home_with_room * (pods < self.system.room)
        worth = weights.pod * pods + per_turn * turns + weights.step_home * steps
        if cell in forecast.unsafe:
            return worth + weights.unsafe + weights.unsafe_second_pod * (pods - 1)
        if turns > 1:
            radius = self.space.radius
            on_the_way = within(radius, cell, speed) & within(radius, home, (turns - 1) * speed)
            worth += weights.unsafe_later * (on_the_way <= forecast.unsafe_later)
        return worth

    def _prospects(self, index: int, cell: Cell, pods: int, forecast: Forecast) -> float:
        """What a tug with room can hope to take from there on its next turn."""
        weights, speed, rounds_left = self.weights, self.system.speed, self.situation.rounds_left
        distances, kind = self.space.distances, weights.loaded if pods else weights.empty
        away, from_home = distances[cell], distances[self.system.home]
        mates = [tug.cell for tug in self.fleet[:index] if not tug.pods]
        worth = kind.step_to_centre * away[self.space.centre] * self.situation.ongoing
        if not pods:
            worth += weights.near_mate * sum([max(0, 1 - away[mate] / NEAR) for mate in mates])

        sure: list[float] = []
        chance = hope = denial = 0.0
        for target in forecast.targets:
            if away[target.cell] > speed:
                continue
            # A mate that waits for the only pod to be had leaves none for this tug.
            alone = forecast.sure == (1 if target.pod else 0)
            if alone and any(distances[mate][target.cell] <= speed for mate in mates):
                continue
            turns = self._turns(away[target.cell] + from_home[target.cell])
            if turns > rounds_left:
                denial += target.chance * target.in_tow
                continue
            taking = kind.steal if target.in_tow else kind.hook
            taking += weights.next_cargo * self._above_usual(target.pod)
            if target.pod:
                sure.append(taking + kind.sure_turn * (turns - 2))
            else:
                chance += target.chance
                hope += target.chance * (taking + kind.hoped_turn * (turns - 2))
        return (
            worth
            + weights.next_denied * min(1, denial)
            + (max(sure) + kind.choice * chance if sure else hope)
        )

    def _turns(self, steps: int) -> int:
        return max(1, -(-steps // self.system.speed))
