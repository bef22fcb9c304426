"""WebSocket framing (RFC 6455), once aiohttp has made the handshake.

aiohttp's own reader wakes a task for each message, and its writer makes a system call for each. Together
they cost as much as the rest of the gateway.
"""

import asyncio
import struct
from collections.abc import Callable

from farside.gateway import metrics
from farside.gateway.api import REQUEST_BYTES_MAX
from farside.runtime.rest import until_beat

UNSENT_BYTES_MAX = 4 * 2**20
ALL_UNSENT_BYTES_MAX = 256 * 2**20
PING_EVERY_S = 30.0
PING_BEAT_S = 0.5
HOLD_OFF_S = 0.25

_FINAL, _RESERVED, _MASKED = 0x80, 0x70, 0x80
_CONTINUATION, _TEXT, _BINARY, _CLOSE, _PING, _PONG = 0, 1, 2, 8, 9, 10
NORMAL, GOING_AWAY, PROTOCOL_ERROR, NOT_UTF8, TOO_LARGE = 1000, 1001, 1002, 1007, 1009
_SENDABLE_CODES = (range(1000, 1004), range(1007, 1015), range(3000, 5000))

_short, _medium, _long = (struct.Struct(shape).pack for shape in ("!BB", "!BBH", "!BBQ"))
_unflushed: list["Framing"] = []
_behind: set[asyncio.Transport] = set()


def flush() -> None:
    """Writes what has been sent, with one system call for each socket."""
    for framing in _unflushed:
        framing.write()
    _unflushed.clear()


async def drop_the_furthest_behind() -> None:
    """Each reader's backlog is bounded, but thousands of them together would still fill the memory."""
    backlogs = {each: 0 if each.is_closing() else each.get_write_buffer_size() for each in _behind}
    _behind.difference_update(each for each, size in backlogs.items() if not size)
    total = sum(backlogs.values())
    for transport in sorted(_behind, key=backlogs.__getitem__, reverse=True):
        if total <= ALL_UNSENT_BYTES_MAX:
            break
        total -= backlogs[transport]
        metrics.STALLED.inc()
        transport.abort()
    metrics.UNSENT_BYTES.set(total)


class Framing(asyncio.Protocol):
    def __init__(self, transport: asyncio.Transport) -> None:
        self.hear: Callable[[bytes], None] = lambda _: None
        self._transport = transport
        self._http = transport.get_protocol()
        self._loop = asyncio.get_running_loop()
        self._unread = b""
        self._fragments: bytearray | None = None
        self._is_text = False
        self._unsent: list[bytes] = []
        self._silent_periods = 0
        self._holding_off = False
        self._timer = self._look_again(PING_EVERY_S)
        self.lost: asyncio.Future[None] = self._loop.create_future()
        transport.set_protocol(self)

    def send(self, payload: bytes, opcode: int = _TEXT) -> None:
        size, first = len(payload), _FINAL | opcode
        if not self._unsent:
            if not _unflushed:
                self._loop.call_soon(flush)
            _unflushed.append(self)
        if size < 126:
            self._unsent += _short(first, size), payload
        else:
            self._unsent += _medium(first, 126, size) if size < 2**16 else _long(first, 127, size), payload

    def write(self) -> None:
        transport, unsent, self._unsent = self._transport, self._unsent, []
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > UNSENT_BYTES_MAX:
            metrics.STALLED.inc()
            transport.abort()
        else:
            transport.write(b"".join(unsent))

    def pause_writing(self) -> None:
        _behind.add(self._transport)

    def hold_off(self) -> None:
        """Stops reading for a moment, so that a flood costs its sender time and not the gateway."""
        if not self._holding_off and not self._transport.is_closing():
            self._holding_off = True
            self._transport.pause_reading()
            self._loop.call_later(HOLD_OFF_S, self._read_on)

    def _read_on(self) -> None:
        self._holding_off = False
        if not self._transport.is_closing():
            self._transport.resume_reading()

    def close(self, code: int, reason: str = "") -> None:
        self.send(code.to_bytes(2) + reason.encode(), _CLOSE)
        self.write()
        # A gentle close would wait for ever for a reader that has stalled.
        if self._transport.is_closing() or self._transport.get_write_buffer_size():
            self._transport.abort()
        else:
            self._transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        self._timer.cancel()
        if not self.lost.done():
            self.lost.set_result(None)
        self._http.connection_lost(error)

    def _keep_alive(self) -> None:
        self._silent_periods += 1
        if self._silent_periods > 2:
            self._transport.abort()
            return
        if self._silent_periods == 2:
            self.send(b"", _PING)
        self._timer = self._look_again(PING_EVERY_S / self._silent_periods)

    def _look_again(self, seconds: float) -> asyncio.TimerHandle:
        return self._loop.call_later(seconds - PING_BEAT_S + until_beat(PING_BEAT_S), self._keep_alive)

    def data_received(self, data: bytes) -> None:
        self._silent_periods = 0
        if self._unread:
            data = self._unread + data
        at, end = 0, len(data)
        while end - at >= 2 and not self._transport.is_closing():
            first, size, start = data[at], data[at + 1] ^ _MASKED, at + 6
            if size & _MASKED or first & _RESERVED:
                return self.close(PROTOCOL_ERROR, "A frame must be masked, and use no extension.")
            if size >= 126:
                start += 2 if size == 126 else 8
                if start > end:
                    break
                size = int.from_bytes(data[at + 2 : start - 4])
            if size + (0 if first & _CLOSE else len(self._fragments or b"")) > REQUEST_BYTES_MAX:
                return self.close(TOO_LARGE, f"A message may take at most {REQUEST_BYTES_MAX} bytes.")
            if start + size > end:
                break
            at = start + size
            mask = (data[start - 4 : start] * (size // 4 + 1))[:size]
            payload = (int.from_bytes(data[start:at]) ^ int.from_bytes(mask)).to_bytes(size)
            if first == _FINAL | _TEXT and self._fragments is None and payload.isascii():
                self.hear(payload)
            else:
                self._take_other(first & 0x0F, payload, final=bool(first & _FINAL))
        self._unread = data[at:]
        return None

    def _take_other(self, opcode: int, payload: bytes, *, final: bool) -> None:
        if opcode in (_CLOSE, _PING, _PONG) and final and len(payload) < 126:
            if opcode == _CLOSE:
                self._answer_close(payload)
            elif opcode == _PING:
                self.send(payload, _PONG)
        elif opcode in ((_TEXT, _BINARY) if self._fragments is None else (_CONTINUATION,)):
            message = self._fragments or bytearray()
            message += payload
            self._fragments = None if final else message
            self._is_text = self._is_text if opcode == _CONTINUATION else opcode == _TEXT
            if final and self._is_text and not _is_utf8(message):
                self.close(NOT_UTF8, "A text message must be UTF-8.")
            elif final:
                self.hear(bytes(message))
        else:
            self.close(PROTOCOL_ERROR, "That frame doesn't belong here.")

    def _answer_close(self, payload: bytes) -> None:
        code = int.from_bytes(payload[:2]) if payload else NORMAL
        if not any(code in codes for codes in _SENDABLE_CODES):
            self.close(PROTOCOL_ERROR, "That is not a close code that may be sent.")
        elif not _is_utf8(payload[2:]):
            self.close(NOT_UTF8, "The reason for closing must be UTF-8.")
        else:
            self.close(code)


def _is_utf8(text: bytes | bytearray) -> bool:
    try:
        text.decode()
    except UnicodeDecodeError:
        return False
    return True
