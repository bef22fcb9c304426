"""A bot: one method from what a seat knows to a move. The same class runs offline and online."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from farside.games.kit.data import Millis, Seat, Tagged
from farside.games.kit.dice import Dice
from farside.games.kit.offers import Offer, random_move

S = TypeVar("S")
M = TypeVar("M", bound=Tagged)
M_co = TypeVar("M_co", bound=Tagged, covariant=True)


class Turn(Struct, Generic[S, M], frozen=True):
    """All that a bot is given. It is asked whenever its seat has news and something on offer."""

    seat: Seat
    view: S
    offers: Sequence[M | Offer[M]]
    awaited: bool
    """The match waits for this seat, so the bot must move. Otherwise it may pass."""
    real_time: bool
    dice: Dice
    """The bot's own dice. They have nothing to do with the match's."""


class Later(Struct, Generic[M_co], frozen=True):
    """Play `move` after `ms`. If the seat gets news first, the plan is dropped and the bot is asked again."""

    move: M_co
    ms: Millis


class Bot(Generic[S, M]):
    """A hosted bot is made anew for each choice, so keep no memory: the view holds all the seat was told."""

    def choose(self, turn: Turn[S, M]) -> M | Later[M] | None:
        """An offered move, now or later, or None to pass when the seat isn't awaited."""
        raise NotImplementedError


class RandomBot(Bot[Any, Any]):
    """Plays any offer. Out of turn it mostly passes, or it would spend everything at the first chance."""

    def choose(self, turn: Turn[Any, Any]) -> Any:
        if turn.real_time:
            return Later(random_move(turn.offers, turn.dice), 200 + turn.dice.below(12_000))
        if turn.awaited or turn.dice.chance(1, 16):
            return random_move(turn.offers, turn.dice)
        return None
