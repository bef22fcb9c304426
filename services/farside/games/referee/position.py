"""All that is carried from one entry to the next. A snapshot is this, packed."""

from typing import Generic, TypeVar

from msgspec import Struct

from farside.games.kit import Millis, Result, Seat
from farside.games.referee.clock import Clock, SeatClock
from farside.outcomes import Outcome

S = TypeVar("S")


class Position(Struct, Generic[S], array_like=True, gc=False):
    seed: bytes
    rerolls: dict[str, bytes]
    clock: Clock
    cooperative: bool

    # Indexed by viewer: the seats, then the truth (EVERYTHING is -2) and the public view (PUBLIC is -1).
    views: list[S]
    frames: list[int]
    frame_times: list[Millis]

    # Indexed by seat.
    numbers: tuple[int, ...]
    clocks: tuple[SeatClock, ...]
    able: list[bool]
    """Whether the seat had anything on offer."""
    unseen_moves: list[int]
    """Its moves since its last public one."""

    prompts: dict[Seat, str]
    timers: dict[str, Millis]
    draws: dict[str, int]
    now: Millis = 0
    resigned: tuple[Seat, ...] = ()
    departures: tuple[str, ...] = ()
    """Why each of those left."""
    paused_at: Millis | None = None
    result: Result | None = None
    outcome: Outcome | None = None
    unready: tuple[Seat, ...] = ()
    """While there are any, nobody has an offer and the game's timers stand still."""
    sides: tuple[int, ...] = ()
    """Each seat's, in a game of partners."""
