"""Pipelines on a pool of plain connections to one Redis, packed and parsed by hiredis.

redis-py's asyncio client spends longer on a round trip than Redis does, and a move makes three.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, cast

import hiredis
from redis.asyncio.connection import parse_url
from redis.exceptions import AuthenticationError, NoScriptError, OutOfMemoryError, ResponseError

SOCKET_TIMEOUT_S = 5
CONNECTIONS_MAX = 64

Command = Sequence[Any]
_ERRORS: dict[str, type[Exception]] = {
    "NOSCRIPT": NoScriptError,
    "OOM": OutOfMemoryError,
    "NOAUTH": AuthenticationError,
    "WRONGPASS": AuthenticationError,
}


def _error(message: str) -> Exception:
    return _ERRORS.get(message.partition(" ")[0], ResponseError)(message)


def _words(command: Command) -> tuple[Any, ...]:
    return (*command[0].split(), *command[1:]) if " " in command[0] else tuple(command)


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._reader = hiredis.Reader(replyError=_error)
        self._loop = asyncio.get_running_loop()
        self._replies: list[Any] = []
        self._expected = 0
        self._answered: asyncio.Future[list[Any]] | None = None
        self.lost: asyncio.Future[None] = self._loop.create_future()
        self.on_reply: Callable[[Any], None] = self._replies.append
        """Someone who writes to `transport` directly takes the replies here."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, _: Exception | None) -> None:
        self.lost.set_result(None)
        if self._answered and not self._answered.done():
            self._answered.set_exception(ConnectionError("Redis closed the connection, or took too long."))

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        while (reply := self._reader.gets()) is not False:
            self.on_reply(reply)
        if len(self._replies) == self._expected and self._answered and not self._answered.done():
            self._answered.set_result(self._replies[:])
            self._replies.clear()

    async def exchange(self, commands: Sequence[Command]) -> list[Any]:
        packed = [hiredis.pack_command(_words(command)) for command in commands]
        self._expected, self._answered = len(packed), self._loop.create_future()
        self.transport.write(b"".join(packed))
        deadline = self._loop.call_later(SOCKET_TIMEOUT_S, self.transport.abort)
        try:
            return await self._answered
        except BaseException:
            # Its replies would be taken for the next caller's.
            self.transport.abort()
            raise
        finally:
            deadline.cancel()
            self._answered = None


class Pool:
    """Nothing is ever sent twice: a write whose outcome is unknown is for its caller to settle."""

    def __init__(self, url: str) -> None:
        """Raises ValueError for a URL that isn't redis://, rediss:// or unix://."""
        self._settings: dict[str, Any] = dict(parse_url(url))
        self._secure = url.startswith("rediss://")
        self._idle: list[Connection] = []
        self._slots = asyncio.Semaphore(CONNECTIONS_MAX)

    async def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """A reply for each command, with Redis's errors as exceptions among them. Raises OSError."""
        if self._slots.locked():
            await asyncio.wait_for(self._slots.acquire(), SOCKET_TIMEOUT_S)
        else:
            await self._slots.acquire()
        try:
            while self._idle and self._idle[-1].transport.is_closing():
                self._idle.pop()
            connection = self._idle.pop() if self._idle else await self.connect()
            replies = await connection.exchange(commands)
            self._idle.append(connection)
            return replies
        finally:
            self._slots.release()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.abort()

    async def connect(self) -> Connection:
        loop, settings = asyncio.get_running_loop(), self._settings
        async with asyncio.timeout(SOCKET_TIMEOUT_S):
            if "path" in settings:
                _, connection = await loop.create_unix_connection(Connection, settings["path"])
            else:
                host, port = settings.get("host", "localhost"), settings.get("port", 6379)
                _, connection = await loop.create_connection(Connection, host, port, ssl=self._secure)
        credentials = [settings[name] for name in ("username", "password") if settings.get(name)]
        greeting: list[Command] = [("AUTH", *credentials)] if credentials else []
        for reply in await connection.exchange([*greeting, ("SELECT", settings.get("db", 0))]):
            if isinstance(reply, Exception):
                connection.transport.abort()
                raise reply
        return connection
