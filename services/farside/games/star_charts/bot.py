"""A sensible bot: each scout makes for what pays best by its own chart, and by the markers it has seen."""

from heapq import heappop, heappush
from math import inf

from farside.games.kit import Bot, Offer, Seat, Turn
from farside.games.star_charts import markers as k
from farside.games.star_charts import moves as m
from farside.games.star_charts.exploration import fate_of_second, is_in_play
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.movement import Chart
from farside.games.star_charts.state import (
    Scout,
    State,
    charters,
    has_second_marker,
    is_private,
    map_of,
    scout_of,
    scouts_at,
)

FLEET_BEFORE_TECHNOLOGY = 4
TECHNOLOGY_PAYS_IN_ROUNDS = 4
UNKNOWN_WORTH = 1.0
HOME_MARKER_WORTH = 2.0
SCOUT_WORTH = 3.0
SHARE_IF_ANOTHER_IS_NEARER = 0.3
DEADLY = k.DANGER + k.BLACK_HOLE + k.DOOMSDAY_MACHINE + k.SUPERNOVA

ChartsTurn = Turn[State, m.Move]


class SensibleBot(Bot[State, m.Move]):
    def choose(self, turn: ChartsTurn) -> m.Move:
        view, seat = turn.view, turn.seat
        if view.ballot:
            return m.Vote(_is_nearest(view, seat, view.ballot.cell))
        if view.astray:
            return _worst_push(turn)
        if view.looking_at is not None:
            return m.Leave() if _would_hurt(view, seat, view.looking_at) else m.Reveal()
        return _purchase(turn) or Navigator(turn).next_order() or m.EndTurn()


def _is_nearest(view: State, seat: Seat, cell: Cell) -> bool:
    distances = [map_of(view).distance(world, cell) for world in view.home_worlds]
    return distances[seat] == min(distances) or bool(scouts_at(view, seat, cell))


def _worst_push(turn: ChartsTurn) -> m.Move:
    view, chart = turn.view, Chart(turn.view, turn.view.turn)

    def harm(cell: Cell) -> tuple[int, int]:
        waiting = view.terrain[cell] + view.seen[turn.seat][cell] * (not chart.has(cell))
        prizes = k.PLANET + k.MINERALS + k.SPACE_WRECK + k.SPACE_PIRATES
        effect = sum((marker in DEADLY) - (marker in prizes) for marker in waiting)
        return effect, chart.space.distance(cell, view.home_worlds[view.turn])

    return m.Push(max((move.cell for move in turn.offers if isinstance(move, m.Push)), key=harm))


def _would_hurt(view: State, seat: Seat, cell: Cell) -> bool:
    """Whether revealing a second marker would wipe out a hex that this seat stands to gain from."""
    marker = view.seen[seat][cell]
    if not has_second_marker(view, cell):
        return False
    wipes = fate_of_second(marker, view.options, view.terrain[cell]) in ("explodes", "replaces")
    return wipes and not scouts_at(view, charters(view, cell)[0], cell) and _is_nearest(view, seat, cell)


def _purchase(turn: ChartsTurn) -> m.Move | None:
    view = turn.view
    empire, rounds_left = view.empires[turn.seat], view.options.rounds - view.round
    saving = not empire.technology and rounds_left >= TECHNOLOGY_PAYS_IN_ROUNDS
    wish = m.BuyTechnology() if saving and len(empire.scouts) >= FLEET_BEFORE_TECHNOLOGY else m.BuyScout()
    return wish if wish in turn.offers else None


class Navigator:
    """Gives one seat's scouts their orders."""

    def __init__(self, turn: ChartsTurn) -> None:
        self.view, self.seat, self.offers, self.dice = turn.view, turn.seat, turn.offers, turn.dice
        self.chart = Chart(turn.view, turn.seat)
        self.empire = turn.view.empires[turn.seat]
        self.seen = turn.view.seen[turn.seat]
        self.home = turn.view.home_worlds[turn.seat]
        self.rounds_left = turn.view.options.rounds - turn.view.round

    def next_order(self) -> m.Move | None:
        hooks = [move for move in self.offers if isinstance(move, m.Hook) and self._gets_home(move)]
        if hooks:
            return max(hooks, key=lambda hook: k.CARGO_POINTS[hook.cargo])
        for offer in self.offers:
            if isinstance(offer, Offer):
                cells = list(offer.fields["cell"].values())
                scout = scout_of(self.view, self.seat, offer.fields["scout"])
                if order := self._look(scout, cells) if offer.move is m.Look else self._fly(scout, cells):
                    return order
        return None

    def _gets_home(self, hook: m.Hook) -> bool:
        cell = scout_of(self.view, self.seat, hook.scout).cell
        return self.chart.space.distance(cell, self.home) <= self.rounds_left

    def _look(self, scout: Scout, cells: list[Cell]) -> m.Move | None:
        unseen = self.dice.shuffled(cell for cell in cells if self.seen[cell] == k.NOTHING)
        return m.Look(scout.number, max(unseen, key=self._worth)) if unseen else None

    def _fly(self, scout: Scout, cells: list[Cell]) -> m.Move | None:
        goal = self.home if scout.cargo else self._goal(scout, cells)
        if goal is None or goal == scout.cell:
            return None
        if goal in cells:
            return m.Fly(scout.number, goal)
        turns = self._turns_from(goal, scout)
        safe = [cell for cell in cells if self._risk(cell) < 1 and cell in turns]
        best = min(safe, key=lambda cell: turns[cell] + self._risk(cell), default=None)
        nearer = best is not None and turns[best] < turns.get(scout.cell, inf)
        return m.Fly(scout.number, best) if best is not None and nearer else None

    def _goal(self, scout: Scout, in_reach: list[Cell]) -> Cell | None:
        distance, turns = self.chart.space.distance, self._turns_from(scout.cell, scout)
        others = [each.cell for each in self.empire.scouts if each != scout and not each.cargo]

        def appeal(cell: Cell) -> float:
            needed = 1 if cell in in_reach else max(2, turns[cell])
            if needed > self.rounds_left + 1:
                return 0
            crowded = needed > 1 and any(distance(each, cell) < distance(scout.cell, cell) for each in others)
            return self._worth(cell) * (SHARE_IF_ANOTHER_IS_NEARER if crowded else 1) / needed

        goal = max(self.dice.shuffled(cell for cell in turns if cell != scout.cell), key=appeal, default=None)
        return goal if goal is not None and appeal(goal) > 0 else None

    def _turns_from(self, start: Cell, scout: Scout) -> dict[Cell, float]:
        """Roughly how long the way to each hex takes, going round what is known to be deadly."""
        chart, turns, queue = self.chart, {start: 0.0}, [(0.0, start)]
        while queue:
            so_far, here = heappop(queue)
            if so_far > turns[here] or (here != start and self._risk(here) >= 1):
                continue
            for cell in chart.adjacent(here):
                slow = scout.cargo or chart.is_first_step_only(cell) or chart.halts(cell)
                total = so_far + (1 if slow else 0.5)
                if total < turns.get(cell, inf) and not chart.is_closed(cell):
                    turns[cell] = total
                    heappush(queue, (total, cell))
        return turns

    def _expected(self, cell: Cell) -> str:
        """The markers that a scout would meet in the hex, as far as this seat knows."""
        view, seen, terrain = self.view, self.seen[cell], self.view.terrain[cell]
        if self.chart.has(cell) or not is_in_play(seen, view.options):
            return terrain
        if has_second_marker(view, cell):
            fate = fate_of_second(seen, view.options, terrain)
            return seen if fate in ("explodes", "replaces") else terrain + seen * (fate != "removed")
        taken = is_private(view) and seen in k.FLEETING and charters(view, cell)
        return terrain if taken else terrain + seen

    def _risk(self, cell: Cell) -> float:
        """From 0 to 1, which is a hex to keep out of."""
        if any(marker in DEADLY for marker in self._expected(cell)):
            return 1
        if self.chart.has_opponent(cell) and k.GALACTIC_CAPITAL not in self.view.terrain[cell]:
            return 0.6
        return 0.15 if not self.chart.has(cell) and self.seen[cell] == k.NOTHING else 0

    def _worth(self, cell: Cell) -> float:
        """About how many points it brings to end a move in the hex."""
        view, space, expected = self.view, self.chart.space, self._expected(cell)
        if (risk := self._risk(cell)) >= 1:
            return 0
        future = self.rounds_left / view.options.rounds
        worth = SCOUT_WORTH * future * (expected.count(k.SPACE_PIRATES) - risk)
        if k.PLANET in expected and cell not in self.empire.planets:
            worth += (
                k.PLANET_POINTS * (1.7 if any(cell in each.planets for each in view.empires) else 1) + future
            )
        if (tow := space.distance(cell, self.home)) <= self.rounds_left:
            worth += max(k.CARGO_POINTS.get(marker, 0) for marker in expected or k.NOTHING) * 2 / (tow + 1)
        if not charters(view, cell) and self.seen[cell] == k.NOTHING:
            worth += UNKNOWN_WORTH if cell in space.deep_space else HOME_MARKER_WORTH
        elif not self.chart.has(cell):
            worth += UNKNOWN_WORTH / 2
        return worth
