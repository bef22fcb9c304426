"""A fixed set of actions for any game. A move is picked in parts: its kind, and then each field's value."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

import msgspec

from farside.games.kit import Offer
from farside.games.kit.data import kind_of
from farside.games.kit.offers import CHOICES, move_type
from farside.games.referee import Rulebook

PASS, MORE = "pass", "more"
SPARES = 32
"""Actions for values that have none of their own. If more are on offer at once, MORE shows the next lot."""


class Actions:
    """Numbers the parts of a game's moves."""

    def __init__(self, rules: Rulebook, numbers: int) -> None:
        kinds = (f"kind {kind}" for kind in rules.move_kinds)
        fixed = map(json.dumps, (None, False, True, *_literals(msgspec.json.schema(rules.move_type))))
        named = list(dict.fromkeys([*map(str, range(numbers)), PASS, MORE, *kinds, "[", "]", *fixed]))
        self._of_part = {part: action for action, part in enumerate(named)}
        self.names = [*named, *(f"spare {spare}" for spare in range(SPARES))]

    def numbered(self, parts: Sequence[str], page: int) -> dict[int, str]:
        known = self._of_part
        found = {known[part]: part for part in parts if part in known}
        others = sorted(part for part in parts if part not in known)
        if len(others) > SPARES:
            first = page % -(-len(others) // SPARES) * SPARES
            others, found[known[MORE]] = others[first : first + SPARES], MORE
        for part in others:
            # By its hash, so that a value mostly keeps its action from turn to turn.
            spares = (len(known) + (crc32(part.encode()) + step) % SPARES for step in range(SPARES))
            found[next(action for action in spares if action not in found)] = part
        return found


class _Path(NamedTuple):
    """One way to go on. `parts` are what is left of the latest value in `chosen`."""

    kind: Any
    chosen: dict[str, Any]
    parts: tuple[str, ...]
    fields: Sequence[tuple[str, Sequence[Any]]]


class Draft:
    """A move that is being picked. Parts that leave no choice are picked by themselves."""

    def __init__(self, actions: Actions, offers: Sequence[Any], *, may_pass: bool) -> None:
        self._actions, self._page = actions, 0
        self.picked: list[str] = []
        self.legal: dict[int, str] = {}
        self.is_whole = False
        self.move: Any = None
        """Once it is whole, None is a pass."""
        self._branch([*map(_path_of, offers), *[_Path(type(None), {}, (PASS,), ())] * may_pass])
        # Even a forced move takes one action, so its last part is left.
        while len(self._next) == 1 and not _is_end((paths := next(iter(self._next.values())))[0]):
            self.picked += self._next
            self._branch(paths)

    def take(self, action: int) -> None:
        if (part := self.legal[action]) == MORE:
            self._page += 1
            self.legal = self._actions.numbered(list(self._next), self._page)
            return
        while True:
            self.picked.append(part)
            if _is_end(path := self._next[part][0]):
                self.is_whole, self.move = True, path.kind(**path.chosen)
                return
            self._branch(self._next[part])
            if len(self._next) > 1:
                return
            (part,) = self._next

    def _branch(self, paths: Sequence[_Path]) -> None:
        self._next: dict[str, list[_Path]] = defaultdict(list)
        for path in paths:
            for kind, chosen, parts, fields in [path] if path.parts else _with_next_field(path):
                self._next[parts[0]].append(_Path(kind, chosen, parts[1:], fields))
        self.legal = self._actions.numbered(list(self._next), self._page)


def _path_of(offer: Any) -> _Path:
    kind = move_type(offer)
    values = offer.fields if isinstance(offer, Offer) else msgspec.structs.asdict(offer)
    fields = [
        (name, value.values() if isinstance(value := values[name], CHOICES) else (value,))
        for name in kind.__struct_fields__
    ]
    return _Path(kind, {}, (f"kind {kind_of(kind)}",), fields)


def _with_next_field(path: _Path) -> list[_Path]:
    (name, values), *rest = path.fields
    return [
        _Path(path.kind, path.chosen | {name: value}, tuple(_parts_of(msgspec.to_builtins(value))), rest)
        for value in values
    ]


def _is_end(path: _Path) -> bool:
    return not path.parts and not path.fields


def _parts_of(value: Any) -> Iterator[str]:
    if isinstance(value, list | tuple | dict):
        yield "["
        for each in value.items() if isinstance(value, dict) else value:
            yield from _parts_of(each)
        yield "]"
    else:
        yield str(value) if type(value) is int else json.dumps(value)


def _literals(schema: Any) -> Iterator[Any]:
    """The values that a move's fields are declared to take."""
    if isinstance(schema, list):
        for each in schema:
            yield from _literals(each)
    elif isinstance(schema, dict):
        yield from schema["enum"] if isinstance(schema.get("enum"), list) else ()
        yield from _literals([each for name, each in schema.items() if name != "kind"])
