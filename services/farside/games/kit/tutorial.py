"""A guided first match, as data: a fixed deal, and what a coach says at each step of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from farside.games.kit.data import Millis, Seat, Tagged


class Plays(Struct, frozen=True):
    """A seat makes a move by itself. It may be the learner's seat."""

    seat: Seat
    move: Tagged


class Wait(Struct, frozen=True):
    """Time passes, and the game's timers fire as they fall due. Otherwise time stands still."""

    ms: Millis


class Step(Struct, frozen=True):
    """One idea. The learner makes `move` or, if there is none, presses Next."""

    say: str
    """What the coach says, with `who(seat)` for names."""
    move: Tagged | None = None
    taps: Sequence[str] = ()
    """The labels of the board's `step` and `look` targets that lead to `move`, in order."""
    hint: str = ""
    """What the coach says to any other move."""
    point: Sequence[str] = ()
    """What else glows: pieces by key, targets by label, or regions by name."""
    before: Sequence[Plays | Wait] = ()
    """What has happened, unseen, by the time that the coach speaks."""
    then: Sequence[Plays | Wait] = ()
    """What the learner watches after their move, or after Next."""


class Tutorial(Struct, frozen=True):
    steps: Sequence[Step]
    seats: int = 2
    seat: Seat = 0
    """The learner's."""
    options: Mapping[str, Any] = {}
    seed: str = "1"
    """Any text. `farside dev --seed` gives the same deal."""
    dice: Mapping[str, Sequence[int]] = {}
    """A purpose's first draws, each counted from 0, in place of what the seed gives."""
