"""The table of public calls. It is read from the protos, so the three doors can't differ."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import msgspec
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message

from farside.gateway import metrics
from farside.gateway.people import Caller, People
from farside.runtime import rpc, wire
from farside.runtime.refusals import Refusal

REQUEST_BYTES_MAX = 64 * 1024


class Encoded:
    """A message that is already JSON. It is passed on as it is, and parsed at most once, for gRPC."""

    def __init__(self, json: bytes, message_type: type[Message]) -> None:
        self.json = json
        self._type = message_type

    @cached_property
    def message(self) -> Message:
        return wire.from_plain(self._type, msgspec.json.decode(self.json))


Reply = Message | Encoded


def as_json(reply: Reply) -> bytes:
    return reply.json if isinstance(reply, Encoded) else msgspec.json.encode(wire.to_plain(reply))


def as_message(reply: Reply) -> Message:
    return reply.message if isinstance(reply, Encoded) else reply


def refusal_json(refusal: Refusal) -> bytes:
    return msgspec.json.encode({"code": refusal.code, "message": refusal.message})


def counted(error: Exception) -> Refusal:
    refusal = rpc.as_refusal(error)
    metrics.REFUSALS.labels(refusal.code).inc()
    return refusal


class Sink(Protocol):
    """Where a stream's items are pushed. Neither method may block."""

    def item(self, reply: Reply) -> None: ...

    def end(self, refusal: Refusal | None) -> None: ...


Cancel = Callable[[], object]
Handler = Callable[..., Awaitable[Any]]
"""`(caller, request)` gives a Reply. For a stream, `(caller, request, sink)` gives a Cancel."""


class Method(NamedTuple):
    name: str
    request_type: type[Message]
    streams: bool
    verb: str
    path: str
    handler: Handler


class Origin(NamedTuple):
    """What a door knows of a caller."""

    token: str
    address: str


def bearer(header: str | None) -> str:
    if not header:
        return ""
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Refusal("unauthenticated", "Send the token as 'Authorization: Bearer TOKEN'.")
    return token.strip()


class Api:
    def __init__(self, people: People) -> None:
        self.people = people
        self.services: list[ServiceDescriptor] = []
        self.methods: dict[str, Method] = {}

    def add(self, service: ServiceDescriptor, handlers: Mapping[str, Handler]) -> None:
        self.services.append(service)
        method: Any
        for method in service.methods:
            name, request_type = method.name, method.input_type._concrete_class
            if name in self.methods:
                raise ValueError(
                    f"Two services have a call named {name}, and a socket couldn't tell them apart."
                )
            self.methods[name] = Method(
                name, request_type, method.server_streaming, *wire.route_of(method), handlers[name]
            )

    async def call(self, method: Method, origin: Origin, request: Message, *sink: Sink) -> Any:
        metrics.CALLS.labels(method.name).inc()
        async with asyncio.timeout(rpc.CALL_SECONDS_MAX):
            caller = Caller(await self.people.identify(origin.token), origin.address)
            return await method.handler(caller, request, *sink)
