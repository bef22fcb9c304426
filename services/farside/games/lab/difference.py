"""Finds the first place where two JSON values differ."""

import json
import re
from typing import Any, NamedTuple

SHOWN_CHARS_MAX = 120

_NOTHING = object()


class Difference(NamedTuple):
    field: str
    one: str
    other: str
    event: str = ""
    """The kind of the frame's event that it lies in."""

    def in_words(self) -> str:
        where = f" in the event `{self.event}`" if self.event else ""
        return f"One world gives {self.one} and its twin {self.other}{where}"


def first_difference(one: Any, other: Any, path: str = "") -> Difference | None:
    if isinstance(one, dict) and isinstance(other, dict):
        keys = dict.fromkeys([*other, *one])
        parts = [(one.get(key, _NOTHING), other.get(key, _NOTHING), f"{path}.{key}") for key in keys]
    elif isinstance(one, list) and isinstance(other, list):
        indexes = range(min(len(one), len(other)) + (len(one) != len(other)))
        parts = [(_item(one, index), _item(other, index), f"{path}[{index}]") for index in indexes]
    elif one == other and isinstance(one, bool) == isinstance(other, bool):
        return None
    else:
        return Difference(path.removeprefix(".")[:SHOWN_CHARS_MAX], _shown(one), _shown(other))
    return next(filter(None, (first_difference(*part) for part in parts)), None)


def byte_difference(one: bytes, other: bytes) -> Difference | None:
    """For JSON texts. Equal values written in another order or form differ too."""
    if one == other:
        return None
    if found := first_difference(value := json.loads(one), json.loads(other)):
        within = re.match(r"events\[(\d+)]\.(?!kind$)", found.field)
        return found._replace(event=value["events"][int(within[1])].get("kind", "")) if within else found
    at = next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), 0)
    around = (text[max(0, at - 40) : at + 40].decode(errors="replace") for text in (one, other))
    return Difference(f"byte {at}", *around)


def _item(items: list[Any], index: int) -> Any:
    return items[index] if index < len(items) else _NOTHING


def _shown(value: Any) -> str:
    try:
        text = "nothing" if value is _NOTHING else json.dumps(value)
    except RecursionError:
        return "a deeply nested value"
    return text if len(text) <= SHOWN_CHARS_MAX else f"{text[:SHOWN_CHARS_MAX]}..."
