"""A stream entry: one command and all that came of it. This is a stored format: only add to it."""

from functools import lru_cache
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from farside.games.kit import EVERYTHING, PUBLIC, Millis, Result, Seat, Told, Viewer
from farside.games.referee.clock import SeatClock
from farside.outcomes.facts import Departure, Outcome, Stoppage

M = TypeVar("M")
E = TypeVar("E")

CommandName = Literal[
    "start", "move", "timeout", "timer", "resign", "call_off", "pause", "unpause", "add_time", "ready"
]


def bit(viewer: Viewer) -> int:
    """A viewer's bit in `Entry.told`: 1 for everything, 2 for the public, then 4, 8… for the seats."""
    return 1 << (viewer + 2)


EVERYTHING_BIT, PUBLIC_BIT = bit(EVERYTHING), bit(PUBLIC)


@lru_cache(maxsize=4096)
def viewers_in(bits: int) -> tuple[Viewer, ...]:
    return tuple(viewer for viewer in range(EVERYTHING, bits.bit_length()) if bits & bit(viewer))


@lru_cache(maxsize=4096)
def bits_of(seats: tuple[Seat, ...]) -> int:
    return sum(set(map(bit, seats)))


@lru_cache(maxsize=4096)
def seats_in(bits: int) -> tuple[Seat, ...]:
    return viewers_in(bits & ~(EVERYTHING_BIT | PUBLIC_BIT))


class Entry(Struct, Generic[M, E], omit_defaults=True, forbid_unknown_fields=True, gc=False):
    at: Millis
    command: CommandName
    seat: Seat | None = None
    number: int | None = None
    move: M | None = None
    timer: str | None = None
    added_ms: Millis = 0
    cause: Departure | Stoppage | None = None
    """Why a seat was resigned by someone else, or why the match was called off."""

    defaults: tuple[tuple[Seat, M], ...] = ()
    """Moves that the kit made for seats that were out of time or had resigned."""
    events: tuple[Told[E], ...] = ()
    resigned: tuple[Seat, ...] = ()
    told: int = 0
    """The viewers who get a frame of this entry."""

    # How things stand afterwards, so that a rebuild has nothing to decide.
    numbers: tuple[int, ...] = ()
    waiting: tuple[Seat, ...] = ()
    clocks: tuple[SeatClock, ...] = ()
    timers: dict[str, Millis] | None = None
    unready: tuple[Seat, ...] = ()
    draws: dict[str, int] | None = None
    """Draw counts of the purposes that were rolled."""
    result: Result | None = None
    outcome: Outcome | None = None
    """Comes with the result, except in matches that ended before causes were kept."""


AnyEntry = Entry[Any, Any]
