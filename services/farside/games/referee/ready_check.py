"""A real-time match may begin by waiting for some seats to say that they are ready.

The wait is kept as a timer of the referee's own, so it is stored, paused and run out as any other is. The
game's timers count from its end, and are brought forward if it ends early.
"""

from typing import Any

from farside.games.kit import Millis, Seat
from farside.games.referee.position import Position

READY_TIMER = "farside/ready"
READY_WAIT_MS = 60_000


def stop_waiting_for(position: Position[Any], seats: tuple[Seat, ...], now: Millis) -> None:
    position.unready = tuple(seat for seat in position.unready if seat not in seats)
    if not position.unready and READY_TIMER in position.timers:
        early = position.timers[READY_TIMER] - now
        position.timers = {name: due - early for name, due in position.timers.items() if name != READY_TIMER}
