"""A WebSocket client that costs the machine little, since it shares the cores with what it measures."""

import asyncio
import base64
import os
import struct
from collections.abc import Callable
from typing import Any, cast
from urllib.parse import urlsplit

import msgspec

from farside.runtime.refusals import Refusal

CALL_SECONDS_MAX = 60.0
_TEXT, _CLOSE, _PING, _PONG = 0x81, 0x88, 0x89, 0x8A


class SocketRefusal(msgspec.Struct):
    code: str
    message: str


class _Answer(msgspec.Struct):
    id: int
    ok: Any = None
    error: SocketRefusal | None = None


class Socket(asyncio.Protocol):
    """Answers to `call` come back to it. Every other message goes to `hear`, unread."""

    def __init__(self, hear: Callable[[bytes], None], lost: Callable[[], None]) -> None:
        self.hear = hear
        self.lost = lost
        self.opened: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._unread = b""
        self._closed = False
        self._calls: dict[int, asyncio.Future[Any]] = {}
        # Ten digits, so that an answer to a call shows in a message's first bytes.
        self._last_id = 10**9

    @classmethod
    async def connect(
        cls,
        url: str,
        token: str = "",
        hear: Callable[[bytes], None] = lambda _: None,
        lost: Callable[[], None] = lambda: None,
    ) -> "Socket":
        address = urlsplit(url)
        secure = address.scheme in ("https", "wss")
        lines = [
            f"GET {address.path}/v1/socket HTTP/1.1",
            f"Host: {address.netloc}",
            "Upgrade: websocket",
            "Connection: Upgrade",
            "Sec-WebSocket-Version: 13",
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}",
            *([f"Authorization: Bearer {token}"] if token else []),
        ]
        async with asyncio.timeout(CALL_SECONDS_MAX):
            transport, socket = await asyncio.get_running_loop().create_connection(
                lambda: cls(hear, lost),
                address.hostname or "",
                address.port or (443 if secure else 80),
                ssl=secure,
            )
            transport.write("\r\n".join([*lines, "", ""]).encode())
            await socket.opened
        return socket

    def send(self, text: bytes, kind: int = _TEXT) -> None:
        # A client must mask what it sends. A mask of zeros leaves it as it is.
        size = len(text)
        if size < 126:
            head = struct.pack("!BBI", kind, 0x80 | size, 0)
        else:
            head = struct.pack("!BBHI", kind, 0xFE, size, 0)
        if not self._closed:
            self._transport.write(head + text)

    async def call(self, name: str, token: str | None = None, /, **body: Any) -> Any:
        """Raises a Refusal. Nothing is sent again: a run counts that as an error."""
        self._last_id += 1
        answer = self._calls[self._last_id] = asyncio.get_running_loop().create_future()
        self.send(msgspec.json.encode({"id": self._last_id, "call": name, "body": body, "token": token}))
        async with asyncio.timeout(CALL_SECONDS_MAX):
            return await answer

    def close(self) -> None:
        self.send(struct.pack("!H", 1000), _CLOSE)
        self._closed = True
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, _: Exception | None) -> None:
        for waiting in (self.opened, *self._calls.values()):
            if not waiting.done():
                waiting.set_exception(ConnectionError("The server closed the socket."))
        if not self._closed:
            self._closed = True
            self.lost()

    def data_received(self, data: bytes) -> None:
        if self._unread:
            data = self._unread + data
        at, end = 0 if self.opened.done() else self._read_handshake(data), len(data)
        while end - at >= 2 and self.opened.done() and not self._closed:
            size, start = data[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if start + size > end:
                break
            kind, text, at = data[at], data[start : start + size], start + size
            if kind != _TEXT:
                if kind == _PING:
                    self.send(text, _PONG)
            elif self._calls and text[6:16].isdigit():
                self._answered(msgspec.json.decode(text, type=_Answer))
            else:
                self.hear(text)
        self._unread = data[at:]

    def _read_handshake(self, data: bytes) -> int:
        head, whole, _ = data.partition(b"\r\n\r\n")
        if not whole:
            return 0
        if head.startswith(b"HTTP/1.1 101"):
            self.opened.set_result(None)
        else:
            status = head.partition(b"\r\n")[0].decode(errors="replace")
            self.opened.set_exception(ConnectionError(f"The server refused the socket: {status!r}."))
            self.close()
        return len(head) + 4

    def _answered(self, answer: _Answer) -> None:
        waiting = self._calls.pop(answer.id, None)
        if waiting and not waiting.done():
            if answer.error:
                waiting.set_exception(Refusal(answer.error.code, answer.error.message))
            else:
                waiting.set_result(answer.ok)
