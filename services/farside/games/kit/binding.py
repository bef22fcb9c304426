"""Lets a game keep its rules as plain functions, which can still read the rules version."""

from collections.abc import Callable
from inspect import signature
from typing import Any, Concatenate, ParamSpec, TypeVar, overload

P = ParamSpec("P")
R = TypeVar("R")


@overload
def bind(rule: Callable[Concatenate[int, P], R]) -> "staticmethod[P, R]": ...
@overload
def bind(rule: Callable[P, R]) -> "staticmethod[P, R]": ...
def bind(rule: Callable[..., Any]) -> Any:
    """Makes a function a game's method. If its first parameter is `version`, it gets the match's."""
    if next(iter(signature(rule).parameters), None) != "version":
        return staticmethod(rule)
    return lambda game, *args, **kwargs: rule(game.version, *args, **kwargs)
