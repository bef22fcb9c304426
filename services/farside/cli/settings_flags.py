"""The settings as flags, for every command that takes some."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

import click

from farside.runtime.settings import Settings, flag_of, variable_of

F = TypeVar("F", bound=Callable[..., Any])


def settings_flags(*names: str) -> Callable[[F], F]:
    """With no names, all of them."""

    def add(command: F) -> F:
        for field in reversed(dataclasses.fields(Settings)):
            if not names or field.name in names:
                command = click.option(
                    flag_of(field.name),
                    type=type(field.default),
                    default=field.default,
                    envvar=variable_of(field.name),
                    show_envvar=True,
                    help=field.metadata["help"],
                )(command)
        return command

    return add
