"""Ends a rule that loops. Celery's solo pool ignores time limits, so the worker keeps its own."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

TICK_S = 0.025
BLOCKED_TICKS_MAX = 800
"""For a rule that sleeps or waits, and so uses no CPU. Ticks, unlike seconds, stop while we are frozen."""
GRACE_S = 5.0


class Overrun(BaseException):
    """Not an Exception, so that a rule's own `except Exception` can't swallow it."""


class Watchdog:
    """Limits are CPU time, so a busy machine fails no rule. It needs the main thread."""

    def __init__(self) -> None:
        self.limit_s: float | None = None
        self._ticks = 0
        self._ticks_max = BLOCKED_TICKS_MAX
        self._began = 0.0
        signal.signal(signal.SIGALRM, self._tick)

    @contextmanager
    def watching(self) -> Iterator[None]:
        signal.setitimer(signal.ITIMER_REAL, TICK_S, TICK_S)
        # Python can't interrupt a loop inside C. This timer has no handler, so it ends the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, 2 * GRACE_S)
        try:
            yield
        finally:
            self.limit_s = None
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def allow(self, limit_s: float, ticks_max: int = BLOCKED_TICKS_MAX) -> None:
        """Begin a job. This makes no system call: most jobs are over before the first tick."""
        self._ticks, self._ticks_max = 0, ticks_max
        self.limit_s = limit_s

    def _tick(self, _number: int, _frame: FrameType | None) -> None:
        if self.limit_s is None:
            return
        self._ticks += 1
        if self._ticks == 1:
            self._began = time.process_time()
            signal.setitimer(signal.ITIMER_VIRTUAL, self.limit_s + GRACE_S)
        elif time.process_time() - self._began > self.limit_s or self._ticks > self._ticks_max:
            self.limit_s = None
            raise Overrun
