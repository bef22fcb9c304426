"""`farside service`: one service as one process. `serve` and docker-compose both start these."""

import dataclasses
import importlib
from collections.abc import Callable
from typing import Any

import click

from farside.runtime.process import CannotStart
from farside.runtime.settings import Settings

KINDS = ("gateway", "match", "rules", "league")


class _LastingRefusal(click.ClickException):
    exit_code = 78


def _settings_as_flags(command: Callable[..., None]) -> Callable[..., None]:
    for field in reversed(dataclasses.fields(Settings)):
        command = click.option(
            f"--{field.name.replace('_', '-')}",
            type=type(field.default),
            default=field.default,
            envvar=f"FARSIDE_{field.name.upper()}",
            show_envvar=True,
            help=field.metadata["help"],
        )(command)
    return command


@click.command()
@click.argument("kind", type=click.Choice(KINDS))
@_settings_as_flags
def service(kind: str, **values: Any) -> None:
    """Run one service in the foreground. On a single machine, use `serve`."""
    if values["log_level"].lower() not in ("debug", "info", "warning", "error"):
        raise click.BadParameter("it must be debug, info, warning or error.", param_hint="--log-level")
    try:
        importlib.import_module(f"farside.{kind}.main").run(Settings(**values))
    except CannotStart as cause:
        raise _LastingRefusal(str(cause)) from None
