"""Keeps a set of children running: copies their output to logs, restarts the dead, and stops them in order.

All of it happens on one thread, inside `tend`.
"""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from types import FrameType
from typing import Self

from farside.runtime.celery_protocol import RESTED
from farside.supervisor.archive_news import ArchiveNews
from farside.supervisor.child import Child, Tier
from farside.supervisor.folder import DataFolder
from farside.supervisor.forking import Fork
from farside.supervisor.logs import LogFile
from farside.supervisor.reaper import Reaper, signal_group
from farside.supervisor.terminal import CannotServe, say

BACK_OFF_S = (0, 0.1, 0.25, 0.5, 1, 2, 5)
# A child that has lived this long was healthy, and its next restart is at once.
STEADY_S = 10
FAILED_STARTS_MAX = 3
STOP_S_MAX = 10
_READ_BYTES_MAX = 1024 * 1024


@dataclass
class _Supervised:
    child: Child
    log: LogFile
    process: subprocess.Popen[bytes] | Fork | None = None
    started_at: float = 0
    due_at: float = 0
    quick_deaths: int = 0
    failures: int = 0


class Processes(ExitStack):
    def __init__(self, folder: DataFolder) -> None:
        super().__init__()
        # Once the system has been ready, no child's failure is a reason to stop the others.
        self.has_been_ready = False
        self.stopping = False
        self._hurried = False
        self._folder = folder
        self._children: list[_Supervised] = []
        self._written_pids: dict[str, int] | None = None
        self._archive_news = ArchiveNews()
        self._reaper = Reaper()
        self._selector = selectors.DefaultSelector()

    def __enter__(self) -> Self:
        self.callback(self._selector.close)
        self.callback(self._reaper.close)
        self._listen_for_signals()
        self.callback(self._stop_all)
        return self

    def start(self, children: Iterable[Child]) -> None:
        for child in sorted(children, key=lambda each: each.tier):
            log = LogFile(self._folder.logs / f"{child.name}.log")
            due_at = time.monotonic() + child.schedule.wait_s() if child.schedule else 0
            self._children.append(_Supervised(child, log, due_at=due_at))
        self.tend(0)

    def restart(self, tier: Tier) -> None:
        """Kills a tier's children, and starts them again at once."""
        for supervised in self._children:
            if supervised.child.tier == tier and supervised.process:
                signal_group(supervised.process.pid, signal.SIGKILL)
                supervised.process.wait()
                self._copy_output(supervised, last=True)
                supervised.process, supervised.due_at = None, 0
        self.tend(0)

    def tend_until(self, done: Callable[[], bool], interval_s: float) -> None:
        """Returns early if told to stop."""
        while not self.stopping and not done():
            self.tend(interval_s)

    def tend(self, wait_s: float) -> None:
        """Waits for output, a signal or a restart to fall due, but at most this long, and sees to it."""
        if not self.stopping:
            waits = [
                supervised.due_at - time.monotonic()
                for supervised in self._children
                if supervised.process is None
            ]
            wait_s = min([wait_s, *waits])
        for key, _ in self._selector.select(max(wait_s, 0)):
            if key.data is None:
                os.read(key.fd, _READ_BYTES_MAX)
            else:
                self._copy_output(key.data)
        for supervised in self._children:
            if supervised.process and supervised.process.poll() is not None:
                self._bury(supervised, supervised.process)
            if supervised.process is None and not self.stopping and supervised.due_at <= time.monotonic():
                self._spawn(supervised)
        self._write_pids()

    def _pids(self) -> dict[str, int]:
        return {
            supervised.child.name: supervised.process.pid
            for supervised in self._children
            if supervised.process
        }

    def _write_pids(self) -> None:
        if (pids := self._pids()) != self._written_pids:
            # On a full disk, the next round tries again.
            with suppress(OSError):
                self._folder.write_pids(pids)
                self._written_pids = pids

    def _spawn(self, supervised: _Supervised) -> None:
        supervised.started_at = time.monotonic()
        try:
            supervised.process = supervised.child.start()
        except (CannotServe, OSError) as error:
            cause = (
                str(error)
                if isinstance(error, CannotServe)
                else f"Can't start {supervised.child.name}: {error}."
            )
            if not self.has_been_ready:
                raise CannotServe(cause) from None
            say(f"{cause} {self._schedule_restart(supervised)}")
            return
        assert supervised.process.stdout
        os.set_blocking(supervised.process.stdout.fileno(), False)
        self._selector.register(supervised.process.stdout, selectors.EVENT_READ, supervised)
        self._reaper.watch(self._pids().values())

    def _copy_output(self, supervised: _Supervised, last: bool = False) -> None:
        assert supervised.process
        pipe = supervised.process.stdout
        if pipe is None or pipe.closed:
            return
        with suppress(BlockingIOError):
            output = os.read(pipe.fileno(), _READ_BYTES_MAX)
            supervised.log.write(output)
            self._archive_news.read(supervised.child.name, output)
            last = last or not output
        if last:
            self._selector.unregister(pipe)
            pipe.close()
            self._archive_news.forget(supervised.child.name)

    def _bury(self, supervised: _Supervised, process: subprocess.Popen[bytes] | Fork) -> None:
        # Its own children, such as a Redis that is rewriting the AOF, go with it.
        signal_group(process.pid, signal.SIGKILL)
        self._copy_output(supervised, last=True)
        supervised.process = None
        self._reaper.watch(self._pids().values())
        words = supervised.log.take_last_line().rstrip(".")
        if self.stopping:
            return
        name, status = supervised.child.name, process.wait()
        if status < 0:
            death = f"{name} was killed by signal {-status}"
        else:
            death = f"{name} exited with status {status}" + (f": {words}" if status and words else "")
        if schedule := supervised.child.schedule:
            failure = (status > 0 and words) or death
            supervised.due_at = time.monotonic() + schedule.after_run(failure if status else "")
        elif status == RESTED and isinstance(process, Fork):
            supervised.due_at = supervised.quick_deaths = 0
        elif not self.has_been_ready:
            supervised.failures += 1
            if status == os.EX_CONFIG or supervised.failures >= FAILED_STARTS_MAX:
                raise CannotServe(f"Can't start, as {death} (see {supervised.log.path}).")
            self._schedule_restart(supervised)
        else:
            say(f"{death}. {self._schedule_restart(supervised)}")

    def _schedule_restart(self, supervised: _Supervised) -> str:
        now = time.monotonic()
        if now - supervised.started_at >= STEADY_S:
            supervised.quick_deaths = 0
        delay_s = BACK_OFF_S[min(supervised.quick_deaths, len(BACK_OFF_S) - 1)]
        supervised.quick_deaths += 1
        supervised.due_at = now + delay_s
        return f"Restarting it in {delay_s:g} s." if delay_s else "Restarting it."

    def _stop_all(self) -> None:
        self.stopping = True
        for tier in reversed(Tier):
            slots = [supervised for supervised in self._children if supervised.child.tier == tier]
            # A frozen child can't act on SIGTERM until it is woken.
            self._signal(slots, signal.SIGTERM, signal.SIGCONT)
            deadline = time.monotonic() + STOP_S_MAX
            while any(supervised.process for supervised in slots):
                if self._hurried or time.monotonic() >= deadline:
                    self._signal(slots, signal.SIGKILL)
                self.tend(0.1)

    def _signal(self, slots: Iterable[_Supervised], *numbers: int) -> None:
        for supervised in slots:
            for number in numbers:
                if supervised.process:
                    supervised.process.send_signal(number)

    def _listen_for_signals(self) -> None:
        wakeups, waker = os.pipe()
        self.callback(os.close, wakeups)
        self.callback(os.close, waker)
        os.set_blocking(waker, False)
        self._selector.register(wakeups, selectors.EVENT_READ)
        self.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(waker, warn_on_full_buffer=False))
        # Under nohup, the host wants us to outlive the terminal.
        outlives = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        terminals = [] if outlives else list(filter(os.isatty, (0, 1, 2)))
        self.callback(
            signal.signal, signal.SIGHUP, signal.signal(signal.SIGHUP, partial(self._on_hup, terminals))
        )
        for number in (signal.SIGCHLD, signal.SIGINT, signal.SIGTERM):
            self.callback(signal.signal, number, signal.signal(number, self._on_signal))

    def _on_hup(self, terminals: list[int], _number: int, _frame: FrameType | None) -> None:
        """It means "reload", unless it comes because our terminal has closed."""
        if not all(map(os.isatty, terminals)):
            self.stopping = True
        elif self.has_been_ready:
            self._signal((each for each in self._children if each.child.tier == Tier.GATEWAY), signal.SIGHUP)

    def _on_signal(self, number: int, _: FrameType | None) -> None:
        if number == signal.SIGINT and self.stopping:
            self._hurried = True
        if number != signal.SIGCHLD:
            self.stopping = True
