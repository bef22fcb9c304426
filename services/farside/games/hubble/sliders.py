"""The score card's three sliders, and all that moves them."""

from typing import Literal

from farside.games.hubble.pieces import Card
from farside.games.kit import Data

FULL = 100
PRIVATE_FUNDS = 50
NO_SCIENCE_FINE = 5

Vital = Literal["health", "funds"]
Work = Literal["hold", "repair", "overhaul", "nothing"]

MAINTENANCE: dict[Work, tuple[int, int, int]] = {
    "hold": (0, -5, 0),
    "repair": (5, -10, 0),
    "overhaul": (10, -10, -10),
    "nothing": (-5, 0, 0),
}
"""What each choice adds to health, funds and science."""


class Sliders(Data, frozen=True):
    health: int = 75
    funds: int = 50
    science: int = 25


def moved(sliders: Sliders, health: int, funds: int, science: int) -> Sliders:
    return Sliders(
        min(FULL, max(0, sliders.health + health)),
        min(FULL, max(0, sliders.funds + funds)),
        min(FULL, max(0, sliders.science + science)),
    )


def after_card(sliders: Sliders, card: Card, *, privatised: bool, players: int = 1) -> Sliders:
    times = players if card.per_player else 1
    science = card.science * times
    if privatised and science > 0:
        science //= 2
    return moved(sliders, card.health * times, card.funds * times, science)


def can_pay(sliders: Sliders, work: Work) -> bool:
    _, funds, science = MAINTENANCE[work]
    return sliders.funds + funds >= 0 and sliders.science + science >= 0


def after_maintenance(sliders: Sliders, work: Work) -> Sliders:
    return moved(sliders, *MAINTENANCE[work])


def after_fine(sliders: Sliders) -> Sliders:
    return moved(sliders, 0, -NO_SCIENCE_FINE, 0)


def after_privatising(sliders: Sliders) -> Sliders:
    return Sliders(sliders.health, PRIVATE_FUNDS, sliders.science // 2)


def at_zero(sliders: Sliders) -> tuple[Vital, ...]:
    health: tuple[Vital, ...] = () if sliders.health else ("health",)
    return health if sliders.funds else (*health, "funds")
