"""What the supervisor tells its host. Everything else goes to the children's logs."""

import os
from contextlib import suppress


class CannotServe(Exception):
    """The system can't come up. The message is one sentence that names the cause."""


def say(line: str) -> None:
    _write(2, line)


def say_ready(url: str) -> None:
    _write(1, f"ready {url}")


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _write(descriptor: int, line: str) -> None:
    # Unbuffered, and a terminal that has gone must not take the matches with it.
    with suppress(OSError):
        os.write(descriptor, f"{printable(line)}\n".encode())
