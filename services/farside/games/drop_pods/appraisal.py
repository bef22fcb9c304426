"""What cards, resources and pods are worth to a bot, in points, going by its own view."""

from functools import cached_property

from farside.games.drop_pods.resources import Goods, covers, minus, plus
from farside.games.drop_pods.state import CLOSING_ROUNDS, Pod, State, seats_in_play
from farside.games.drop_pods.upgrades import DECK, Upgrade, points, still_in_deck
from farside.games.kit import Seat

TYPICAL_ROUNDS = 24
ROUNDS_PER_TRIP = 4
STRANGERS_CARGOES = ("fcc", "fcr", "rwp", "cpp", "frr")
"""A guess at what rivals load."""
SPARE_WORTH = 0.5
"""A resource that buys nothing yet, while there is time to match it."""
GLUT_COST = 0.4
STOCK_WEIGHED_MAX = 9
GAIN_PER_ROUND: dict[Upgrade, float] = {
    "new_tug": 0.5,
    "speed": 0.22,
    "towing": 0.3,
    "weapons": 0.16,
    "trading_post": 0.05,
}
"""What an ability earns at a table of two. More players leave fewer pods to fetch with it."""

Plan = tuple[float, Upgrade | None]
"""What a stock is worth, and the card to buy first."""


class Appraisal:
    def __init__(self, view: State, seat: Seat) -> None:
        self.view, self.seat = view, seat
        self.stock, self.owned = view.stocks[seat], view.systems[seat].upgrades
        expected_end = view.last_round or max(TYPICAL_ROUNDS, view.round + CLOSING_ROUNDS)
        self.rounds_left = min(expected_end, view.options.round_limit) - view.round
        self._plans: dict[tuple[Goods, tuple[Upgrade, ...]], Plan] = {}

    def next_purchase(self) -> Upgrade | None:
        return self._plan(self.stock, self.owned)[1]

    def gain(self, taken: Goods, given: Goods = "") -> float:
        after = plus(minus(self.stock, given), taken)
        return self._plan(after, self.owned)[0] - self._plan(self.stock, self.owned)[0]

    def load(self, cargo: Goods) -> float:
        """More of what the bot has already sent is worth less: cards need a mix."""
        sent = "".join(self.view.loads[self.seat]) + cargo
        return self.gain(cargo) - GLUT_COST * sum(map(sent.count, cargo))

    def pod(self, pod: Pod) -> float:
        return self._own_pod if pod.colour == self.seat else self._strangers_pod

    @cached_property
    def _own_pod(self) -> float:
        """Any of the bot's loads that it hasn't seen again."""
        return self._mean_gain(self.view.loads[self.seat])

    @cached_property
    def _strangers_pod(self) -> float:
        return self._mean_gain(STRANGERS_CARGOES)

    def _mean_gain(self, cargoes: tuple[Goods, ...]) -> float:
        return sum(map(self.gain, cargoes)) / len(cargoes)

    def _plan(self, stock: Goods, owned: tuple[Upgrade, ...]) -> Plan:
        if (plan := self._plans.get((stock, owned))) is None:
            plan = (SPARE_WORTH * len(stock) * (self.rounds_left >= ROUNDS_PER_TRIP - 1), None)
            for upgrade in still_in_deck(owned):
                if covers(stock, DECK[upgrade].cost):
                    rest, then = minus(stock, DECK[upgrade].cost), tuple(sorted((*owned, upgrade)))
                    later = self._plan(rest, then)[0] if len(rest) <= STOCK_WEIGHED_MAX else len(rest)
                    if (worth := self._card(upgrade, owned) + later) > plan[0]:
                        plan = (worth, upgrade)
            self._plans[stock, owned] = plan
        return plan

    def _card(self, upgrade: Upgrade, owned: tuple[Upgrade, ...]) -> float:
        rounds_of_use = max(0, self.rounds_left - ROUNDS_PER_TRIP)
        ability = GAIN_PER_ROUND.get(upgrade, 0) * rounds_of_use / (1 + owned.count(upgrade))
        if upgrade in ("new_tug", "towing"):
            ability *= 2 / len(seats_in_play(self.view))
        return points((*owned, upgrade)) - points(owned) + ability
