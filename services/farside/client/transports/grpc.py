"""gRPC, with messages turned to and from the API's JSON."""

import asyncio
from collections.abc import AsyncGenerator
from typing import Any

import grpc

from farside.client.address import Address
from farside.client.transports import ANSWER_BYTES_MAX, CONNECT_S_MAX, Plain, broken, unreachable
from farside.runtime.proto_json import from_plain, to_plain
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal

# The gateway allows a ping every 5 s. It pings every 10 s itself, so ours go out only when it falls silent.
KEEPALIVE_MS = 15_000
PING_ANSWER_MS_MAX = 10_000

_State = grpc.ChannelConnectivity
# For failures that come from gRPC itself, and so carry no code of ours. The rest are a broken connection.
_CODES = {
    grpc.StatusCode.RESOURCE_EXHAUSTED: "too_large",
    grpc.StatusCode.UNIMPLEMENTED: "not_found",
    grpc.StatusCode.UNAUTHENTICATED: "unauthenticated",
    grpc.StatusCode.PERMISSION_DENIED: "forbidden",
}


class GrpcTransport:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._channel: grpc.aio.Channel | None = None
        self._connecting = asyncio.Lock()

    async def call(self, method: Method, fields: Plain, token: str | None) -> Plain:
        call = await self._start(method, fields, token)
        try:
            return to_plain(await call)
        except grpc.aio.AioRpcError as error:
            raise self._refusal(error) from None
        except asyncio.CancelledError:
            self._raise_if_channel_closed()
            raise

    async def stream(self, method: Method, fields: Plain, token: str | None) -> AsyncGenerator[Plain, None]:
        call = await self._start(method, fields, token)
        try:
            while (item := await call.read()) is not grpc.aio.EOF:
                yield to_plain(item)
        except grpc.aio.AioRpcError as error:
            raise self._refusal(error) from None
        except asyncio.CancelledError:
            self._raise_if_channel_closed()
            raise
        finally:
            call.cancel()

    async def close(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            await channel.close()

    async def _start(self, method: Method, fields: Plain, token: str | None) -> Any:
        request = from_plain(method.request_type, fields)
        channel = await self._connected()
        stub: Any = channel.unary_stream if method.streams else channel.unary_unary
        send = stub(method.grpc_path, method.request_type.SerializeToString, method.response_type.FromString)
        return send(request, metadata=[("authorization", f"Bearer {token}")] if token else None)

    async def _connected(self) -> grpc.aio.Channel:
        """A lost channel is replaced: the port may have changed, and gRPC's own back-off is far longer."""
        async with self._connecting:
            if self._channel is None or self._channel.get_state() is not _State.READY:
                await self.close()
                self._channel = self._new_channel(await self._port())
                if not await _becomes_ready(self._channel):
                    raise unreachable(self._address)
            return self._channel

    async def _port(self) -> int:
        if self._address.is_grpc:
            return self._address.port
        from farside.client.transports.http import HttpTransport

        http = HttpTransport(self._address)
        try:
            return await http.grpc_port()
        except Refusal as refusal:
            raise unreachable(self._address) if refusal.code == "unavailable" else refusal from None
        finally:
            await http.close()

    def _new_channel(self, port: int) -> grpc.aio.Channel:
        options = [
            ("grpc.enable_http_proxy", int(not self._address.is_loopback)),
            ("grpc.max_receive_message_length", ANSWER_BYTES_MAX),
            ("grpc.keepalive_time_ms", KEEPALIVE_MS),
            ("grpc.keepalive_timeout_ms", PING_ANSWER_MS_MAX),
            ("grpc.http2.ping_timeout_ms", PING_ANSWER_MS_MAX),
            ("grpc.http2.max_pings_without_data", 0),
            # A shared connection would bring another channel's back-off with it.
            ("grpc.use_local_subchannel_pool", 1),
        ]
        target = self._address.at_port(port)
        if self._address.secure:
            trust = grpc.ssl_channel_credentials(self._address.authorities.encode() or None)
            return grpc.aio.secure_channel(target, trust, options)
        return grpc.aio.insecure_channel(target, options)

    def _refusal(self, error: grpc.aio.AioRpcError) -> Refusal:
        code = dict(iter(error.trailing_metadata() or ())).get("farside-code") or _CODES.get(error.code())
        return Refusal(str(code), error.details() or "") if code else broken(self._address)

    def _raise_if_channel_closed(self) -> None:
        """gRPC cancels the calls of a channel that is replaced, though nobody cancelled their tasks."""
        task = asyncio.current_task()
        if task and not task.cancelling():
            raise broken(self._address) from None


async def _becomes_ready(channel: grpc.aio.Channel) -> bool:
    try:
        async with asyncio.timeout(CONNECT_S_MAX):
            while (state := channel.get_state(try_to_connect=True)) in (_State.IDLE, _State.CONNECTING):
                await channel.wait_for_state_change(state)
    except TimeoutError:
        return False
    return state is _State.READY
