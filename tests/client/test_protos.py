"""Holds the client to the protos. Each of its methods is run against answers that are made from them."""

import inspect
import re
from contextlib import aclosing, suppress
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest

import farside.client
from farside.client import AsyncClient, Client, Queue
from farside.runtime import proto_json
from farside.runtime.public_api import handlers_in, public_methods
from farside.v1.event_types_pb2 import Event

# These only put other methods together, or take the name of any call.
NO_CALL_OF_THEIR_OWN = {"receipt", "call", "stream", "close", "play_out", "wait_for_start", "attend_event"}
ARGUMENTS = {"order": "end_event", "settings": {}, "options": {}, "move": {}, "grant": True, "queue": Queue()}


def public(cls):
    return {name: each for name, each in inspect.getmembers(cls, inspect.isfunction) if name[0] != "_"}


def example(message, *, optionals):
    """A message as the API's JSON, with one item in each list. Optional scalars are null unless asked for."""

    def value(field):
        if field.message_type:
            return example(field.message_type, optionals=optionals)
        if field.has_presence and not optionals:
            return None
        if field.full_name == "farside.v1.EventChange.change":
            return [{"event": example(Event.DESCRIPTOR, optionals=optionals), "answers": []}]
        if proto_json.holds_json(field):
            return [{}] if field.full_name in ("farside.v1.Frame.events", "farside.v1.Frame.offers") else {}
        scalars = {field.CPPTYPE_STRING: "x", field.CPPTYPE_BOOL: True, field.CPPTYPE_DOUBLE: 0.5}
        return scalars.get(field.cpp_type, 1)

    def whole(field):
        if field.message_type and field.message_type.GetOptions().map_entry:
            return {"key": value(field.message_type.fields_by_name["value"])}
        return [value(field)] if field.is_repeated else value(field)

    return {field.name: whole(field) for field in message.fields}


class Enough(Exception):
    """A method has asked for a second page."""


class ExampleTransport:
    def __init__(self, optionals):
        self.optionals, self.called = optionals, set()

    async def call(self, method, fields, token):
        if method.name in self.called:
            raise Enough
        self.called.add(method.name)
        assert fields.keys() <= set(method.request_type.DESCRIPTOR.fields_by_name), method.name
        return example(method.response_type.DESCRIPTOR, optionals=self.optionals)

    async def stream(self, method, fields, token):
        yield await self.call(method, fields, token)


async def run_every_method(*, optionals=True):
    """Gives the names of the calls that were made."""
    client, called = AsyncClient(), set()
    for name in public(AsyncClient).keys() - NO_CALL_OF_THEIR_OWN:
        client._transport, method = ExampleTransport(optionals), getattr(client, name)
        needed = {
            each.name: ARGUMENTS.get(each.name, "1")
            for each in inspect.signature(method).parameters.values()
            if each.default is each.empty and each.kind is not each.VAR_KEYWORD
        }
        with suppress(Enough):
            if inspect.isasyncgenfunction(method):
                async with aclosing(method(**needed)) as items:
                    await anext(items)
            else:
                await method(**needed)
        called |= client._transport.called
    return called


def structs_in(value):
    if isinstance(value, msgspec.Struct):
        return {type(value)} | structs_in(list(msgspec.structs.astuple(value)))
    return set().union(*map(structs_in, value)) if isinstance(value, list) else set()


async def test_every_call_has_a_method():
    assert await run_every_method() == public_methods().keys()


def test_the_blocking_client_has_the_same_methods():
    assert public(Client).keys() == public(AsyncClient).keys()
    assert not any(map(inspect.iscoroutinefunction, public(Client).values()))
    assert not any(map(inspect.isasyncgenfunction, public(Client).values()))


def test_the_guide_lists_only_methods_that_exist():
    guide = (Path(__file__).parents[2] / "docs" / "client.md").read_text(encoding="utf-8")
    lists = re.findall(r"^\| For \| Methods \|\n(?:\|.*\n)+", guide, re.MULTILINE)

    assert lists
    assert set(re.findall(r"`(\w+)`", "".join(lists))) <= public(Client).keys()


@pytest.mark.parametrize("optionals", [True, False])
async def test_each_result_has_just_the_fields_of_its_message_and_is_exported(monkeypatch, optionals):
    convert, returned = msgspec.convert, set()

    def without_loss(plain, kind):
        result = convert(plain, kind)
        assert msgspec.to_builtins(result) == plain, f"{kind} differs from its message."
        returned.update(structs_in(result))
        return result

    monkeypatch.setattr(msgspec, "convert", without_loss)
    await run_every_method(optionals=optionals)

    exported = {getattr(farside.client, name) for name in farside.client.__all__}
    assert returned == {each for each in exported if isinstance(each, type(msgspec.Struct))}


def test_a_call_is_answered_by_the_one_method_that_is_named_after_it():
    part = SimpleNamespace(get_match="handler", describe="no call has this name")
    assert handlers_in(part) == {"GetMatch": "handler"}
    with pytest.raises(ValueError, match="only one can answer GetMatch"):
        handlers_in(part, part)
