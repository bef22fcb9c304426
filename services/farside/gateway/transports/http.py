"""The API as plain HTTP and JSON."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

from aiohttp import web
from google.protobuf.message import Message

from farside.gateway import metrics
from farside.gateway.api import REQUEST_BYTES_MAX, Api, Origin, as_json, counted, refusal_json
from farside.gateway.quotas import FORWARDED_FOR, FORWARDING_HEADERS
from farside.gateway.transports import cors
from farside.gateway.transports.caching import NOT_KEPT, cacheable
from farside.gateway.transports.queued import QueuedSink
from farside.runtime import proto_json
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal

KEEPALIVE_S = 15.0
BODY_SECONDS_MAX = 20.0
STALL_S_MAX = 30.0
IDLE_S_MAX = 75.0
FILES_AT_ONCE_MAX = 16
_DEFAULT_PORTS = {"http": 80, "https": 443}
_STREAM_HEADERS = {"Content-Type": "application/x-ndjson", "X-Accel-Buffering": "no"}
"""Without the second, nginx holds lines back until it has a buffer full."""


def origin_of(api: Api, request: web.Request) -> Origin:
    headers = request.headers
    forwards = any(map(headers.__contains__, FORWARDING_HEADERS))
    forwarded_for = headers.getall(FORWARDED_FOR, ()) if forwards else None
    return api.arrive(request.remote or "", headers.get("Authorization"), forwarded_for)


def is_from_own_page(request: web.Request, *, proxied: bool = False) -> bool:
    """Whether the `Origin` header, by which a browser says whose page is calling, names this server."""
    try:
        page, ours = urlsplit(request.headers.get("Origin", "")), urlsplit(f"//{request.host}")
        if page.scheme not in _DEFAULT_PORTS or not page.hostname or page.hostname != ours.hostname:
            return False
        # nginx's usual `Host $host` leaves the port out.
        if ours.port is None and proxied:
            return True
        return (page.port or _DEFAULT_PORTS[page.scheme]) == (ours.port or _DEFAULT_PORTS[page.scheme])
    except ValueError:
        return False


def json_response(body: bytes, status: int = 200) -> web.Response:
    return web.Response(body=body, status=status, content_type="application/json", headers=NOT_KEPT)


@web.middleware
async def refusals(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """Every error leaves in the one shape, the router's too."""
    headers = {}
    try:
        return await handler(request)
    except web.HTTPNotFound:
        refusal = Refusal("not_found", f"There is nothing at {request.path[:100]!r}.")
    except web.HTTPMethodNotAllowed as error:
        refusal = Refusal("wrong_method", f"This route takes {' or '.join(sorted(error.allowed_methods))}.")
        headers["Allow"] = error.headers["Allow"]
    except web.HTTPRequestEntityTooLarge:
        refusal = Refusal("too_large", f"A request may take at most {request.client_max_size} bytes.")
    except web.HTTPClientError as error:
        refusal = Refusal("bad_request", f"{error.reason}.")
        if "Sec-WebSocket-Version" in request.headers:
            headers["Sec-WebSocket-Version"] = "13"
    except web.RequestPayloadError:
        refusal = Refusal("bad_request", "The body can't be read as its headers describe it.")
    except web.HTTPException:
        raise
    except Exception as error:
        has_left = isinstance(error, ConnectionError) and (
            not request.transport or request.transport.is_closing()
        )
        refusal = Refusal("bad_request", "The connection was closed.") if has_left else counted(error)
    if refusal.http_status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    response = json_response(refusal_json(refusal), refusal.http_status)
    response.headers.update(headers)
    return response


def new_app() -> web.Application:
    turns = asyncio.Semaphore(FILES_AT_ONCE_MAX)

    @web.middleware
    async def files_take_turns(
        request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        """A crowd asks for thousands of files at once. Each turn of the loop sends a few, so moves get by."""
        if request.path.startswith(("/static/", "/boards/")):
            async with turns:
                await asyncio.sleep(0)
        return await handler(request)

    app = web.Application(middlewares=[files_take_turns, refusals], client_max_size=REQUEST_BYTES_MAX)
    cors.set_up(app)
    return app


def add_routes(app: web.Application, api: Api) -> None:
    for method in api.methods.values():
        handler = partial(_stream if method.streams else _answer, api, method)
        for verb in (method.verb, "HEAD") if method.verb == "GET" and not method.streams else (method.verb,):
            route = app.router.add_route(verb, method.path, handler)
            if method.is_public_read:
                cors.allow(app, route)


async def _body(request: web.Request, bytes_max: int) -> bytes:
    sized = request if bytes_max == request.client_max_size else request.clone(client_max_size=bytes_max)
    try:
        async with asyncio.timeout(BODY_SECONDS_MAX):
            return await sized.read()
    except web.HTTPRequestEntityTooLarge:
        raise Refusal("too_large", f"A request may take at most {bytes_max} bytes.") from None


async def _read(method: Method, request: web.Request) -> Message:
    plain = proto_json.from_text(method.request_type, request.query)
    if request.can_read_body:
        body = (await _body(request, method.http_bytes_max or REQUEST_BYTES_MAX)).removeprefix(
            b"\xef\xbb\xbf"
        )
        if body.strip():
            sent = proto_json.parse_json(body)
            if not isinstance(sent, dict):
                raise Refusal("bad_request", "The body must be a JSON object.")
            plain |= sent
    return proto_json.from_plain(
        method.request_type, plain | proto_json.from_text(method.request_type, request.match_info)
    )


async def _answer(api: Api, method: Method, request: web.Request) -> web.Response:
    origin = origin_of(api, request)
    reply = await api.call(method, origin, await _read(method, request))
    return cacheable(method, request, reply) if method.caching else json_response(as_json(reply))


async def _stream(api: Api, method: Method, request: web.Request) -> web.StreamResponse:
    sink = QueuedSink()
    cancel = await api.call(method, origin_of(api, request), await _read(method, request), sink)
    sink.on_drop = cancel
    response = web.StreamResponse(headers=NOT_KEPT | _STREAM_HEADERS)
    try:
        with metrics.CONNECTIONS.labels("http").track_inprogress(), suppress(ConnectionError):
            await response.prepare(request)
            more = True
            while more:
                line, more = await _next_line(sink)
                async with asyncio.timeout(STALL_S_MAX):
                    await response.write(line)
    except TimeoutError:
        # A gentle close would wait for ever for a reader that has stalled.
        sink.drop()
        if request.transport:
            request.transport.abort()
    finally:
        cancel()
    return response


async def _next_line(sink: QueuedSink) -> tuple[bytes, bool]:
    try:
        async with asyncio.timeout(KEEPALIVE_S):
            item = await sink.next()
    except TimeoutError:
        return b"\n", True
    except Refusal as refusal:
        return b'{"error":%b}\n' % refusal_json(refusal), False
    return (b"", False) if item is None else (as_json(item) + b"\n", True)
