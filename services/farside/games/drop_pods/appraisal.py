"""What cards, resources and pods are worth to a seat, in points, going by what it knows."""

from functools import lru_cache
from operator import mul
from typing import NamedTuple

from farside.games.drop_pods.resources import HEAPS_CACHED_MAX, POD_SIZE, RESOURCES, Goods, minus, plus
from farside.games.drop_pods.state import CLOSING_ROUNDS, Pod, State, first_supply
from farside.games.drop_pods.tracing import own_cargoes, rivals_cargoes
from farside.games.drop_pods.upgrades import DECK, Upgrade, paid_for, still_in_deck
from farside.games.kit import Seat

POD_WORTH = 3.0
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
    cards, spare_rates = _prices(owned, outlook)
    plans: list[tuple[float, Upgrade | None]] = [(sum(map(mul, spare_rates, _spare_weights(stock))), None)]
    for upgrade, rest in paid_for(stock):
        if upgrade in cards:
            worth = cards[upgrade]
            if len(rest) > STOCK_WEIGHED_MAX:
                worth += len(rest)
            elif paid_for(rest):
                worth += stock_worth(rest, tuple(sorted((*owned, upgrade))), outlook)
            else:
                worth += sum(map(mul, spare_rates, _spare_weights(rest)))
            plans.append((worth, upgrade))
    return plans


@lru_cache(PLANS_CACHED_MAX)
def stock_worth(stock: Goods, owned: Owned, outlook: Outlook) -> float:
    return max([worth for worth, _ in purchases(stock, owned, outlook)])


@lru_cache(HEAPS_CACHED_MAX)
def _spare_weights(stock: Goods) -> tuple[float, ...]:
    return tuple([(1 - SPARE_DECAY ** stock.count(each)) / (1 - SPARE_DECAY) for each in RESOURCES])


@lru_cache(PLANS_CACHED_MAX // 4)
def _prices(owned: Owned, outlook: Outlook) -> tuple[dict[Upgrade, float], tuple[float, ...]]:
    """The worth of each card still in the deck, and of the first spare resource of each kind."""
    cards = {upgrade: card_worth(upgrade, owned, outlook) for upgrade in still_in_deck(owned)}
    rates = dict.fromkeys(RESOURCES, 0.0)
    for upgrade, worth in cards.items():
        cost = DECK[upgrade].cost
        rate = worth / len(cost)
        for each in cost:
            if rate > rates[each]:
                rates[each] = rate
    # A spare falls to nothing as the chance of another delivery does, since only then can one buy.
    next_delivery = max(ROUNDS_PER_TRIP, outlook.players)
    share = SPARE_SHARE * min(1, max(0, outlook.rounds_left - 1) / (next_delivery + 1))
    return cards, tuple([share * rate for rate in rates.values()])


class Appraisal:
    def __init__(self, view: State, seat: Seat) -> None:
        self.view, self.seat = view, seat
        self.stock, self.owned = view.stocks[seat], tuple(sorted(view.systems[seat].upgrades))
        self.rounds_left = rounds_left(view, seat)
        self.outlook = outlook_for(self.rounds_left, len(view.systems) - len(view.resigned))

    def gain(self, taken: Goods, given: Goods = "") -> float:
        after = stock_worth(plus(minus(self.stock, given), taken), self.owned, self.outlook)
        return after - stock_worth(self.stock, self.owned, self.outlook)

    def pod(self, pod: Pod) -> float:
        """What a pod promises, going by its lid and by when it landed."""
        odds = own_cargoes(self.view, self.seat)[pod.number] if pod.colour == self.seat else None
        stock, owned, outlook = self.stock, self.owned, self.outlook
        after = [
            chance * stock_worth(plus(stock, cargo), owned, outlook)
            for cargo, chance in odds or rivals_cargoes(self.view, self.seat, pod)
        ]
        return sum(after) - stock_worth(stock, owned, outlook)
