"""What the supervisor tells its host. Everything else goes to the children's logs."""

import os
from contextlib import suppress

from farside.runtime.sanitize import one_line


class CannotServe(Exception):
    """The system can't come up. The message is one sentence that names the cause."""


def say(line: str) -> None:
    _write(2, line)


def say_ready(url: str) -> None:
    _write(1, f"ready {url}")


def say_in_white_on_black(lines: list[str]) -> None:
    """Whatever the terminal's own colours, as not every phone scans a QR code's negative."""
    on, off = ("\x1b[97;40m", "\x1b[0m") if os.isatty(2) else ("", "")
    with suppress(OSError):
        os.write(2, "".join(f"{on}{one_line(line)}{off}\n" for line in lines).encode())


def _write(descriptor: int, line: str) -> None:
    # Unbuffered, and a terminal that has gone must not take the matches with it.
    with suppress(OSError):
        os.write(descriptor, f"{one_line(line)}\n".encode())
