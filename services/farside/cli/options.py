"""Flags that several commands share: a game's options, a clock, and `--json`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any, Protocol, TypeVar

import click
import msgspec

from farside.cli.terminal.text import Failure

json_flag = click.option("--json", "as_json", is_flag=True, help="Print the answer as JSON.")
preset_flag = click.option(
    "--preset", metavar="NAME", help="A named set of the game's options, which --option can change."
)
F = TypeVar("F", bound=Callable[..., Any])
Flag = Callable[[Any], Any]
_UNITS_S = {"": 1, "s": 1, "m": 60, "h": 3_600, "d": 86_400}


class Duration(click.ParamType[float]):
    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) ?([smhd]?)", str(value).strip().lower())
        if not found:
            self.fail(f"{str(value)[:40]!r} isn't a length of time, such as 90s, 45m, 2h or 3d.", param, ctx)
        return float(found[1]) * _UNITS_S[found[2]]


def together(*flags: Flag) -> Callable[[F], F]:
    """Several of click's decorators as one. The help lists them in this order."""
    return lambda command: reduce(lambda decorated, flag: flag(decorated), reversed(flags), command)


def _clock_flag(name: str, unit: str, meaning: str) -> Flag:
    return click.option(
        name, type=click.FloatRange(0, 1e9), default=0, metavar=unit, help=f"Clock: {meaning}."
    )


clock_flags = together(
    _clock_flag("--per-move", "SECONDS", "time for each decision"),
    _clock_flag("--days-per-move", "DAYS", "the same, in days"),
    _clock_flag("--bank", "SECONDS", "time for the whole match"),
    _clock_flag("--increment", "SECONDS", "banked after each move"),
)


class _Preset(Protocol):
    @property
    def options(self) -> Mapping[str, Any]: ...


def preset_options(name: str | None, presets: Mapping[str, _Preset]) -> dict[str, Any]:
    """The options that --preset stands for. Raises Failure."""
    if name is None:
        return {}
    if name not in presets:
        raise Failure(f"The game has no preset {name[:60]!r}. It has: {', '.join(presets)}.")
    return dict(presets[name].options)


def parse_options(pairs: Sequence[str], noun: str = "option") -> dict[str, Any]:
    """A value is JSON, or else a bare word. Raises Failure."""
    options: dict[str, Any] = {}
    for pair in pairs:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals):
            raise Failure(
                f"{'An' if noun == 'option' else 'A'} {noun} is written NAME=VALUE, not {pair[:60]!r}."
            )
        if name in options:
            raise Failure(f"The {noun} {name[:60]!r} is given twice.")
        options[name] = _read_value(noun, name, value)
    return options


def parse_variations(pairs: Sequence[str]) -> dict[str, list[Any]]:
    """Each is NAME=A,B,... with values as in `parse_options`. Raises Failure."""
    varied: dict[str, list[Any]] = {}
    for pair in pairs:
        name, _, text = (part.strip() for part in pair.partition("="))
        try:
            values = msgspec.json.decode(f"[{text}]")
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            values = [_read_value("option", name, part.strip()) for part in text.split(",")]
        if not name or len(values) < 2 or any(value in values[:at] for at, value in enumerate(values)):
            raise Failure(f"--vary takes NAME=A,B with two or more different values, not {pair[:60]!r}.")
        if name in varied:
            raise Failure(f"The option {name[:60]!r} is varied twice.")
        varied[name] = values
    return varied


def _read_value(noun: str, name: str, value: str) -> Any:
    try:
        return msgspec.json.decode(value)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        if value.startswith(("{", "[", '"')):
            raise Failure(f"The {noun} {name[:60]!r} can't be read: {error}.") from None
        return value
