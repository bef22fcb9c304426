"""What a receipt hashes of each frame."""

from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from farside.receipts.canonical import digest

_NESTED = (dict, list)


class Hashes(NamedTuple):
    """Four running hashes, as they can be checked in different places, and last for different times."""

    news: str = ""
    """The events and how play stands. The match file has these, so it takes no rules to check them."""
    times: str = ""
    views: str = ""
    words: str = ""
    """The log and the offers, which a later release may put differently."""

    def after(self, frame: Mapping[str, Any]) -> "Hashes":
        standing = (frame[name] for name in ("move_number", "waiting_for", "resigned", "paused"))
        return Hashes(
            digest([frame["events"], *standing, frame["result"] is not None], self.news),
            digest(frame["at_ms"], self.times),
            digest(frame["view"], self.views),
            digest([frame["log"], frame["offers"]], self.words),
        )


def add_fields(value: Any, fields: dict[str, Any]) -> bool:
    """Notes a view's fields in a tree of names, where a list's items count as one. Says if any is new."""
    grown = False
    if type(value) is list:
        for each in value:
            if type(each) in _NESTED and each:
                grown |= add_fields(each, fields)
    elif type(value) is dict:
        for name, each in value.items():
            if name not in fields:
                fields[name], grown = {}, True
            if type(each) in _NESTED and each:
                grown |= add_fields(each, fields[name])
    return grown


def paths_in(fields: Mapping[str, Any], path: str = "") -> list[str]:
    """Such as ".ships" and ".ships.planet"."""
    return [each for name in fields for each in (f"{path}.{name}", *paths_in(fields[name], f"{path}.{name}"))]


def with_only(paths: Container[str], value: Any, path: str = "") -> Any:
    """A view without the fields that it has gained since those paths were noted."""
    if type(value) is list:
        return [with_only(paths, each, path) if type(each) in _NESTED else each for each in value]
    if type(value) is not dict:
        return value
    named = ((name, f"{path}.{name}") for name in value)
    return {name: with_only(paths, value[name], inner) for name, inner in named if inner in paths}
