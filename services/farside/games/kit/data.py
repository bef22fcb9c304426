"""The frozen structs that options, states, moves and events are made of."""

import re
from typing import TypeVar

from msgspec import Struct

Seat = int
Millis = int
T = TypeVar("T")


def _snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name.rpartition(".")[2]).lower()


# Frozen values can't form cycles, so the garbage collector need not track them.
class Data(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """Base of options, states and their parts. Use tuples and strings for collections, never sets."""


class Tagged(Struct, frozen=True, forbid_unknown_fields=True, gc=False, tag_field="kind", tag=_snake_case):
    """Base of moves and events. In JSON, `SurfaceScan(3)` is `{"kind": "surface_scan", "canister": 3}`."""


def kind_of(tagged: type[Tagged]) -> str:
    return str(tagged.__struct_config__.tag)


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """A copy of `items` with one of them replaced."""
    changed = list(items)
    changed[index] = item
    return tuple(changed)


def drop(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """A copy of `items` without the first that equals `item`, if there is any."""
    if item not in items:
        return items
    index = items.index(item)
    return items[:index] + items[index + 1 :]
