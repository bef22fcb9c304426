"""What cards, resources and pods are worth to a seat, in points, going by what it knows."""

from functools import lru_cache
from typing import NamedTuple

from farside.games.drop_pods.resources import POD_SIZE, RESOURCES, Goods, Resource, minus, plus
from farside.games.drop_pods.state import CLOSING_ROUNDS, State, first_supply
from farside.games.drop_pods.upgrades import DECK, Upgrade, paid_for
from farside.games.kit import Seat

EARLY_ROUNDS = 10
EARLY_CARGOES = ("cpp", "rpp", "rww")
LATE_CARGOES = ("fcc", "ccr", "rwp")
"""A guess at what rivals load: abilities at first, and then points."""
POD_WORTH = 3.0
GUESS_WEIGHT = 2
"""The guess counts for as much as this many pods that the seat has opened."""
LOADED_AT_FIRST_SHORTAGE = 0.8
LOADS_PER_ROUND = 0.8
ROUNDS_PER_TRIP = 3
SPARE_SHARE = 0.4
"""A resource that buys nothing yet is worth this much of its part in the best card that needs it."""
SPARE_DECAY = 0.5
"""Each more of the same is worth this much of the last."""
GAIN_PER_ROUND: dict[Upgrade, tuple[float, float]] = {
    "new_tug": (0.9, 0.1),
    "speed": (0.55, 0.3),
    "towing": (0.55, 0.1),
    "weapons": (0.45, 0.4),
    "trading_post": (0.03, 0.03),
}
"""What an ability earns with two players, and with six."""
STOCK_WEIGHED_MAX = 9
PLANS_CACHED_MAX = 16_384

Owned = tuple[Upgrade, ...]


class Outlook(NamedTuple):
    """All that the worth of a card depends on, besides the seat's other cards."""

    rounds_left: int
    players: int


def outlook_for(rounds: int, players: int) -> Outlook:
    """A far end is a rough guess anyway, and rounding it lets plans be used again."""
    return Outlook(rounds if rounds <= CLOSING_ROUNDS + 1 else rounds // 4 * 4 + 2, players)


def usual_cargoes(view: State) -> tuple[Goods, ...]:
    return EARLY_CARGOES if view.round <= EARLY_ROUNDS else LATE_CARGOES


def rounds_left(view: State, seat: Seat) -> int:
    """After this one. Until a resource runs out, it is a guess from how much has been loaded."""
    if view.last_round:
        left = view.last_round - view.round
    elif min(view.shelves[seat], default=POD_SIZE) < POD_SIZE:
        left = CLOSING_ROUNDS + 1
    else:
        loads = LOADED_AT_FIRST_SHORTAGE * first_supply(view) * len(RESOURCES) / POD_SIZE
        left = CLOSING_ROUNDS + max(2, int((loads - view.landed - sum(view.in_bag)) / LOADS_PER_ROUND))
    return min(left, view.options.round_limit - view.round)


def ability_worth(upgrade: Upgrade, copies_owned: int, outlook: Outlook) -> float:
    """What one more copy will earn in the rest of the match."""
    with_two, with_six = GAIN_PER_ROUND[upgrade]
    # More players leave fewer pods to fetch.
    gain = with_six + (with_two - with_six) * (3 / max(2, outlook.players) - 0.5)
    return gain * max(0, outlook.rounds_left - ROUNDS_PER_TRIP) / (1 + copies_owned)


def card_worth(upgrade: Upgrade, owned: Owned, outlook: Outlook) -> float:
    worth: float = DECK[upgrade].points
    if upgrade in GAIN_PER_ROUND:
        worth += ability_worth(upgrade, owned.count(upgrade), outlook)
    elif upgrade == "population":
        worth += owned.count("farming_complex")
    elif upgrade == "farming_complex":
        worth += owned.count("population")
    return worth


def purchases(stock: Goods, owned: Owned, outlook: Outlook) -> list[tuple[float, Upgrade | None]]:
    """What a stock comes to if each card is bought first, or none."""
    rates = _spare_rates(owned, outlook)
    kept = sum([rates[each] * SPARE_DECAY ** stock.count(each, 0, at) for at, each in enumerate(stock)])
    plans: list[tuple[float, Upgrade | None]] = [(kept, None)]
    for upgrade, rest in paid_for(stock):
        if owned.count(upgrade) < DECK[upgrade].copies:
            weighed = len(rest) <= STOCK_WEIGHED_MAX
            later = stock_worth(rest, tuple(sorted((*owned, upgrade))), outlook) if weighed else len(rest)
            plans.append((card_worth(upgrade, owned, outlook) + later, upgrade))
    return plans


@lru_cache(PLANS_CACHED_MAX)
def stock_worth(stock: Goods, owned: Owned, outlook: Outlook) -> float:
    return max([worth for worth, _ in purchases(stock, owned, outlook)]) if stock else 0


@lru_cache(PLANS_CACHED_MAX // 4)
def _spare_rates(owned: Owned, outlook: Outlook) -> dict[Resource, float]:
    """They fall to nothing as the chance of another delivery does, since only then can one buy."""
    next_delivery = max(ROUNDS_PER_TRIP, outlook.players)
    share = SPARE_SHARE * min(1, max(0, outlook.rounds_left - 1) / (next_delivery + 1))
    rates = dict.fromkeys(RESOURCES, 0.0)
    for upgrade, card in DECK.items():
        if owned.count(upgrade) < card.copies:
            rate = share * card_worth(upgrade, owned, outlook) / len(card.cost)
            for each in card.cost:
                if rate > rates[each]:
                    rates[each] = rate
    return rates


class Appraisal:
    def __init__(self, view: State, seat: Seat) -> None:
        self.view, self.seat = view, seat
        self.stock, self.owned = view.stocks[seat], tuple(sorted(view.systems[seat].upgrades))
        self.rounds_left = rounds_left(view, seat)
        self.outlook = outlook_for(self.rounds_left, len(view.systems) - len(view.resigned))
        self._pods: dict[Seat | None, float] = {}

    def gain(self, taken: Goods, given: Goods = "") -> float:
        after = stock_worth(plus(minus(self.stock, given), taken), self.owned, self.outlook)
        return after - stock_worth(self.stock, self.owned, self.outlook)

    def pod(self, colour: Seat | None) -> float:
        """What a pod with this lid promises, or one of which nothing is known."""
        if colour not in self._pods:
            self._pods[colour] = self._pod(colour)
        return self._pods[colour]

    def _pod(self, colour: Seat | None) -> float:
        if colour is None:
            usual = usual_cargoes(self.view)
            return self._total_gain(usual) / len(usual)
        if colour == self.seat:
            # Rivals have probably opened the older ones.
            loads = self.view.loads[colour]
            if self.view.round > ROUNDS_PER_TRIP + 1:
                # The newest are probably still in the bag, and rivals have opened the oldest.
                loads = loads[: len(loads) - self.view.in_bag[colour]][-2:]
            return self._total_gain(loads) / len(loads)
        found = tuple([pod.cargo or "" for pod in self.view.found[self.seat] if pod.colour == colour])
        return (GUESS_WEIGHT * self.pod(None) + self._total_gain(found)) / (GUESS_WEIGHT + len(found))

    def _total_gain(self, cargoes: tuple[Goods, ...]) -> float:
        stock, owned, outlook = self.stock, self.owned, self.outlook
        total = sum([stock_worth(plus(stock, cargo), owned, outlook) for cargo in cargoes])
        return total - len(cargoes) * stock_worth(stock, owned, outlook)
