"""One supervised process: what it is, and how it is started."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import IO, Protocol

from farside.supervisor.forking import Fork, can_fork

_PR_SET_PDEATHSIG, _PR_SET_NAME = 1, 15
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


class Tier(IntEnum):
    """Children start in this order and stop in the reverse, so each outlives all that need it."""

    STORE = 0
    BROKER = 1
    RULES = 2
    SERVICES = 3
    GATEWAY = 4
    CLIENTS = 5


class Schedule(Protocol):
    """For a child that does a job and exits. Both give the seconds until its next start."""

    def wait_s(self) -> float: ...

    def after_run(self, failure: str) -> float: ...


@dataclass(frozen=True)
class Child:
    name: str
    tier: Tier
    command: Sequence[str]
    environment: Mapping[str, str] = field(repr=False)
    folder: Path | None = None
    niceness: int = 0
    # Entered around each start. It gives the descriptors that the child inherits.
    guard: Callable[[], AbstractContextManager[Sequence[int]]] = lambda: nullcontext(())
    schedule: Schedule | None = None
    service: str = ""
    """The kind of service that the command runs, if a fork of the supervisor may stand in for it."""

    def start(self) -> subprocess.Popen[bytes] | Fork:
        if can_fork(self.name):
            return Fork(self.name, partial(self._prepare_fork, os.getpid()))
        return self.spawn()

    def spawn(self, output: IO[bytes] | int = subprocess.PIPE) -> subprocess.Popen[bytes]:
        """The caller has a Reaper watch it."""
        with self.guard() as inherited:
            # With a `preexec_fn` this would be a whole fork, which gRPC's threads in the caller can abort.
            process = subprocess.Popen(
                self.command,
                env=self.environment,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                pass_fds=inherited,
                # Ctrl-C reaches only the supervisor, which stops the children in order.
                process_group=0,
            )
        if self.niceness:
            with suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + self.niceness)
        return process

    def _prepare_fork(self, parent: int) -> None:
        if _prctl:
            _prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
            # A fork keeps the supervisor's command line, so only this tells it apart in `ps` and `top`.
            _prctl(_PR_SET_NAME, self.name.encode())
        if os.getppid() != parent:
            os._exit(1)
        if self.niceness:
            os.nice(self.niceness)
