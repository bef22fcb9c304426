"""The API over a WebSocket: many calls and streams on one connection, told apart by the client's ids."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

import msgspec
from aiohttp import web
from msgspec import Meta, Raw

from farside.gateway import metrics
from farside.gateway.api import (
    Api,
    Cancel,
    Encoded,
    Handler,
    Origin,
    Reply,
    as_json,
    counted,
    refusal_json,
)
from farside.gateway.matches import Matches
from farside.gateway.transports.framing import GOING_AWAY, Framing
from farside.gateway.transports.http import is_from_own_page, origin_of
from farside.runtime import proto_json, rpc
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal

PATH = "/v1/socket"
OPEN_CALLS_MAX = 2_048


class _Request(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    id: Annotated[int, Meta(ge=0, le=2**53)]
    call: str
    body: Raw = Raw(b"{}")
    token: str | None = None


class _Play(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    match_id: str
    move_number: Annotated[int, Meta(ge=0, lt=2**31)]
    move: Raw


_read_request = msgspec.json.Decoder(_Request).decode
_read_play = msgspec.json.Decoder(_Play).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class _Stream:
    __slots__ = ("_head", "call_id", "cancel", "session")

    def __init__(self, session: "SocketSession", call_id: int) -> None:
        self.session = session
        self.call_id = call_id
        self.cancel: Cancel | None = None
        self._head = b'{"id":%d,"item":' % call_id

    def item(self, reply: Reply) -> None:
        json = reply.json if type(reply) is Encoded else as_json(reply)
        self.session.send(b"".join((self._head, json, b"}")))

    def end(self, refusal: Refusal | None) -> None:
        if self.session.streams.get(self.call_id) is self:
            del self.session.streams[self.call_id]
            if refusal:
                self.session.refuse(self.call_id, refusal)
            else:
                self.session.send(b'{"id":%d,"end":true}' % self.call_id)


class SocketSession:
    def __init__(self, api: Api, matches: Matches, origin: Origin, send: Callable[[bytes], None]) -> None:
        self._api = api
        self._matches = matches
        self._origin = origin
        self._client = origin.client
        self.send = send
        self.hold_off: Callable[[], None] = lambda: None
        self._calls = 0
        self.streams: dict[int, _Stream] = {}

    def refuse(self, call_id: int | None, error: Exception) -> None:
        self.send(b'{"id":%b,"error":%b}' % (msgspec.json.encode(call_id), refusal_json(counted(error))))

    def take(self, text: bytes) -> None:
        try:
            request = _read_request(text)
        except _UNREADABLE as error:
            expected = 'A message is JSON like {"id": 1, "call": "Play", "body": {}}'
            self.refuse(_id_in(text), Refusal("bad_request", f"{expected}: {str(error)[:200]}."))
            if self._client:
                self.hold_off()
            return
        try:
            if self._client and request.call != "Cancel":
                self._client.request(self._api.identities.tokens.get(request.token or self._origin.token))
            if request.call == "Play" and self._calls + len(self.streams) < OPEN_CALLS_MAX:
                self._play(request)
            elif request.call == "Cancel":
                self._cancel(request.id)
            elif request.call == "Ping":
                # A page can't see the protocol's own pings, and must know a dead socket from a quiet one.
                self.send(b'{"id":%d,"ok":{}}' % request.id)
            elif self._calls + len(self.streams) >= OPEN_CALLS_MAX:
                raise Refusal("too_many", f"A socket may have at most {OPEN_CALLS_MAX} calls open.")
            else:
                self._begin(request)
        except Refusal as refusal:
            self.refuse(request.id, refusal)
            if refusal.code == "slow_down":
                self.hold_off()

    def _play(self, request: _Request) -> None:
        try:
            play = _read_play(request.body)
        except _UNREADABLE:
            self._begin(request)
            return
        token, done = request.token or self._origin.token, partial(self._played, request.id)
        if self._matches.play_at_once(token, play.match_id, play.move_number, bytes(play.move), done):
            self._calls += 1
        else:
            self._begin(request)

    def _played(self, call_id: int, refusal: Refusal | None) -> None:
        self._calls -= 1
        if refusal is None:
            self.send(b'{"id":%d,"ok":{}}' % call_id)
        else:
            self.refuse(call_id, refusal)

    def _begin(self, request: _Request) -> None:
        method = self._api.methods.get(request.call)
        if method is None:
            raise Refusal("not_found", f"There is no call {request.call[:40]!r}.")
        if request.id in self.streams:
            raise Refusal("bad_request", f"The id {request.id} belongs to an open stream.")
        message = proto_json.from_plain(method.request_type, proto_json.parse_json(bytes(request.body)))
        origin = self._origin._replace(token=request.token) if request.token else self._origin
        call = partial(self._api.call, method, origin, message)
        if method.streams:
            stream = self.streams[request.id] = _Stream(self, request.id)
            stream.cancel = spawn(self._open(stream, call)).cancel
        else:
            self._calls += 1
            spawn(self._answer(request.id, call))

    async def _answer(self, call_id: int, call: Handler) -> None:
        try:
            self.send(b'{"id":%d,"ok":%b}' % (call_id, as_json(await call())))
        except Exception as error:
            self.refuse(call_id, error)
        finally:
            self._calls -= 1

    async def _open(self, stream: _Stream, call: Handler) -> None:
        try:
            stream.cancel = await call(stream)
        except Exception as error:
            stream.end(rpc.as_refusal(error))

    def _cancel(self, call_id: int) -> None:
        if (stream := self.streams.pop(call_id, None)) and stream.cancel:
            stream.cancel()

    def close(self) -> None:
        for call_id in list(self.streams):
            self._cancel(call_id)


def _id_in(text: bytes) -> int | None:
    try:
        call_id = msgspec.json.decode(text)["id"]
    except (*_UNREADABLE, LookupError, TypeError):
        return None
    return call_id if type(call_id) is int else None


def check_origin(request: web.Request, *, proxied: bool = False) -> None:
    if request.headers.get("Origin") and not is_from_own_page(request, proxied=proxied):
        raise Refusal(
            "forbidden", "Pages of other sites can't open a socket here. A proxy must pass on Host."
        )


async def _serve(api: Api, matches: Matches, request: web.Request) -> web.WebSocketResponse:
    check_origin(request, proxied=api.quotas.is_proxy(request.remote or ""))
    origin = origin_of(api, request)
    admitted = request.transport and request.transport.get_protocol()
    # A proxy's connection couldn't be counted against anyone until it said whom it is for.
    if origin.client is None or getattr(admitted, "client", None):
        return await _run_session(api, matches, origin, request)
    origin.client.connections.hold()
    try:
        return await _run_session(api, matches, origin, request)
    finally:
        origin.client.connections.release()


async def _run_session(
    api: Api, matches: Matches, origin: Origin, request: web.Request
) -> web.WebSocketResponse:
    # Compression is off: it would cost every watcher CPU and memory, and let sizes speak of secrets.
    handshake = web.WebSocketResponse(compress=False)
    await handshake.prepare(request)
    if request.transport is None or request.transport.is_closing():
        return handshake
    framing = Framing(request.transport)
    session = SocketSession(api, matches, origin, framing.send)
    framing.hear, session.hold_off = session.take, framing.hold_off
    try:
        with metrics.CONNECTIONS.labels("websocket").track_inprogress():
            await framing.lost
    finally:
        session.close()
        if framing.lost.cancelled():
            framing.close(GOING_AWAY)
    return handshake


def add_route(app: web.Application, api: Api, matches: Matches) -> None:
    app.router.add_get(PATH, partial(_serve, api, matches))
