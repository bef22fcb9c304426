"""The settings as flags, for every command that takes some."""

import dataclasses
from collections.abc import Callable
from typing import Any

import click

from farside.cli.options import F, together
from farside.runtime.settings import Settings, flag_of, variable_of


def settings_flags(*names: str) -> Callable[[F], F]:
    """With no names, all of them."""
    fields = [field for field in dataclasses.fields(Settings) if not names or field.name in names]
    return together(
        *(setting(f.name, f.metadata["help"], type=type(f.default), default=f.default) for f in fields)
    )


def setting(name: str, meaning: str, **details: Any) -> Callable[[F], F]:
    """A flag that a FARSIDE_* variable can stand for."""
    return click.option(flag_of(name), envvar=variable_of(name), show_envvar=True, help=meaning, **details)
