"""The API as gRPC."""

from collections.abc import AsyncIterator, Iterable
from functools import partial
from typing import Any
from urllib.parse import unquote

from google.protobuf.message import Message

from farside.gateway import metrics
from farside.gateway.api import Api, Origin, as_message, counted
from farside.gateway.quotas import FORWARDED_FOR, FORWARDING_HEADERS
from farside.gateway.transports.queued import QueuedSink
from farside.runtime import rpc
from farside.runtime.public_api import Method

CONNECTIONS_MAX = 10_000
CALLS_PER_CONNECTION_MAX = 2_048
IDLE_S_MAX = 300

OPTIONS = (
    ("grpc.max_allowed_incoming_connections", CONNECTIONS_MAX),
    ("grpc.max_concurrent_streams", CALLS_PER_CONNECTION_MAX),
    ("grpc.max_connection_idle_ms", IDLE_S_MAX * 1000),
)


def add_services(server: rpc.Server, api: Api) -> None:
    handlers = {name: partial(_stream if m.streams else _answer, api, m) for name, m in api.methods.items()}
    for service in api.services:
        server.add(service, handlers)


def _origin(api: Api, context: rpc.Context) -> Origin:
    # A peer is "ipv4:127.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
    address = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    pairs: Iterable[Any] = context.invocation_metadata() or ()
    forwarded_for = [value for key, value in pairs if key == FORWARDED_FOR]
    metadata = rpc.metadata_of(context)
    forwards = not metadata.keys().isdisjoint(FORWARDING_HEADERS)
    return api.arrive(address, metadata.get("authorization"), forwarded_for if forwards else None)


async def _answer(api: Api, method: Method, request: Message, context: rpc.Context) -> Message:
    try:
        return as_message(await api.call(method, _origin(api, context), request))
    except Exception as error:
        raise counted(error) from None


async def _stream(api: Api, method: Method, request: Message, context: rpc.Context) -> AsyncIterator[Message]:
    sink = QueuedSink()
    try:
        cancel = sink.on_drop = await api.call(method, _origin(api, context), request, sink)
    except Exception as error:
        raise counted(error) from None
    try:
        with metrics.CONNECTIONS.labels("grpc").track_inprogress():
            while (item := await sink.next()) is not None:
                yield as_message(item)
    finally:
        cancel()
