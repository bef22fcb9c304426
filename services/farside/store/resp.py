"""Pipelines on a pool of plain connections to one Redis, packed and parsed by hiredis.

redis-py's asyncio client spends longer on a round trip than Redis does, and a move makes three.
"""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, cast

import hiredis

from farside.runtime.redis_url import RedisUrl
from farside.store.commands import Command

SOCKET_TIMEOUT_S = 5
CONNECTIONS_MAX = 64


class ReplyError(OSError):
    """An error that Redis answered with."""

    @property
    def code(self) -> str:
        return str(self).partition(" ")[0]


def _words(command: Command) -> tuple[Any, ...]:
    return (*command[0].split(), *command[1:]) if " " in command[0] else tuple(command)


def greeting(url: RedisUrl) -> list[Command]:
    """What a new connection begins with."""
    login = (url.username, url.password) if url.username else (url.password,)
    commands: list[Command] = [("AUTH", *login)] if any(login) else []
    return [*commands, ("SELECT", url.database)] if url.database else commands


class Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._reader = hiredis.Reader(replyError=ReplyError)
        self._loop = asyncio.get_running_loop()
        self._replies: list[Any] = []
        self._expected = 0
        self._answered: asyncio.Future[list[Any]] | None = None
        self.lost: asyncio.Future[None] = self._loop.create_future()
        self.on_reply: Callable[[Any], None] = self._replies.append
        """Someone who writes to `transport` directly takes the replies here."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self.lost.set_result(None)
        if self._answered and not self._answered.done():
            self._answered.set_exception(
                ConnectionError(str(error or "Redis closed the connection, or took too long."))
            )

    def data_received(self, data: bytes) -> None:
        self._reader.feed(data)
        while (reply := self._reader.gets()) is not False:
            self.on_reply(reply)
        if len(self._replies) == self._expected and self._answered and not self._answered.done():
            self._answered.set_result(self._replies[:])
            self._replies.clear()

    async def exchange(self, commands: Sequence[Command]) -> list[Any]:
        packed = [hiredis.pack_command(_words(command)) for command in commands]
        if self.transport.is_closing():
            raise ConnectionError("Redis closed the connection.")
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

    def __init__(self, url: RedisUrl) -> None:
        """Raises ValueError if the URL's certificates can't be read."""
        self.url = url
        self._tls = url.tls_context()
        self._busy: set[Connection] = set()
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
            self._busy.add(connection)
            try:
                replies = await connection.exchange(commands)
            finally:
                self._busy.discard(connection)
            self._idle.append(connection)
            return replies
        finally:
            self._slots.release()

    def close(self) -> None:
        """Calls in flight fail at once. A later call connects afresh."""
        for connection in (*self._idle, *self._busy):
            connection.transport.abort()
        self._idle.clear()

    async def connect(self) -> Connection:
        loop, url = asyncio.get_running_loop(), self.url
        try:
            async with asyncio.timeout(SOCKET_TIMEOUT_S):
                if url.socket_path:
                    _, connection = await loop.create_unix_connection(Connection, url.socket_path)
                else:
                    _, connection = await loop.create_connection(Connection, *url.places[0], ssl=self._tls)
        except TimeoutError:
            # Redis says nothing to TLS on a plain port.
            doubt = ", so it is away or doesn't speak TLS" if url.secure else ""
            raise TimeoutError(f"no connection was made in {SOCKET_TIMEOUT_S} s{doubt}") from None
        # With no greeting, PING shows whether a password is wanted.
        for reply in await connection.exchange(greeting(url) or [("PING",)]):
            if isinstance(reply, Exception):
                connection.transport.abort()
                raise reply
        return connection
