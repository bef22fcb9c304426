"""Keyed dice: a draw depends on the seed, its purpose and that purpose's draw count, and nothing else."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """The dice of one purpose. `draws` counts every purpose's draws, and is updated in place."""

    __slots__ = ("_draws", "_prefix", "_purpose")

    def __init__(self, seed: bytes, purpose: str = "", draws: dict[str, int] | None = None) -> None:
        self._purpose = purpose
        self._draws = {} if draws is None else draws
        self._prefix = blake2b(purpose.encode() + b"\0", key=seed, digest_size=16)

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit - 1`."""
        if limit < 1:
            raise ValueError("dice need at least one outcome")
        draws, purpose = self._draws, self._purpose
        count = draws.get(purpose, 0)
        draws[purpose] = count + 1
        if limit == 1:
            return 0
        digest = self._prefix.copy()
        digest.update(b"%d" % count)
        # With 128 bits the modulo's bias can't be observed, and every draw costs exactly one count.
        return int.from_bytes(digest.digest()) % limit

    def roll(self, sides: int = 6) -> int:
        """A whole number from 1 to `sides`."""
        return self.below(sides) + 1

    def chance(self, times: int, out_of: int) -> bool:
        return self.below(out_of) < times

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        pile = list(items)
        for top in range(len(pile) - 1, 0, -1):
            other = self.below(top + 1)
            pile[top], pile[other] = pile[other], pile[top]
        return tuple(pile)
