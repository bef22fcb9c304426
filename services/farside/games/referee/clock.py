"""Clock arithmetic. Times are milliseconds of play time since the match began."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from msgspec import Meta, Struct

from farside.games.kit import Data, Millis

YEAR_S = 365 * 86_400
EXTRA_MS_MAX = 300_000
"""The most that a prompt gains for holding many moves, so that a day a move doesn't become weeks."""
Seconds = Annotated[float, Meta(ge=0, le=YEAR_S)]


class SeatClock(Struct, frozen=True, array_like=True, gc=False):
    bank_ms: Millis
    due_ms: Millis | None = None
    """When the seat runs out, while its clock is running."""
    timeouts: int = 0
    """How many times in a row it has run out."""


class Clock(Data, frozen=True, omit_defaults=True):
    """Each decision gets an allowance, and then draws on the bank. All zero is no clock."""

    per_move_s: Seconds = 0
    days_per_move: Annotated[float, Meta(ge=0, le=365)] = 0
    bank_s: Seconds = 0
    increment_s: Seconds = 0
    timeouts_to_resign: Annotated[int, Meta(ge=1, le=1000)] = 3

    def __post_init__(self) -> None:
        if self.per_move_s and self.days_per_move:
            raise ValueError("give per_move_s or days_per_move, not both")
        if self.increment_s and not self.bank_s:
            raise ValueError("increment_s is added to a bank, so it needs bank_s")

    @property
    def is_set(self) -> bool:
        return bool(self.per_move_s or self.days_per_move or self.bank_s)

    @property
    def allowance_ms(self) -> Millis:
        return round((self.per_move_s + self.days_per_move * 86_400) * 1000)

    def initial(self, seats: int) -> tuple[SeatClock, ...]:
        return (SeatClock(round(self.bank_s * 1000)),) * seats if self.is_set else ()

    def started(self, seat: SeatClock, now: Millis, moves: int = 1) -> SeatClock:
        allowed_ms = self.allowance_ms + min(EXTRA_MS_MAX, self.allowance_ms * (moves - 1))
        return SeatClock(seat.bank_ms, now + allowed_ms + seat.bank_ms, seat.timeouts)

    def stopped(self, seat: SeatClock, now: Millis, timeouts: int) -> SeatClock:
        bank_ms = min(seat.bank_ms, self.left_ms(seat, now))
        return SeatClock(bank_ms + round(self.increment_s * 1000), None, timeouts)

    def left_ms(self, seat: SeatClock, now: Millis) -> Millis:
        return self.allowance_ms + seat.bank_ms if seat.due_ms is None else max(0, seat.due_ms - now)


def postponed(seat: SeatClock, ms: Millis, *, banked: Millis = 0) -> SeatClock:
    return SeatClock(seat.bank_ms + banked, None if seat.due_ms is None else seat.due_ms + ms, seat.timeouts)


def next_deadline(clocks: Iterable[SeatClock], timers: Mapping[str, Millis]) -> Millis | None:
    """When the first clock or timer runs out, in a match that isn't paused."""
    first = min(timers.values()) if timers else None
    for clock in clocks:
        if (due := clock.due_ms) is not None and (first is None or due < first):
            first = due
    return first
