"""A bot: one method from what a seat knows to a move. The same class runs offline and online."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct

from farside.games.kit.data import Millis, Seat, Tagged
from farside.games.kit.dice import Dice
from farside.games.kit.offers import Offer, is_offered, random_move

WAIT_MS_MAX = 86_400_000
RANDOM_WAITS_MS = range(200, 12_200)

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

    plays: ClassVar[str | None] = None
    """The id of the game that the bot is written for. None is any game."""

    def choose(self, turn: Turn[S, M]) -> M | Later[M] | None:
        """An offered move, now or later, or None to pass when the seat isn't awaited."""
        raise NotImplementedError


def flaw_in(choice: object, turn: Turn[Any, Any]) -> str | None:
    """What is wrong with a bot's choice, as the end of a sentence that begins "The bot"."""
    if choice is None:
        return "passed while the match waited for it." if turn.awaited else None
    move = choice.move if isinstance(choice, Later) else choice
    if not isinstance(move, Tagged) or not is_offered(move, turn.offers):
        hint = " An Offer has open fields: fill them, as `random_move` does." * isinstance(move, Offer)
        return f"chose {move!r:.200}, which wasn't on offer.{hint}"
    if isinstance(choice, Later) and (not isinstance(choice.ms, int) or not 0 <= choice.ms <= WAIT_MS_MAX):
        return f"asked to wait {choice.ms!r:.40}, which isn't a count of milliseconds up to a day."
    return None


class RandomBot(Bot[Any, Any]):
    """Plays any offer. Out of turn it mostly passes, or it would spend everything at the first chance."""

    def choose(self, turn: Turn[Any, Any]) -> Any:
        if turn.real_time:
            return Later(random_move(turn.offers, turn.dice), turn.dice.pick(RANDOM_WAITS_MS))
        if turn.awaited or turn.dice.chance(1, 16):
            return random_move(turn.offers, turn.dice)
        return None
