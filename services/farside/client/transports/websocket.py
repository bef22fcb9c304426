"""One WebSocket, shared by all of a client's calls and streams."""

import asyncio
import itertools
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

import aiohttp
import msgspec

from farside.client.address import Address
from farside.client.transports import (
    ANSWER_BYTES_MAX,
    CONNECT_S_MAX,
    Plain,
    broken,
    not_farside,
    unreachable,
)
from farside.client.transports.http import PASSING_STATUSES, as_refusals, new_session
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal

UNREAD_ITEMS_MAX = 1000
HEARTBEAT_S = 30

_decode = msgspec.json.Decoder(Plain).decode
_encode = msgspec.json.Encoder().encode


class _Socket:
    """One connection. It sorts what arrives into an inbox per call, and fails them all when it ends."""

    def __init__(self, address: Address, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._address = address
        self._socket = socket
        self._inboxes: dict[int, asyncio.Queue[Plain | Refusal]] = {}
        self._ids = itertools.count(1)
        self._reader = asyncio.create_task(self._read())

    @property
    def is_open(self) -> bool:
        return not (self._socket.closed or self._reader.done())

    async def answers(self, name: str, fields: Plain, token: str | None) -> AsyncGenerator[Plain, None]:
        """A call's one answer, or a stream's many."""
        call_id = next(self._ids)
        inbox = self._inboxes[call_id] = asyncio.Queue()
        streaming = True
        try:
            await self._send(
                {"id": call_id, "call": name, "body": fields} | ({"token": token} if token else {})
            )
            while streaming:
                answer = await inbox.get()
                if isinstance(answer, Refusal):
                    raise answer
                streaming = "item" in answer
                if error := answer.get("error"):
                    raise Refusal(error["code"], error["message"])
                if "end" not in answer:
                    yield answer["item" if streaming else "ok"]
        finally:
            self._inboxes.pop(call_id, None)
            if streaming and self.is_open:
                with suppress(Refusal):
                    await self._send({"id": call_id, "call": "Cancel"})

    async def close(self) -> None:
        await self._socket.close()
        await self._reader

    async def _send(self, message: Plain) -> None:
        with as_refusals(self._address):
            await self._socket.send_frame(_encode(message), aiohttp.WSMsgType.TEXT)

    async def _read(self) -> None:
        try:
            with suppress(aiohttp.ClientError, OSError, msgspec.DecodeError):
                async for message in self._socket:
                    if message.type in (aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY):
                        self._deliver(_decode(message.data))
        finally:
            for inbox in self._inboxes.values():
                inbox.put_nowait(broken(self._address))
            self._inboxes.clear()

    def _deliver(self, answer: Plain) -> None:
        inbox = self._inboxes.get(answer.get("id", 0))
        if inbox is None:
            return
        if inbox.qsize() < UNREAD_ITEMS_MAX:
            inbox.put_nowait(answer)
        else:
            # Waiting for one slow reader would hold up every other call on the socket.
            del self._inboxes[answer["id"]]
            inbox.put_nowait(Refusal("unavailable", f"The stream fell {UNREAD_ITEMS_MAX} items behind."))


class WebSocketTransport:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._session: aiohttp.ClientSession | None = None
        self._socket: _Socket | None = None
        self._connecting = asyncio.Lock()

    async def call(self, method: Method, fields: Plain, token: str | None) -> Plain:
        socket = await self._connected()
        (answer,) = [each async for each in socket.answers(method.name, fields, token)]
        return answer

    async def stream(self, method: Method, fields: Plain, token: str | None) -> AsyncGenerator[Plain, None]:
        socket = await self._connected()
        async with aclosing(socket.answers(method.name, fields, token)) as answers:
            async for item in answers:
                yield item

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()
        if self._session:
            await self._session.close()
        self._socket = self._session = None

    async def _connected(self) -> _Socket:
        async with self._connecting:
            if self._socket and not self._socket.is_open:
                await self._socket.close()
                self._socket = None
            if self._socket is None:
                self._socket = _Socket(self._address, await self._connect())
            return self._socket

    async def _connect(self) -> aiohttp.ClientWebSocketResponse:
        if self._session is None:
            self._session = new_session(self._address)
        with as_refusals(self._address):
            try:
                async with asyncio.timeout(CONNECT_S_MAX):
                    return await self._session.ws_connect(
                        f"{self._address}/v1/socket",
                        heartbeat=HEARTBEAT_S,
                        max_msg_size=ANSWER_BYTES_MAX,
                        timeout=aiohttp.ClientWSTimeout(ws_close=1),
                    )
            except aiohttp.ClientResponseError as error:
                if error.status in PASSING_STATUSES:
                    raise unreachable(self._address) from error
                if error.status == 429:
                    message = f"{self._address} takes no more connections from your address just now."
                    raise Refusal("slow_down", message) from error
                raise not_farside(self._address, f"HTTP {error.status} in place of a WebSocket") from error
            except aiohttp.ClientSSLError:
                raise
            except (aiohttp.ClientError, OSError) as error:
                raise unreachable(self._address) from error
