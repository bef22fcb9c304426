"""The table of public calls. It is read from the protos, so the three doors can't differ."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import msgspec
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message

from farside.gateway import metrics
from farside.gateway.identities import Identities
from farside.gateway.quotas import ClientQuota, Quotas, over_limit
from farside.runtime import proto_json, rpc
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.store.players import token_id_of
from farside.v1 import annotations_pb2

REQUEST_BYTES_MAX = 64 * 1024
CALLS_IN_HAND_MAX = 30_000


class Encoded(msgspec.Struct, gc=False):
    """A message that is already JSON. It is passed on as it is, and parsed at most once, for gRPC."""

    json: bytes
    message_type: type[Message]
    _message: Message | None = None

    @property
    def message(self) -> Message:
        if self._message is None:
            self._message = proto_json.from_plain(self.message_type, msgspec.json.decode(self.json))
        return self._message


Reply = Message | Encoded


def as_json(reply: Reply) -> bytes:
    return reply.json if isinstance(reply, Encoded) else msgspec.json.encode(proto_json.to_plain(reply))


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

    @property
    def item(self) -> Callable[[Reply], None]: ...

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
    http_bytes_max: int = REQUEST_BYTES_MAX


class Origin(NamedTuple):
    """What a door knows of a caller."""

    token: str
    client: ClientQuota | None
    """None for one that is free of the per-client limits."""


def bearer(header: str | None) -> str:
    if not header:
        return ""
    scheme, _, token = header.strip().partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        raise Refusal("unauthenticated", "Send the token as 'Authorization: Bearer TOKEN'.")
    return token.strip()


class _Held:
    """A stream that counts against its client while it is open, and ends when its token is revoked."""

    __slots__ = ("_cancel", "_client", "_identities", "_open", "_sink", "_token", "item")

    def __init__(self, identities: Identities, origin: Origin, sink: Sink) -> None:
        self._identities, self._token, self._client, self._sink = (
            identities,
            origin.token,
            origin.client,
            sink,
        )
        self._cancel: Cancel | None = None
        self._open = True
        self.item: Callable[[Reply], None] = sink.item
        if self._client:
            self._client.streams.hold()
        if self._token:
            identities.on_revoked(self._token, self._revoked)

    def begun(self, cancel: Cancel) -> None:
        self._cancel = cancel
        if not self._open:
            self.cancel()

    def end(self, refusal: Refusal | None) -> None:
        if self._open:
            self._close()
            self._sink.end(refusal)

    def cancel(self) -> None:
        self._close()
        cancel, self._cancel = self._cancel, None
        if cancel:
            cancel()

    def _revoked(self, refusal: Refusal) -> None:
        self.end(refusal)
        self.cancel()

    def _close(self) -> None:
        if self._open and self._client:
            self._client.streams.release()
        self._open, self.item = False, lambda _: None
        self._identities.off_revoked(self._token, self._revoked)


class Api:
    def __init__(self, identities: Identities, quotas: Quotas) -> None:
        self.identities = identities
        self.quotas = quotas
        self._in_hand = 0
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
            bytes_max = method.GetOptions().Extensions[annotations_pb2.http_bytes_max] or REQUEST_BYTES_MAX
            self.methods[name] = Method(
                name,
                request_type,
                method.server_streaming,
                *proto_json.route_of(method),
                handlers[name],
                bytes_max,
            )

    def arrive(self, peer: str, authorization: str | None, forwarded_for: Sequence[str] | None) -> Origin:
        """A door calls this for each request, before it spends anything on the body."""
        token, client = bearer(authorization), self.quotas.asking(peer, forwarded_for)
        if client:
            client.request(self.identities.tokens.get(token))
        return Origin(token, client)

    async def call(self, method: Method, origin: Origin, request: Message, *sink: Sink) -> Any:
        metrics.CALLS.labels(method.name).inc()
        if self._in_hand >= CALLS_IN_HAND_MAX:
            raise over_limit("overload", "The server is too busy. Send it again.", "unavailable")
        self._in_hand += 1
        try:
            async with asyncio.timeout(rpc.CALL_SECONDS_MAX):
                return await self._carry_out(method, origin, request, *sink)
        finally:
            self._in_hand -= 1

    async def _carry_out(self, method: Method, origin: Origin, request: Message, *sink: Sink) -> Any:
        token, client = origin
        if client:
            client.make(method.name, request)
        address = client.address if client else ""
        caller = Caller(await self.identities.identify(token), address, token and token_id_of(token))
        if not (sink and (token or client)):
            return await method.handler(caller, request, *sink)
        stream = _Held(self.identities, origin, *sink)
        try:
            stream.begun(await method.handler(caller, request, stream))
        except BaseException:
            stream.cancel()
            raise
        return stream.cancel
