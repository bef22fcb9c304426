"""The folder through which `farside dev`, the workers and the gateway tell the designer what is going on."""

import logging
import os
from pathlib import Path
from typing import Any

import msgspec

TRACEBACK_CHARACTERS_MAX = 20_000


class DevSetup(msgspec.Struct, frozen=True):
    game: str
    players: int
    seed: str
    options: dict[str, Any]
    edition: int = 1
    """Rises each time the workers are given newer code."""


class DevFolder:
    def __init__(self, path: Path) -> None:
        self._work = path / "work.json"
        self._traceback = path / "traceback.txt"

    def work(self) -> DevSetup:
        return msgspec.json.decode(self._work.read_bytes(), type=DevSetup)

    def set_work(self, work: DevSetup) -> None:
        _replace(self._work, msgspec.json.encode(work))

    def traceback(self) -> str:
        """The latest since the code was last loaded."""
        return self._traceback.read_text(errors="replace") if self._traceback.exists() else ""

    def set_traceback(self, text: str) -> None:
        _replace(self._traceback, text[-TRACEBACK_CHARACTERS_MAX:].encode(errors="replace"))


def _replace(path: Path, content: bytes) -> None:
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(content)
    draft.replace(path)


class Tracebacks(logging.Handler):
    """Keeps errors whole. The ordinary logs leave their messages out, as those may quote a secret."""

    def __init__(self, folder: DevFolder) -> None:
        super().__init__(logging.ERROR)
        self._folder = folder

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info:
            self._folder.set_traceback(self.format(record))
