"""The deck of upgrade cards. Every player has their own."""

from functools import lru_cache
from typing import Literal

from farside.games.drop_pods.resources import HEAPS_CACHED_MAX, Goods, covers, minus
from farside.games.kit import Data

Upgrade = Literal[
    "population",
    "farming_complex",
    "entertainment",
    "opera_house",
    "statue",
    "nebula_theater",
    "trading_post",
    "new_tug",
    "speed",
    "towing",
    "weapons",
]


class Card(Data, frozen=True):
    title: str
    cost: Goods
    copies: int
    points: int
    gives: str


DECK: dict[Upgrade, Card] = {
    "population": Card("Population", "fcc", 3, 3, "3 points"),
    "farming_complex": Card("Farming complex", "cp", 2, 1, "1 point, +1 per Population"),
    "entertainment": Card("Entertainment", "fr", 3, 2, "2 points"),
    "opera_house": Card("Opera house", "ccrr", 1, 6, "6 points"),
    "statue": Card("Statue", "rwp", 1, 4, "4 points"),
    "nebula_theater": Card("Nebula theater", "fcr", 1, 3, "3 points, start first once"),
    "trading_post": Card("Trading post", "fc", 1, 1, "1 point, a trade per pod"),
    "new_tug": Card("New tug", "cpp", 2, 0, "another tug"),
    "speed": Card("Speed", "rp", 2, 0, "+1 movement"),
    "towing": Card("Towing", "pp", 1, 0, "+1 pod per tug"),
    "weapons": Card("Weapons", "ww", 2, 0, "+1 level, to steal pods"),
}


def points_for(upgrade: Upgrade, owned: tuple[Upgrade, ...]) -> int:
    """What one copy scores in a system that has `owned`."""
    return DECK[upgrade].points + (owned.count("population") if upgrade == "farming_complex" else 0)


@lru_cache(HEAPS_CACHED_MAX)
def paid_for(stock: Goods) -> tuple[tuple[Upgrade, Goods], ...]:
    """Each card that a stock covers, and what is then left."""
    return tuple((name, minus(stock, card.cost)) for name, card in DECK.items() if covers(stock, card.cost))


def points(owned: tuple[Upgrade, ...]) -> int:
    return sum(points_for(upgrade, owned) for upgrade in owned)


def still_in_deck(owned: tuple[Upgrade, ...]) -> list[Upgrade]:
    return [upgrade for upgrade, card in DECK.items() if owned.count(upgrade) < card.copies]
