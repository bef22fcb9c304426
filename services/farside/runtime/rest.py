"""A service rests while no match is running and nobody calls. Its chores then run seldom, and together."""

import asyncio
import time

BEAT_S = 2.0
"""Half a lease, so that a resting service keeps its own."""
AWAKE_S = 5.0
_EARLY_S = 0.005

_awake_until = 0.0
_sleepers: set[asyncio.Future[None]] = set()


def stir() -> None:
    """There is work. Resting chores run at once, and keep their usual pace for the next few seconds."""
    global _awake_until
    _awake_until = time.monotonic() + AWAKE_S
    while _sleepers:
        _wake(_sleepers.pop())


def is_resting() -> bool:
    return time.monotonic() >= _awake_until


def is_near() -> bool:
    """Whether the service rests, or soon will: the time to look for a reason not to."""
    return time.monotonic() >= _awake_until - BEAT_S


def until_beat(seconds: float) -> float:
    """The wait for the next multiple of `seconds`. Waking costs more than most tasks, so they share it."""
    # A timer may fire a moment early, and must not then get the same beat again.
    return seconds + _EARLY_S - (time.monotonic() + _EARLY_S) % seconds if seconds else 0


def wait_s(awake_s: float) -> float:
    """The timeout for a wait that its own work would end."""
    return until_beat(2 * BEAT_S) if is_resting() else awake_s


async def pause(seconds: float, resting_s: float = BEAT_S) -> None:
    """Until the next beat of `seconds`. At rest, until that of `resting_s` or a stir."""
    if not (0 < seconds < resting_s and is_resting()):
        await asyncio.sleep(until_beat(seconds))
        return
    loop = asyncio.get_running_loop()
    _sleepers.add(sleeper := loop.create_future())
    timer = loop.call_later(until_beat(resting_s), _wake, sleeper)
    try:
        await sleeper
    finally:
        timer.cancel()
        _sleepers.discard(sleeper)


def _wake(sleeper: asyncio.Future[None]) -> None:
    if not sleeper.done():
        sleeper.set_result(None)
