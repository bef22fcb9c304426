"""Paths into a state, such as `hands[2]`, and patterns that stand for many, such as `hands[*]`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec import Struct

from farside.games.kit import put, replace

Path = tuple[Any, ...]
"""Field names, indexes and keys. In a pattern, also EVERY and SEAT."""
EVERY, SEAT = "[*]", "[seat]"
ABSENT: Any = object()


@cache
def parsed(text: str) -> Path:
    return tuple(int(step) if step.isdigit() else step for step in re.findall(r"\[\*\]|\[seat\]|\w+", text))


def written(path: Path) -> str:
    steps = (s if s in (EVERY, SEAT) else f".{s}" if isinstance(s, str) else f"[{s}]" for s in path)
    return "".join(steps).removeprefix(".")


def overlap(one: Path, other: Path) -> bool:
    """Whether one pattern lies within the other."""
    return all(a == b or a in (EVERY, SEAT) or b in (EVERY, SEAT) for a, b in zip(one, other, strict=False))


def matching(state: Any, pattern: Path) -> list[tuple[Path, Any]]:
    """Each path that fits the pattern, with its value. Raises AttributeError for an unknown field."""
    found: list[tuple[Path, Any]] = [((), state)]
    for step in pattern:
        found = [(path, value) for path, value in found if value is not None]
        if step in (EVERY, SEAT):
            found = [((*path, key), item) for path, value in found for key, item in _items(value)]
        else:
            found = [((*path, step), _child(value, step)) for path, value in found]
    return found


def value_at(state: Any, path: Path) -> Any:
    try:
        for step in path:
            state = _child(state, step)
    except (AttributeError, LookupError, TypeError):
        return ABSENT
    return state


def with_value(state: Any, path: Path, value: Any) -> Any:
    step = path[0]
    if len(path) > 1:
        value = with_value(_child(state, step), path[1:], value)
    if isinstance(state, str):
        return f"{state[:step]}{value}{state[step + 1 :]}"
    if isinstance(state, tuple):
        return put(state, step, value)
    return {**state, step: value} if isinstance(state, dict) else replace(state, **{step: value})


def hidden(truth: Any, view: Any, pattern: Path = (), path: Path = ()) -> Iterator[tuple[Path, Path, Any]]:
    """The smallest parts of the truth that a view lacks: each one's pattern, path and value."""
    if truth is view or truth == view:
        return
    if isinstance(truth, Struct) and (type(view) is type(truth) or (view is None and len(path) <= 2)):
        # A seat's own struct is looked into, so that each of its fields is a secret. A card is one whole.
        for name in truth.__struct_fields__:
            shown = ABSENT if view is None else getattr(view, name)
            yield from hidden(getattr(truth, name), shown, (*pattern, name), (*path, name))
    elif isinstance(truth, tuple | str | dict) and _is_by_item(truth, view, path):
        for key, item in _items(truth):
            yield from hidden(item, value_at(view, (key,)), (*pattern, EVERY), (*path, key))
    else:
        yield pattern, path, truth


def _is_by_item(truth: Any, view: Any, path: Path) -> bool:
    """A board or a row of cards is a secret for each place. A seat's hand is one secret."""
    if type(view) is not type(truth) or (isinstance(truth, str) and len(truth) <= 1):
        return False
    return len(view) == len(truth) or len(path) == 1


def _items(collection: Any) -> Any:
    return collection.items() if isinstance(collection, dict) else enumerate(collection)


def _child(value: Any, step: Any) -> Any:
    return getattr(value, step) if isinstance(value, Struct) else value[step]
