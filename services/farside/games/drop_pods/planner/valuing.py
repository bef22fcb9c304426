"""What a stock and a pod are worth to the expert, going by the best set of cards that they would buy."""

from functools import lru_cache

from farside.games.drop_pods.appraisal import Owned, outlook_for, stock_worth
from farside.games.drop_pods.planner.situation import Situation
from farside.games.drop_pods.resources import HEAPS_CACHED_MAX, RESOURCES, WEAPONS, Goods, minus, plus
from farside.games.drop_pods.state import Pod
from farside.games.drop_pods.tracing import Odds, likely_cargoes
from farside.games.drop_pods.upgrades import DECK, Upgrade, paid_for, points

STOCK_WEIGHED_MAX = 14
"""A larger stock buys too many sets of cards to try them all."""
SAVED_FOR: tuple[Upgrade, ...] = ("opera_house", "statue", "population")


class Valuer:
    """Gains are in points."""

    def __init__(self, situation: Situation) -> None:
        self.situation, self._weights = situation, situation.weights.cards
        self.stock = _trimmed(situation.view.stocks[situation.seat])
        self._owned = tuple(sorted(situation.system.upgrades))
        self._plans: dict[tuple[Goods, Owned], tuple[float, Upgrade | None]] = {}
        self._systems: dict[Owned, float] = {}

    def card_to_buy(self) -> Upgrade | None:
        return self._plan(self.stock, self._owned)[1]

    def gain(self, taken: Goods, given: Goods = "") -> float:
        after, _ = self._plan(plus(minus(self.stock, given), taken), self._owned)
        return (after - self._plan(self.stock, self._owned)[0]) / self._weights.point

    def pod(self, pod: Pod) -> float:
        return sum([chance * self.gain(cargo) for cargo, chance in self._odds(pod)])

    def next_pod(self) -> float:
        """The one that the bag will drop next."""
        in_bag = self.situation.view.in_bag
        shares = [count * self.pod(Pod(0, colour)) for colour, count in enumerate(in_bag) if count]
        return sum(shares) / max(1, sum(in_bag))

    def pod_to_leader(self, pod: Pod) -> float:
        owned = tuple(sorted(self.situation.view.systems[self.situation.best_rival].upgrades))
        return sum([chance * self.to_rival(cargo, owned) for cargo, chance in self._odds(pod)])

    def to_rival(self, cargo: Goods, owned: Owned = ()) -> float:
        """A rival's stock is secret, so the cargo is valued by itself, and as `sensible` values it."""
        situation = self.situation
        return stock_worth(cargo, owned, outlook_for(situation.rounds_left, len(situation.rivals) + 1))

    def _odds(self, pod: Pod) -> Odds:
        return likely_cargoes(self.situation.view, self.situation.seat, pod)

    def _plan(self, stock: Goods, owned: Owned) -> tuple[float, Upgrade | None]:
        """The most that the system and its spare resources can come to, and the card to buy first."""
        if (stock, owned) not in self._plans:
            best: tuple[float, Upgrade | None] = self._system(owned) + self._spares(stock, owned), None
            for card, rest in paid_for(stock):
                if _left(card, owned) > 0:
                    worth, _ = self._plan(rest, tuple(sorted((*owned, card))))
                    if worth > best[0]:
                        best = worth, card
            self._plans[stock, owned] = best
        return self._plans[stock, owned]

    def _system(self, owned: Owned) -> float:
        if owned not in self._systems:
            situation, weights = self.situation, self._weights
            early, ongoing, level = situation.early, situation.ongoing, owned.count("weapons")
            worth = weights.point * points(owned)
            for card, copies in weights.abilities.items():
                worth += sum([early * long + ongoing * short for long, short in copies[: owned.count(card)]])
            worth += early * weights.farm * owned.count("farming_complex") * _left("population", owned)
            piracy = sum([weight * owned.count(card) for card, weight in weights.piracy.items()])
            for rival in situation.rivals:
                theirs = situation.view.systems[rival].weapons
                if theirs < level:
                    worth += (ongoing * weights.stronger + early * piracy) / len(situation.rivals)
                elif theirs > level:
                    worth += ongoing * weights.weaker / len(situation.rivals)
            self._systems[owned] = worth
        return self._systems[owned]

    def _spares(self, stock: Goods, owned: Owned) -> float:
        weights, worth = self._weights, 0.0
        for each, needed in zip(RESOURCES, _needed(owned), strict=True):
            if count := min(stock.count(each), needed):
                worth += sum(weights.spares[each][:count]) + weights.more_spares * max(0, count - 2)
        worth += weights.nearly * sum([_left(card, owned) > 0 for card in _nearly_paid_for(stock)])
        arming = WEAPONS in stock and _left("weapons", owned) > 0
        return self.situation.ongoing * worth + self.situation.early * weights.spare_weapon * arming


def _left(card: Upgrade, owned: Owned) -> int:
    return DECK[card].copies - owned.count(card)


@lru_cache(HEAPS_CACHED_MAX)
def _needed(owned: Owned) -> tuple[int, ...]:
    """How many of each resource the rest of the deck costs."""
    costs = "".join([DECK[card].cost * _left(card, owned) for card in DECK])
    return tuple(map(costs.count, RESOURCES))


@lru_cache(HEAPS_CACHED_MAX)
def _nearly_paid_for(stock: Goods) -> tuple[Upgrade, ...]:
    return tuple([card for card in SAVED_FOR if len(minus(DECK[card].cost, stock)) <= 1])


def _trimmed(stock: Goods) -> Goods:
    while len(stock) > STOCK_WEIGHED_MAX:
        stock = minus(stock, max(RESOURCES, key=stock.count))
    return stock
