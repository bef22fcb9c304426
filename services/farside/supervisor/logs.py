"""A child's output, in files of bounded size."""

import json
from contextlib import suppress
from pathlib import Path

LOG_BYTES_MAX = 8 * 1024 * 1024
OLD_LOGS_MAX = 2
_TAIL_BYTES_MAX = 8192
_LAST_LINE_CHARS_MAX = 500


class LogFile:
    """NAME.log, and before it NAME.log.1, NAME.log.2 and so on."""

    def __init__(self, path: Path, bytes_max: int = LOG_BYTES_MAX) -> None:
        self.path = path
        self._bytes_max = bytes_max
        self._tail = b""

    def write(self, output: bytes) -> None:
        self._tail = (self._tail + output)[-_TAIL_BYTES_MAX:]
        # A full disk costs log lines, not the supervisor.
        with suppress(OSError):
            if self.path.exists() and self.path.stat().st_size + len(output) > self._bytes_max:
                rest_of_line, newline, output = output.partition(b"\n")
                self._append(rest_of_line + newline)
                self._rotate()
            self._append(output)

    def take_last_line(self) -> str:
        """The last line since this was last asked. Of a structured line, only what a person would read."""
        lines, self._tail = self._tail.decode(errors="replace").strip().splitlines(), b""
        words = lines[-1].strip().removeprefix("Error: ") if lines else ""
        with suppress(ValueError, KeyError, TypeError):
            words = str(json.loads(words)["message"])
        return words[:_LAST_LINE_CHARS_MAX]

    def _append(self, output: bytes) -> None:
        with self.path.open("ab") as file:
            file.write(output)

    def _rotate(self) -> None:
        names = [self.path.name, *(f"{self.path.name}.{age + 1}" for age in range(OLD_LOGS_MAX))]
        for age in reversed(range(OLD_LOGS_MAX)):
            with suppress(FileNotFoundError):
                self.path.with_name(names[age]).replace(self.path.with_name(names[age + 1]))
