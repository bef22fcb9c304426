"""Cards, tiles or tokens to draw from."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from farside.games.kit.dice import Dice

T = TypeVar("T")


class Deck(tuple[T, ...]):
    """The cards as they are printed. Each draw is rolled from them, so there is no order to keep secret.

    Keep the hands and discards in the state, and draw from `DECK.without(discards, *hands)`.
    """

    __slots__ = ()

    @staticmethod
    def of(copies: Mapping[T, int]) -> "Deck[T]":
        """From how many there are of each card."""
        return Deck(Counter(copies).elements())

    def without(self, *piles: Iterable[T]) -> "Deck[T]":
        """Less one copy of each card in the piles. Raises ValueError for a card that isn't there."""
        left = list(self)
        for pile in piles:
            for card in pile:
                try:
                    left.remove(card)
                except ValueError:
                    raise ValueError(f"The deck has no {card!r} left.") from None
        return Deck(left)

    def draw(self, dice: Dice, count: int) -> tuple[T, ...]:
        """That many cards, in the order of drawing. Each takes one roll, as `dice.pick(deck)` does."""
        return self.deal(dice, [count])[0]

    def deal(self, dice: Dice, sizes: Iterable[int]) -> tuple[tuple[T, ...], ...]:
        """A hand of each size, one whole hand after another."""
        left, sizes = list(self), list(sizes)
        if sum(sizes) > len(left):
            raise ValueError(f"A deck of {len(left)} can't give {sum(sizes)} cards.")
        return tuple(tuple([left.pop(dice.below(len(left))) for _ in range(size)]) for size in sizes)
