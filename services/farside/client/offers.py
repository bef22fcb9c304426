"""Offers as plain JSON, for clients that don't have the game installed."""

import random
from typing import Any

from farside.client.results import Move
from farside.client.types import (
    Frame,
)

_ANY_DICE = random.Random()


def is_choice(value: Any) -> bool:
    """Whether an offer's field is open."""
    return isinstance(value, dict) and "choose" in value


def fill_offer(offer: Move, rng: random.Random = _ANY_DICE) -> Move:
    """A legal move: the offer, with each open field chosen at random."""
    return {name: _draw(value, rng) if is_choice(value) else value for name, value in offer.items()}


def random_move(frame: Frame, rng: random.Random = _ANY_DICE) -> Move | None:
    """Any offered move if the match waits for the seat, else None. It suits `play_out`."""
    return fill_offer(rng.choice(frame.offers), rng) if frame.offers and frame.awaited else None


def _draw(choice: dict[str, Any], rng: random.Random) -> Any:
    match choice["choose"]:
        case "one":
            return rng.choice(choice["of"])
        case "cell":
            return rng.choice([cell for cell, mark in enumerate(choice["mask"]) if mark == "1"])
        case "text":
            return rng.choice(choice.get("stock") or ["..."[: choice["longest"]]])
    raise ValueError(f"This client doesn't know choices of the kind {choice['choose']!r}. Upgrade it.")
