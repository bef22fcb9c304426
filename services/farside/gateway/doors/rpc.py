"""The API as gRPC."""

from collections.abc import AsyncIterator
from functools import partial
from urllib.parse import unquote

from google.protobuf.message import Message

from farside.gateway import metrics
from farside.gateway.api import Api, Method, Origin, as_message, bearer, counted
from farside.gateway.doors.queued import QueuedSink
from farside.runtime import rpc


def add_services(server: rpc.Server, api: Api) -> None:
    handlers = {name: partial(_stream if m.streams else _answer, api, m) for name, m in api.methods.items()}
    for service in api.services:
        server.add(service, handlers)


def _origin(context: rpc.Context) -> Origin:
    # A peer is "ipv4:127.0.0.1:5000" or "ipv6:%5B::1%5D:5000".
    address = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    return Origin(bearer(rpc.metadata_of(context).get("authorization")), address)


async def _answer(api: Api, method: Method, request: Message, context: rpc.Context) -> Message:
    try:
        return as_message(await api.call(method, _origin(context), request))
    except Exception as error:
        raise counted(error) from None


async def _stream(api: Api, method: Method, request: Message, context: rpc.Context) -> AsyncIterator[Message]:
    sink = QueuedSink()
    try:
        cancel = await api.call(method, _origin(context), request, sink)
    except Exception as error:
        raise counted(error) from None
    try:
        with metrics.CONNECTIONS.labels("grpc").track_inprogress():
            while (item := await sink.next()) is not None:
                yield as_message(item)
    finally:
        cancel()
