"""A whole truth that agrees with one seat's view."""

from collections.abc import Sequence
from typing import TypeVar

from farside.games.hubble.pieces import CHARACTERS, TILES
from farside.games.hubble.state import State
from farside.games.kit import Deck, Dice, Seat, replace

T = TypeVar("T")


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    tiles, characters = _filled(view.tiles, TILES, dice), _filled(view.characters, CHARACTERS, dice)
    return replace(view, tiles=tiles, characters=characters)


def _filled(dealt: Sequence[T | None], deck: Deck[T], dice: Dice) -> tuple[T, ...]:
    seen = [each for each in dealt if each is not None]
    drawn = iter(deck.without(seen).draw(dice, len(dealt) - len(seen)))
    return tuple(next(drawn) if each is None else each for each in dealt)
