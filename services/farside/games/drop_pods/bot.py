"""A sensible bot: it fetches the pods that promise the most, going by their colours and its own loads."""

from collections.abc import Iterator
from math import ceil

from farside.games.drop_pods import moves as m
from farside.games.drop_pods.appraisal import Appraisal
from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.resources import cargoes
from farside.games.drop_pods.state import Pod, State, towed
from farside.games.kit import Bot, Offer, Turn, is_offered, whole_moves

CARGOES_WEIGHED = 8
"""The best of a few is a good load that rivals can't predict."""
SHARE_IF_CONTESTED = 0.35
LEAST_POD_WORTH = 0.1
DETOUR_MAX = 4

PodsTurn = Turn[State, m.Move]


class SensibleBot(Bot[State, m.Move]):
    def choose(self, turn: PodsTurn) -> m.Move:
        view, worth = turn.view, Appraisal(turn.view, turn.seat)
        if view.step == "move":
            return Pilot(turn, worth).next_move()
        if view.step == "load":
            choices = cargoes(view.shelves[turn.seat])
            return m.Load(max((turn.dice.pick(choices) for _ in range(CARGOES_WEIGHED)), key=worth.load))
        if view.step == "buy":
            upgrade = worth.next_purchase()
            return m.Buy(upgrade) if upgrade else m.StopBuying()
        if view.step == "trade":
            return best_trade(turn, worth)
        assert view.trade
        pays = m.Accept() in turn.offers and worth.gain(view.trade.give, view.trade.want) > 0
        return m.Accept() if pays else m.Decline()


def best_trade(turn: PodsTurn, worth: Appraisal) -> m.Move:
    """Ask whoever holds the most for what would help the most."""
    trades = [move for move in whole_moves(turn.offers) if isinstance(move, m.OfferTrade)]
    best = max(trades, key=lambda t: (worth.gain(t.want, t.give), turn.view.systems[t.to].stock_size))
    return best if worth.gain(best.want, best.give) > 0 else m.SkipTrading()


class Pilot:
    """Steers one seat's tugs."""

    def __init__(self, turn: PodsTurn, worth: Appraisal) -> None:
        self.view, self.seat, self.offers, self.worth = turn.view, turn.seat, turn.offers, worth
        self.system = turn.view.systems[turn.seat]
        self.space = hex_map(turn.view.options.radius)
        self.spoken_for: set[int] = set()

    def next_move(self) -> m.Move:
        for number in range(1, len(self.view.tugs[self.seat]) + 1):
            if move := self._errand(number):
                return move
        # Who moves last and then first gets two turns running, and the first go at the new pod.
        moves_last = (self.seat + 1) % len(self.view.systems) == self.view.start
        if m.TakeStartMarker() in self.offers and (moves_last or self.view.last_round):
            return m.TakeStartMarker()
        return m.EndTurn()

    def _errand(self, number: int) -> m.Move | None:
        tug = self.view.tugs[self.seat][number - 1]
        prospects = list(self._prospects(number)) if len(tug.pods) < self.system.room else []
        if prospects:
            _, cell, grab = max(prospects, key=lambda prospect: prospect[0])
            self.spoken_for.add(grab.pod)
            return grab if grab in self.offers else self._toward(number, cell)
        if m.Deliver(number) in self.offers:
            return m.Deliver(number)
        return self._toward(number, self.system.home if tug.pods else self.space.centre)

    def _prospects(self, number: int) -> Iterator[tuple[float, Cell, m.Hook | m.Steal]]:
        """Pods worth going for, each with the points that it promises per round of the trip."""
        tug, steps = self.view.tugs[self.seat][number - 1], self.view.moves_left[number - 1]
        distance, home, speed = self.space.distance, self.system.home, self.system.speed
        for pod, cell, grab in self._pods(number):
            trip = distance(tug.cell, cell) + distance(cell, home)
            rounds = ceil(max(0, trip - steps) / speed)
            out_of_the_way = tug.pods and trip - distance(tug.cell, home) > DETOUR_MAX
            if pod.number in self.spoken_for or out_of_the_way or rounds > self.worth.rounds_left:
                continue
            promise = max(LEAST_POD_WORTH, self.worth.pod(pod)) / (1 + trip / speed)
            if grab not in self.offers and self._is_contested(cell, distance(tug.cell, cell) - steps):
                promise *= SHARE_IF_CONTESTED
            yield promise, cell, grab

    def _pods(self, number: int) -> Iterator[tuple[Pod, Cell, m.Hook | m.Steal]]:
        for each in self.view.adrift:
            yield each.pod, each.cell, m.Hook(number, each.pod.number)
        for _, tug, pod in towed(self.view):
            if is_offered(steal := m.Steal(number, pod.number), self.offers):
                yield pod, tug.cell, steal

    def _is_contested(self, cell: Cell, still_to_go: int) -> bool:
        """Whether a rival's tug with room could get there first."""
        rounds = ceil(still_to_go / self.system.speed)
        return any(
            len(tug.pods) < system.room and self.space.distance(tug.cell, cell) <= rounds * system.speed
            for rival, system in enumerate(self.view.systems)
            if rival != self.seat
            for tug in self.view.tugs[rival]
        )

    def _toward(self, number: int, goal: Cell) -> m.Fly | None:
        """A flight that gets the tug closer. Of equal ones, that nearest the centre, where pods land."""
        here, distance = self.view.tugs[self.seat][number - 1].cell, self.space.distance
        for offer in self.offers:
            if isinstance(offer, Offer) and offer.fields["tug"] == number:
                cells = offer.fields["cell"].values()
                cell = min(cells, key=lambda each: (distance(each, goal), distance(each, self.space.centre)))
                return m.Fly(number, cell) if distance(cell, goal) < distance(here, goal) else None
        return None
