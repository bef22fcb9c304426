"""Protobuf messages as the API's JSON, and back.

Protobuf's own mapping won't do: it drops zero values, writes 64-bit numbers as strings, and would wrap a
game's JSON in a string.
"""

import math
from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

import msgspec
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from farside.runtime.refusals import Refusal
from farside.v1 import annotations_pb2

JSON_DEPTH_MAX = 32

M = TypeVar("M", bound=Message)
_FLOATS = (FieldDescriptor.CPPTYPE_DOUBLE, FieldDescriptor.CPPTYPE_FLOAT)


@cache
def holds_json(field: Any) -> bool:
    return bool(field.GetOptions().Extensions[annotations_pb2.json])


def parse_json(text: bytes | str, what: str = "The body") -> Any:
    try:
        value = msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Refusal("bad_request", f"{what} isn't valid JSON: {error}.") from None
    except RecursionError:
        raise _too_deep(what) from None
    level = [value]
    for _ in range(JSON_DEPTH_MAX + 1):
        nested = [
            each.values() if type(each) is dict else each for each in level if type(each) in (dict, list)
        ]
        if not nested:
            return value
        level = [inner for each in nested for inner in each]
    raise _too_deep(what)


def _too_deep(what: str) -> Refusal:
    return Refusal("too_large", f"{what} is nested more than {JSON_DEPTH_MAX} deep.")


def to_plain(message: Message) -> dict[str, Any]:
    """Every field is present. One that is unset, and can tell, is None."""
    return {name: read(message) for name, read in _readers(message.DESCRIPTOR).items()}


def plain_field(message: Message, field: Any) -> Any:
    return _readers(message.DESCRIPTOR)[field.name](message)


@cache
def _readers(descriptor: Any) -> dict[str, Callable[[Message], Any]]:
    return {field.name: _reader(field) for field in descriptor.fields}


def _reader(field: Any) -> Callable[[Message], Any]:
    name, inner = field.name, _map_value(field)
    get, convert = attrgetter(name), _converter(inner or field)
    if inner:
        return lambda message: {key: convert(each) for key, each in sorted(get(message).items())}
    if field.is_repeated:
        return lambda message: list(map(convert, get(message)))
    if field.has_presence:
        return lambda message: convert(get(message)) if message.HasField(name) else None
    return (lambda message: convert(get(message))) if holds_json(field) else get


def from_plain(message_type: type[M], plain: Any, where: str = "") -> M:
    """Raises a Refusal that names the first field that is unknown or of the wrong type. Null is unset."""
    if not isinstance(plain, Mapping):
        raise Refusal("bad_request", f"{where.rstrip('.') or 'The request'} must be a JSON object.")
    fields = message_type.DESCRIPTOR.fields_by_name
    values: dict[str, Any] = {}
    for name, value in plain.items():
        if name not in fields:
            known = ", ".join(fields) or "none"
            raise Refusal("bad_request", f"There is no field {where + name[:40]!r}. The fields are: {known}.")
        if value is not None:
            values[name] = _field_value(fields[name], value, where + name)
    return message_type(**values)


def from_text(message_type: type[Message], texts: Mapping[str, str]) -> dict[str, Any]:
    """Path parts and query parameters as plain values. What doesn't read is left for `from_plain` to name."""
    fields = message_type.DESCRIPTOR.fields_by_name
    plain: dict[str, Any] = dict(texts)
    for name, text in texts.items():
        if name in fields and fields[name].cpp_type != FieldDescriptor.CPPTYPE_STRING:
            kind = bool if fields[name].cpp_type == FieldDescriptor.CPPTYPE_BOOL else int | float
            try:
                plain[name] = msgspec.convert(text, kind, strict=False)
            except msgspec.ValidationError:
                continue
    return plain


def _map_value(field: Any) -> Any:
    entry = field.message_type
    return entry.fields_by_name["value"] if entry and entry.GetOptions().map_entry else None


def _converter(field: Any) -> Callable[[Any], Any]:
    if field.message_type:
        return to_plain
    if holds_json(field):
        return lambda value: msgspec.json.decode(value) if value else None
    return lambda value: value


def _field_value(field: Any, value: Any, name: str) -> Any:
    if inner := _map_value(field):
        _expect(isinstance(value, Mapping), name, "an object")
        return {key: _single_value(inner, each, f"{name}.{key[:40]}") for key, each in value.items()}
    if field.is_repeated:
        _expect(isinstance(value, list | tuple), name, "a list")
        return [_single_value(field, each, f"{name}[{index}]") for index, each in enumerate(value)]
    return _single_value(field, value, name)


def _single_value(field: Any, value: Any, name: str) -> Any:
    if field.message_type:
        return from_plain(field.message_type._concrete_class, value, name + ".")
    if holds_json(field):
        return msgspec.json.encode(value).decode()
    if field.cpp_type == FieldDescriptor.CPPTYPE_STRING:
        _expect(isinstance(value, str), name, "a string")
        _expect(value.isascii() or not any("\ud800" <= c <= "\udfff" for c in value), name, "valid Unicode")
    elif field.cpp_type == FieldDescriptor.CPPTYPE_BOOL:
        _expect(isinstance(value, bool), name, "true or false")
    elif field.cpp_type in _FLOATS:
        _expect(type(value) in (int, float) and abs(value) < 1e300 and math.isfinite(value), name, "a number")
    else:
        bits = 63 if field.cpp_type == FieldDescriptor.CPPTYPE_INT64 else 31
        _expect(
            type(value) is int and -(2**bits) <= value < 2**bits, name, f"a whole number of {bits + 1} bits"
        )
    return value


def _expect(holds: bool, name: str, what: str) -> None:
    if not holds:
        raise Refusal("bad_request", f"{name} must be {what}.")
