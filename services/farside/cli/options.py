"""Reads `--option NAME=VALUE`, for every command that sets up a match."""

from collections.abc import Sequence
from typing import Any

import click
import msgspec


def parse_options(pairs: Sequence[str]) -> dict[str, Any]:
    """A value is JSON, or else a bare word. Raises click.ClickException."""
    options: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise click.ClickException(f"An option is written NAME=VALUE, not {pair[:60]!r}.")
        if name in options:
            raise click.ClickException(f"The option {name[:60]!r} is given twice.")
        options[name] = _read_value(name, value)
    return options


def _read_value(name: str, value: str) -> Any:
    try:
        return msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        if value.startswith(("{", "[", '"')):
            raise click.ClickException(f"The option {name[:60]!r} can't be read: {error}.") from None
        return value
