"""A whole system, run as a real `farside serve`, for load runs and tests to use and to break."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, Self, TypeVar
from urllib.parse import urlsplit

from farside.runtime.probe import gateway_fault, is_ready
from farside.store.keys import SHARDS
from farside.supervisor.reaper import Reaper

WAIT_S_MAX = 60.0
START_S_MAX = 200.0
FARSIDE = (sys.executable, "-P", "-m", "farside")
_PROBES_IN_A_ROW = 50

T = TypeVar("T")


class SystemFailed(Exception):
    """`farside serve` exited when it should have been running."""


def wait_until(
    condition: Callable[[], T | None], what: str = "", timeout_s: float = WAIT_S_MAX, interval_s: float = 0.02
) -> T:
    """The condition's first true value."""
    deadline = time.monotonic() + timeout_s
    while not (value := condition()):
        if time.monotonic() >= deadline:
            raise TimeoutError(f"Waited {timeout_s:g} s for {what or condition}.")
        time.sleep(interval_s)
    return value


def is_running(pid: int) -> bool:
    """A zombie isn't: an orphan can stay one for ever in a container."""
    try:
        os.kill(pid, 0)
        if sys.platform == "linux":
            status = Path(f"/proc/{pid}/status").read_bytes()
            # The first thread can be a zombie while the others still hold the process's files.
            return b"\nState:\tZ" not in status or b"\nThreads:\t1\n" not in status
    except (ProcessLookupError, FileNotFoundError):
        return False
    return True


class System:
    """Starts on entering `with`, and stops on leaving. If its owner is killed, it goes too."""

    def __init__(
        self,
        data: Path,
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        *,
        port: int = 0,
        program: Sequence[str] = FARSIDE,
        cwd: Path | None = None,
    ) -> None:
        self.data = data
        self.args = list(args)
        self.env = dict(env or {})
        self.port = port
        self.url = ""
        self._grpc_port = 0
        self._program = program
        self._cwd = cwd
        self._process: subprocess.Popen[bytes] | None = None
        self._output: IO[bytes] | None = None
        self._last_output = ""
        self._reaper = Reaper()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> Self:
        """Returns once moves can be played. A later start uses the same folder and public ports."""
        self.launch()
        try:
            ready = wait_until(self._ready_line, "`farside serve` to be ready", START_S_MAX)
        except BaseException:
            self.stop()
            raise
        self.url, self.port = ready[1], int(ready[2])
        self._grpc_port = int(self.grpc.rpartition(":")[2])
        return self

    def launch(self) -> None:
        """Starts the supervisor, and waits for nothing."""
        if self._process and self._process.poll() is None:
            raise RuntimeError("This system is already running.")
        self._release()
        flags = ["--data", str(self.data), "--port", str(self.port), "--grpc-port", str(self._grpc_port)]
        # The caller's own FARSIDE_STORE_URL may name a real event's store.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("FARSIDE_")}
        self._output = TemporaryFile("a+b")  # noqa: SIM115
        self._process = subprocess.Popen(
            [*self._program, "serve", *flags, *self.args],
            env={**inherited, **self.env},
            cwd=self._cwd,
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            process_group=0,
        )
        self._reaper.watch([self._process.pid])

    def stop(self, number: int = signal.SIGTERM) -> int | None:
        """Signals the supervisor and gives its exit status, or None if it was never started."""
        if self._process is None:
            return None
        self._process.send_signal(number)
        self._process.send_signal(signal.SIGCONT)
        return self.wait()

    def wait(self) -> int:
        """The supervisor's exit status, once it has exited. It is killed if that takes too long."""
        assert self._process
        try:
            return self._process.wait(WAIT_S_MAX)
        finally:
            self._release()

    @property
    def pid(self) -> int:
        """The supervisor's."""
        assert self._process
        return self._process.pid

    @property
    def grpc(self) -> str:
        return str(self.addresses()["grpc"])

    def pids(self) -> dict[str, int]:
        """The children that are running now, by name."""
        pids: dict[str, int] = json.loads((self.data / "pids.json").read_bytes())
        return pids

    def addresses(self) -> dict[str, Any]:
        """http, grpc, match, store, broker, internal_token, and metrics by name. Most change on a start."""
        addresses: dict[str, Any] = json.loads((self.data / "addresses.json").read_bytes())
        return addresses

    def output(self) -> str:
        """All that the latest supervisor has shown its host."""
        if self._output:
            descriptor = self._output.fileno()
            self._last_output = os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")
        return self._last_output

    def log(self, name: str) -> str:
        return (self.data / "logs" / f"{name}.log").read_text(errors="replace")

    def metrics(self, name: str) -> dict[str, float]:
        """A service's samples, by name and labels as Prometheus writes them."""
        url = urlsplit(self.addresses()["metrics"][name])
        with closing(http.client.HTTPConnection(url.netloc, timeout=WAIT_S_MAX)) as connection:
            connection.request("GET", url.path)
            lines = connection.getresponse().read().decode().splitlines()
        samples = (line.rpartition(" ") for line in lines if not line.startswith("#"))
        return {sample: float(value) for sample, _, value in samples}

    def is_healthy(self) -> bool:
        return not gateway_fault(self.url, league=False)

    def wait_all_ready(self) -> None:
        """Moves can be played before the workers for slow bots, which give way to all else, have started."""
        for url in map(urlsplit, self.addresses()["metrics"].values()):
            wait_until(partial(is_ready, url.hostname or "", url.port or 0), "every service", START_S_MAX)

    def wait_settled(self) -> None:
        """With several match instances, shards still change hands just after the start."""
        names = [name for name in self.pids() if name.startswith("match")]

        def shared_out() -> bool:
            with suppress(OSError):
                owned = [self.metrics(name)["farside_shards_owned"] for name in names]
                return sum(owned) == SHARDS and max(owned) - min(owned) <= 1
            return False

        if len(names) > 1:
            wait_until(shared_out, "the shards to be shared out")
            # Each probe reaches any one gateway, and each gateway learns of the owners in its own time.
            last: deque[bool] = deque([False], maxlen=_PROBES_IN_A_ROW)

            def steady() -> bool:
                last.append(self.is_healthy())
                return all(last)

            wait_until(steady, "every gateway to be healthy")

    def send_signal(self, name: str, number: int) -> int:
        """Signals one child, such as with SIGSTOP to freeze it, and gives its pid."""
        pid = wait_until(lambda: self.pids().get(name), f"a child named {name}")
        os.kill(pid, number)
        return pid

    def kill(self, name: str, number: int = signal.SIGKILL) -> int:
        """Kills one child, and gives its replacement's pid. That has started, but may not be serving yet."""
        old = self.send_signal(name, number)
        return wait_until(lambda: new if (new := self.pids().get(name)) != old else None, f"a new {name}")

    def kill_all(self) -> None:
        """kill -9 of the supervisor and every child at once. `start` brings the system back."""
        children = self.pids().values()
        for pid in (self.pid, *children):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.wait()
        wait_until(lambda: not any(map(is_running, children)), "every child to die")

    def crash_and_restart(self) -> None:
        self.kill_all()
        self.start()

    def _ready_line(self) -> re.Match[str] | None:
        assert self._process
        if (status := self._process.poll()) is not None:
            raise SystemFailed(f"`farside serve` exited with status {status}:\n{self.output()}")
        return re.search(r"^ready (https?://\S+:(\d+))\n", self.output(), re.MULTILINE)

    def _release(self) -> None:
        if self._process and self._process.poll() is not None and self._output:
            self._reaper.watch([])
        self._reaper.close()
        if self._output:
            self.output()
            self._output.close()
            self._output = None
