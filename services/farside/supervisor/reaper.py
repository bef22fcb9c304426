"""Ends a process's children when it dies without the chance to, on any Unix.

The reaper is a shell, which takes 4 MB less than Python. Each line on its input lists the process groups now
running. The input ends when the owner does, however that happens, and those on the last line are then killed.
"""

import os
import subprocess
from collections.abc import Iterable
from contextlib import suppress

_PROGRAM = """
trap '' INT TERM HUP
last=
while read -r line; do last=$line; done
for group in $last; do kill -s KILL -- "-$group" 2>/dev/null; done
"""


class Reaper:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def watch(self, groups: Iterable[int]) -> None:
        """Replaces the list."""
        if self._process is None or self._process.poll() is not None:
            self.close()
            command = ["/bin/sh", "-c", _PROGRAM]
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
