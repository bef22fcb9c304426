"""The only way out to the terminal. Text from a server, a game or a player is shown, and never obeyed."""

import json
import os
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click
import msgspec

from farside.runtime.sanitize import one_line


class Failure(click.ClickException):
    """Ends a command with one line on stderr."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


@contextmanager
def failing_on(*kinds: type[Exception]) -> Iterator[None]:
    """For errors whose messages are written for the user. It also serves as a decorator."""
    try:
        yield
    except kinds as error:
        raise Failure(str(error)) from None


def say(text: str = "", *, bold: bool = False) -> None:
    _write(sys.stdout, text, bold)


def say_item(text: str) -> None:
    """An item of a list. On a screen it breaks between words; in a pipe it stays one line."""
    columns = os.get_terminal_size(sys.stdout.fileno()).columns if sys.stdout.isatty() else 0
    item = f"* {one_line(text)}"
    say(textwrap.fill(item, columns, subsequent_indent="  ", break_on_hyphens=False) if columns > 2 else item)


def warn(text: str) -> None:
    _write(sys.stderr, text, False)


def say_json(value: Any) -> None:
    say(json.dumps(msgspec.to_builtins(value)))


def say_file(content: str) -> None:
    """An export: fit for a screen there, and else exactly as it is."""
    if sys.stdout.isatty():
        say(content.lstrip("\ufeff").replace("\r\n", "\n").rstrip())
    else:
        sys.stdout.buffer.write(content.encode() + b"\n" * (not content.endswith("\n")))


def duration(ms: float) -> str:
    seconds = max(0, round(ms / 1000))
    minutes, hours, days = seconds // 60 % 60, seconds // 3600 % 24, seconds // 86_400
    if days:
        return f"{days}d {hours}h"
    return f"{hours}:{minutes:02}:{seconds % 60:02}" if hours else f"{minutes}:{seconds % 60:02}"


def in_words(name: str) -> str:
    return name.replace("_", " ")


def _write(stream: TextIO, text: str, bold: bool) -> None:
    text = "\n".join(map(one_line, text.split("\n")))
    encoding = stream.encoding or "utf-8"
    text = text.encode(encoding, "replace").decode(encoding)
    stream.write((click.style(text, bold=True) if bold and stream.isatty() else text) + "\n")
    stream.flush()
