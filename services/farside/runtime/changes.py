"""What has changed between two messages, as a change to their JSON. docs/api.md describes the format."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from google.protobuf.message import Message

from farside.runtime.proto_json import plain_field, to_plain

Change = dict[str, Any]

_ROW_KEYS = ("number", "entrant", "table", "team")
"""A row with one of these is recognised after it has moved."""


def between(old: Message, new: Message, keys: Sequence[str] = _ROW_KEYS) -> Change:
    """Empty if they are the same."""
    change: Change = {}
    # Most fields of most messages are unset in both.
    fields = _fields(new.DESCRIPTOR)
    for field in dict([*old.ListFields(), *new.ListFields()]):
        name, can_be_unset, nested = fields[field]
        before, after = getattr(old, name), getattr(new, name)
        if can_be_unset and old.HasField(name) != new.HasField(name):
            change[name] = _replacement(plain_field(new, field))
        elif before == after:
            continue
        elif not nested:
            change[name] = _replacement(plain_field(new, field))
        else:
            change[name] = (_of_rows if field.is_repeated else between)(before, after, keys)
    return change


@cache
def _fields(descriptor: Any) -> dict[Any, tuple[str, bool, bool]]:
    return {
        each: (each.name, each.has_presence, bool(inner and not inner.GetOptions().map_entry))
        for each in descriptor.fields
        for inner in [each.message_type]
    }


def applied(value: Any, change: Any) -> Any:
    """`value` is left as it is."""
    if not isinstance(change, dict):
        return change[0] if isinstance(change, list) else change
    if isinstance(value, dict):
        return value | {name: applied(value[name], each) for name, each in change.items()}
    runs = change.get("rows", [(0, len(value))])
    rows = [row for run in runs for row in (value[run[0] : run[0] + run[1]] if run else [None])]
    return [applied(row, change[str(at)]) if str(at) in change else row for at, row in enumerate(rows)]


def _replacement(plain: Any) -> Any:
    return [plain] if isinstance(plain, dict | list) else plain


def _of_rows(old: Sequence[Message], new: Sequence[Message], keys: Sequence[str]) -> Change:
    old, change, runs = list(old), Change(), list[Any]()
    old_keys = [_key(row, at, keys) for at, row in enumerate(old)]
    places = {key: at for at, key in enumerate(old_keys)}
    for at, row in enumerate(new):
        key = _key(row, at, keys)
        # Tables of different rounds have the same number.
        was = at if old_keys[at : at + 1] == [key] else places.get(key)
        if was is None:
            change[str(at)] = [to_plain(row)]
            runs.append(None)
            continue
        if row != old[was]:
            change[str(at)] = between(old[was], row, keys)
        if runs and runs[-1] and sum(runs[-1]) == was:
            runs[-1][1] += 1
        else:
            runs.append([was, 1])
    return change if runs == [[0, len(old)]] else {"rows": runs} | change


def _key(row: Message, at: int, keys: Sequence[str]) -> int | str:
    for name in keys:
        if name in row.DESCRIPTOR.fields_by_name:
            value = getattr(row, name)
            return _key(value, at, keys) if isinstance(value, Message) else value or -at
    return -at
