"""Ends a process's children when it dies without the chance to, on any Unix.

This file is also the reaper's program. Each line on its input lists the process groups now running. The
input ends when the owner does, however that happens, and the groups on the last line are then killed.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress


class Reaper:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def watch(self, groups: Iterable[int]) -> None:
        """Replaces the list."""
        if self._process is None or self._process.poll() is not None:
            self.close()
            command = [sys.executable, "-I", "-S", __file__]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, bufsize=0, process_group=0
            )
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(" ".join(map(str, groups)).encode() + b"\n")

    def close(self) -> None:
        """Kills whatever is still listed."""
        if self._process:
            self._process.communicate()
            self._process = None


def signal_group(group: int, number: int) -> None:
    # macOS refuses to signal a group that holds only zombies.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _reap() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    groups: list[str] = []
    for line in sys.stdin:
        groups = line.split()
    for group in groups:
        signal_group(int(group), signal.SIGKILL)


if __name__ == "__main__":
    _reap()
