"""Writes the Python client's types: one for each message that a public call answers with."""

from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from farside.runtime.proto_json import holds_json
from farside.runtime.public_api import public_methods
from farside.v1.annotations_pb2 import client_type

_SCALARS = {
    FieldDescriptor.CPPTYPE_BOOL: ("bool", "False"),
    FieldDescriptor.CPPTYPE_DOUBLE: ("float", "0"),
    FieldDescriptor.CPPTYPE_STRING: ("str", '""'),
}
_AWAITED = '''
    @property
    def awaited(self) -> bool:
        """Whether the match waits for this seat. One that isn't awaited can still have offers."""
        return self.seat in self.waiting_for
'''
_METHODS = {"Frame": _AWAITED}
_DEFAULTS = {"Standing.placed": "True"}
"""For a field that an older server leaves out, where zero would be wrong."""


def _name(message: Any) -> str:
    """Empty for an answer that the client's method takes apart."""
    if message.GetOptions().HasExtension(client_type):
        return str(message.GetOptions().Extensions[client_type])
    return "" if message.name.endswith("Response") else str(message.name)


def _reached(message: Any, seen: set[str]) -> Iterator[Any]:
    if message.name not in seen and _name(message) != "dict":
        seen.add(message.name)
        if _name(message) and not message.GetOptions().map_entry:
            yield message
        for field in message.fields:
            if field.message_type:
                yield from _reached(field.message_type, seen)


def _declared(field: Any) -> tuple[str, str]:
    """Its type and its default."""
    inner = field.message_type
    if inner and inner.GetOptions().map_entry:
        return f"dict[str, {_declared(inner.fields_by_name['value'])[0]}]", "{}"
    if holds_json(field):
        kind, default = "Any", "None"
    elif inner and _name(inner) == "dict":
        kind, default = "dict[str, Any]", "{}"
    elif inner:
        kind, default = _name(inner), f"field(default_factory=lambda: {_name(inner)}())"
    else:
        kind, default = _SCALARS.get(field.cpp_type, ("int", "0"))
    if field.is_repeated:
        return f"list[{kind}]", "[]"
    return (f"{kind} | None", "None") if field.containing_oneof and kind != "Any" else (kind, default)


def _class(message: Any) -> str:
    name, fields = _name(message), sorted(message.fields, key=lambda field: field.number)
    text = f'\n\nclass {name}(Struct, frozen=True):\n    """`{message.name}` in {message.file.name}."""\n\n'
    for field in fields:
        kind, default = _declared(field)
        text += f"    {field.name}: {kind} = {_DEFAULTS.get(f'{name}.{field.name}', default)}\n"
    if any(field.GetOptions().debug_redact for field in fields):
        shown = (
            f"{field.name}=..."
            if field.GetOptions().debug_redact
            else f"{field.name}={{self.{field.name}!r}}"
            for field in fields
        )
        text += f'\n    def __repr__(self) -> str:\n        return f"{name}({", ".join(shown)})"\n'
    return text + _METHODS.get(name, "")


def client_types() -> str:
    seen: set[str] = set()
    answers = [method.response_type.DESCRIPTOR for method in public_methods().values()]
    messages = sorted((each for answer in answers for each in _reached(answer, seen)), key=_name)
    names = "".join(f'    "{_name(message)}",\n' for message in messages)
    return f'''"""The protos say what each field means. Fields that a newer server adds are ignored."""

from __future__ import annotations

from typing import Any

from msgspec import Struct, field

__all__ = [
{names}]
{"".join(map(_class, messages))}'''
