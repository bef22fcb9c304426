"""Flags that several commands share: a game's options, a clock, and `--json`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import click
import msgspec

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
preset_flag = click.option(
    "--preset", metavar="NAME", help="A named set of the game's options, which --option can change."
)
_CLOCK_FLAGS = (
    ("--per-move", "SECONDS", "time for each decision"),
    ("--days-per-move", "DAYS", "the same, in days"),
    ("--bank", "SECONDS", "time for the whole match"),
    ("--increment", "SECONDS", "banked after each move"),
)


def clock_flags(command: Callable[..., None]) -> Callable[..., None]:
    for flag, unit, meaning in reversed(_CLOCK_FLAGS):
        command = click.option(
            flag, type=click.FloatRange(0, 1e9), default=0, metavar=unit, help=f"Clock: {meaning}."
        )(command)
    return command


class _Preset(Protocol):
    @property
    def options(self) -> Mapping[str, Any]: ...


def preset_options(name: str | None, presets: Mapping[str, _Preset]) -> dict[str, Any]:
    """The options that --preset stands for. Raises click.ClickException."""
    if name is None:
        return {}
    if name not in presets:
        raise click.ClickException(f"The game has no preset {name[:60]!r}. It has: {', '.join(presets)}.")
    return dict(presets[name].options)


def parse_options(pairs: Sequence[str], noun: str = "option") -> dict[str, Any]:
    """A value is JSON, or else a bare word. Raises click.ClickException."""
    options: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise click.ClickException(
                f"{'An' if noun == 'option' else 'A'} {noun} is written NAME=VALUE, not {pair[:60]!r}."
            )
        if name in options:
            raise click.ClickException(f"The {noun} {name[:60]!r} is given twice.")
        options[name] = _read_value(noun, name, value)
    return options


def _read_value(noun: str, name: str, value: str) -> Any:
    try:
        return msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        if value.startswith(("{", "[", '"')):
            raise click.ClickException(f"The {noun} {name[:60]!r} can't be read: {error}.") from None
        return value
