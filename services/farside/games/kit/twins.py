"""Written twin pairs: two worlds that differ in one secret, for leaks too rare for random twins to meet."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from farside.games.kit.audience import Told, Viewer
from farside.games.kit.data import Millis, Seat


class Stage(Protocol):
    """One world of a pair, already started. A script plays it through the real referee."""

    @property
    def truth(self) -> Any: ...

    def view(self, viewer: Viewer) -> Any: ...

    def offers(self, seat: Seat) -> Sequence[Any]: ...

    def play(self, seat: Seat, *moves: Any) -> None:
        """Make offered moves, one after another."""

    def play_default(self, seat: Seat) -> None:
        """Make the move that the game's `default` gives."""

    def resign(self, seat: Seat) -> None: ...

    def wait(self, ms: Millis) -> None:
        """Let time pass. Clocks and timers run out as they fall due."""

    def given(self, *events: Told[Any]) -> None:
        """Skip ahead to a position. Leave the secret under test to `play`, so that the rules handle it."""


class Twins(Struct, frozen=True):
    """`script(stage, twin)` is run with `twin` False and then True. No viewer may see any difference."""

    name: str
    script: Callable[[Stage, bool], None]
    viewers: Sequence[Viewer]
    seats: int = 2
    options: Mapping[str, Any] = {}
    dice: Mapping[str, Sequence[int]] = {}
    """A purpose's first draws in both worlds, each counted from 0."""
    twin_dice: Mapping[str, Sequence[int]] = {}
    """The same for the twin alone."""
    rerolls: Sequence[str] = ()
    """Purposes that get another seed in the twin."""
    pace_ms: Millis = 1_000
    """Time that passes after each public move. A secret one takes none, so both worlds keep the same time."""
