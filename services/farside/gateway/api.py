"""Carries out a public call as its proto declares it, whichever transport it came by."""

import asyncio
import gzip
import hashlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import msgspec
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message

from farside.gateway import metrics
from farside.gateway.identities import Identities
from farside.gateway.quotas import ClientQuota, Quotas, over_limit
from farside.runtime import proto_json, rest, rpc
from farside.runtime.callers import Caller
from farside.runtime.public_api import Method, public_methods
from farside.runtime.refusals import Refusal
from farside.store.players import token_id_of

REQUEST_BYTES_MAX = 64 * 1024
CALLS_IN_FLIGHT_MAX = 30_000
LARGE_BYTES_MIN = 8 * 1024
LARGE_KEPT_MAX, LARGE_KEPT_BYTES_MAX = 64, 4 * 2**20

_large_json: dict[tuple[type[Message], bytes], bytes] = {}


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


class Compressed(msgspec.Struct, frozen=True, gc=False):
    """An answer as it is kept and as HTTP sends it, so that it is compressed once for all who ask."""

    gzipped: bytes
    tag: str
    message_type: type[Message]
    public: bool = False
    """Anyone may have it, now and for ever."""

    @classmethod
    def of(cls, json: bytes, message_type: type[Message]) -> "Compressed":
        tag = hashlib.blake2b(json, digest_size=12).hexdigest()
        return cls(gzip.compress(json, compresslevel=6, mtime=0), tag, message_type)

    @property
    def json(self) -> bytes:
        return gzip.decompress(self.gzipped)

    @property
    def message(self) -> Message:
        return Encoded(self.json, self.message_type).message


Reply = Message | Encoded | Compressed


def as_json(reply: Reply) -> bytes:
    if not isinstance(reply, Message):
        return reply.json
    if len(body := reply.SerializeToString()) < LARGE_BYTES_MIN:
        return msgspec.json.encode(proto_json.to_plain(reply))
    # A large answer is often a crowd's. It is known by its content, so nobody can get another's.
    key = type(reply), hashlib.sha256(body).digest()
    if (json := _large_json.get(key)) is None:
        json = msgspec.json.encode(proto_json.to_plain(reply))
        if len(_large_json) >= LARGE_KEPT_MAX or sum(map(len, _large_json.values())) > LARGE_KEPT_BYTES_MAX:
            _large_json.clear()
        _large_json[key] = json
    return json


def as_message(reply: Reply) -> Message:
    return reply if isinstance(reply, Message) else reply.message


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


class Origin(NamedTuple):
    """What a transport knows of a caller."""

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


class _OpenStream:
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
        self._in_flight = 0
        self.services: list[ServiceDescriptor] = []
        self.methods: dict[str, Method] = {}
        self._handlers: dict[str, Handler] = {}

    def add(self, service: ServiceDescriptor, handlers: Mapping[str, Handler]) -> None:
        self.services.append(service)
        for name in service.methods_by_name:
            self.methods[name], self._handlers[name] = public_methods()[name], handlers[name]

    def arrive(self, peer: str, authorization: str | None, forwarded_for: Sequence[str] | None) -> Origin:
        """A transport calls this for each request, before it spends anything on the body."""
        token, client = bearer(authorization), self.quotas.asking(peer, forwarded_for)
        if client:
            client.request(self.identities.tokens.get(token))
        return Origin(token, client)

    async def call(self, method: Method, origin: Origin, request: Message, *sink: Sink) -> Any:
        metrics.CALLS.labels(method.name).inc()
        rest.stir()
        if self._in_flight >= CALLS_IN_FLIGHT_MAX:
            raise over_limit("overload", "The server is too busy. Send it again.", "unavailable")
        self._in_flight += 1
        try:
            async with asyncio.timeout(rpc.CALL_SECONDS_MAX):
                return await self._carry_out(method, origin, request, *sink)
        finally:
            self._in_flight -= 1

    async def _carry_out(self, method: Method, origin: Origin, request: Message, *sink: Sink) -> Any:
        token, client = origin
        if client:
            client.charge(method, request)
        address = client.address if client else ""
        caller = Caller(await self.identities.identify(token), address, token and token_id_of(token))
        if method.access != "anyone":
            caller.signed_in()
        if method.access == "admin":
            await self.identities.require_admin(caller.player_id)
        handler = self._handlers[method.name]
        if not (sink and (token or client)):
            return await handler(caller, request, *sink)
        stream = _OpenStream(self.identities, origin, *sink)
        try:
            stream.begun(await handler(caller, request, stream))
        except BaseException:
            stream.cancel()
            raise
        return stream.cancel
