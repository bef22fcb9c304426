"""The settings as flags, for every command that takes some."""

import dataclasses
from collections.abc import Callable
from typing import Any

import click

from farside.cli.options import Duration, F, together
from farside.runtime.settings import Settings, flag_of, variable_of


class _Seconds(Duration):
    """Any bare number passes, as the settings' own check names each one's bounds."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        try:
            return float(value)
        except ValueError:
            return super().convert(value, param, ctx)


_TYPES = dict.fromkeys(("archive_after", "backup_every", "workers_rest_after"), _Seconds())


def settings_flags(*names: str) -> Callable[[F], F]:
    """With no names, all of them."""
    fields = [field for field in dataclasses.fields(Settings) if not names or field.name in names]
    return together(
        *(
            setting(f.name, f.metadata["help"], type=_TYPES.get(f.name, type(f.default)), default=f.default)
            for f in fields
        )
    )


def setting(name: str, meaning: str, **details: Any) -> Callable[[F], F]:
    """A flag that a FARSIDE_* variable can stand for."""
    return click.option(flag_of(name), envvar=variable_of(name), show_envvar=True, help=meaning, **details)
