"""gRPC servers and channels, with the settings that both ends must agree on."""

import asyncio
import hmac
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping
from contextlib import aclosing
from typing import Any, NoReturn

import grpc
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from farside.runtime.logs import Log
from farside.runtime.networks import authority, is_loopback
from farside.runtime.process import CannotStart, report_ready
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.settings import Settings

MESSAGE_BYTES_MAX = 64 * 2**20
CALL_SECONDS_MAX = 10.0
WAITING_CALLS_MAX = 30_000
"""Left to itself, gRPC starts cancelling calls when 1,000 wait, as they do at the start of a large round."""
CODE_KEY = "farside-code"
SECRET_KEY = "farside-internal"

Context = grpc.aio.ServicerContext[Any, Any]
Handler = Callable[[Any, Context], Any]

log = Log(__name__)
_KEEPALIVE = [
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
]
# Between our own services, gRPC's probes of the bandwidth would only add a packet and a wake to each message.
_FIXED_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 8 * 2**20)]


def advertised(settings: Settings, port: int) -> str:
    """The address by which other services reach this one."""
    if re.fullmatch(r"(\[.+\]|[^:]+):\d+", settings.advertise):
        return settings.advertise
    everywhere = settings.host in ("0.0.0.0", "::")
    return authority(settings.advertise or (socket.gethostname() if everywhere else settings.host), port)


def channel(target: str) -> grpc.aio.Channel:
    options = [
        *_KEEPALIVE,
        ("grpc.enable_http_proxy", 0),
        ("grpc.enable_retries", 0),
        *_FIXED_WINDOW,
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 500),
        ("grpc.max_receive_message_length", MESSAGE_BYTES_MAX),
    ]
    return grpc.aio.insecure_channel(target, options=options)


def credentials(internal_token: str) -> tuple[tuple[str, str], ...]:
    return ((SECRET_KEY, internal_token),) if internal_token else ()


def metadata_of(context: Context) -> dict[str, Any]:
    pairs: Iterable[Any] = context.invocation_metadata() or ()
    return dict(iter(pairs))


def refusal_of(error: grpc.aio.AioRpcError, service: str) -> Refusal:
    pairs: Iterable[Any] = error.trailing_metadata() or ()
    for key, value in pairs:
        if key == CODE_KEY:
            return Refusal(value, error.details() or "")
    return unavailable(f"The {service} service didn't answer.")


async def ask(method: Any, request: Any, metadata: Iterable[tuple[str, str]], service: str) -> Any:
    """A call to another service. Every failure comes out as a Refusal."""
    call = method(request, metadata=tuple(metadata), timeout=CALL_SECONDS_MAX)
    try:
        return await call
    except grpc.aio.AioRpcError as error:
        raise refusal_of(error, service) from None
    except asyncio.CancelledError:
        # Closing a channel cancels its calls, and that must not pass for our own task being cancelled.
        task = asyncio.current_task()
        if task and task.cancelling():
            raise
        raise unavailable(f"The {service} service has moved.") from None


async def refuse(context: Context, refusal: Refusal) -> NoReturn:
    await context.abort(grpc.StatusCode[refusal.grpc_status], refusal.message, ((CODE_KEY, refusal.code),))


def as_refusal(error: Exception) -> Refusal:
    """What a caller is told of any error. A fault of ours is logged, and its details stay here."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, TimeoutError):
        return unavailable("The server took too long.")
    log.error("a call failed", error)
    return Refusal("internal", "The server failed at this call. The fault has been logged.")


class Server:
    """A gRPC server with health and reflection, whose handlers refuse by raising a Refusal."""

    def __init__(
        self,
        *,
        secret: str = "",
        request_bytes_max: int = MESSAGE_BYTES_MAX,
        share_port: bool = False,
        options: Iterable[tuple[str, int]] = (),
    ) -> None:
        self._secret = secret
        self._serving: bool | None = None
        self._names = [health.SERVICE_NAME, reflection.SERVICE_NAME]
        self._health = health.aio.HealthServicer()
        self._server = grpc.aio.server(
            options=[
                *_KEEPALIVE,
                ("grpc.so_reuseport", int(share_port)),
                ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
                ("grpc.max_receive_message_length", request_bytes_max),
                ("grpc.server.max_pending_requests", WAITING_CALLS_MAX),
                ("grpc.server.max_pending_requests_hard_limit", WAITING_CALLS_MAX),
                *options,
            ]
        )

    @classmethod
    def internal(cls, settings: Settings) -> "Server":
        if not settings.internal_token and not is_loopback(settings.host):
            raise CannotStart(f"To listen on {settings.host}, set FARSIDE_INTERNAL_TOKEN on every service.")
        return cls(secret=settings.internal_token, options=_FIXED_WINDOW)

    def add(self, service: ServiceDescriptor, handlers: Mapping[str, Handler]) -> None:
        """A handler takes the request (or their stream) and the context. Every method needs one."""
        table = {method.name: self._bind(method, handlers[method.name]) for method in service.methods}
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service.full_name, table)]
        )
        self._names.append(service.full_name)

    def listen(self, host: str, port: int, tls: grpc.ServerCredentials | None = None) -> int:
        where = authority(host, port)
        try:
            return self._server.add_secure_port(where, tls) if tls else self._server.add_insecure_port(where)
        except RuntimeError:
            raise CannotStart(f"Can't listen for gRPC on {where}. Is the port in use?") from None

    async def start(self) -> None:
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(self._names, self._server)
        await self.report(serving=False)
        await self._server.start()

    async def report(self, *, serving: bool) -> None:
        if serving != self._serving:
            self._serving, statuses = serving, health_pb2.HealthCheckResponse
            report_ready(serving)
            for name in ("", *self._names[2:]):
                await self._health.set(name, statuses.SERVING if serving else statuses.NOT_SERVING)

    async def stop(self, grace_s: float = 0.5) -> None:
        await self._server.stop(grace_s)

    def _check_secret(self, context: Context) -> None:
        if self._secret:
            given = metadata_of(context).get(SECRET_KEY, "")
            if not hmac.compare_digest(given.encode(), self._secret.encode()):
                raise Refusal("unauthenticated", "This service needs the internal token.")

    def _bind(self, method: Any, handler: Handler) -> Any:
        async def answer(request: Any, context: Context) -> Any:
            try:
                self._check_secret(context)
                work: Awaitable[Any] = handler(request, context)
                async with asyncio.timeout(CALL_SECONDS_MAX):
                    return await work
            except Exception as error:
                await refuse(context, as_refusal(error))

        async def stream(request: Any, context: Context) -> AsyncIterator[Any]:
            try:
                self._check_secret(context)
                async with aclosing(handler(request, context)) as items:
                    async for item in items:
                        yield item
            except Exception as error:
                await refuse(context, as_refusal(error))

        codecs = method.input_type._concrete_class.FromString, lambda message: message.SerializeToString()
        if method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(stream, *codecs)
        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(stream, *codecs)
        return grpc.unary_unary_rpc_method_handler(answer, *codecs)
