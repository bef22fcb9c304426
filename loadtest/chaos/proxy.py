"""A link between two processes: a loopback proxy that can be made to fail."""

import asyncio
import itertools
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from farside.supervisor.ports import LOOPBACK

CHUNK_BYTES = 2**16
CHUNKS_IN_FLIGHT_MAX = 1_024

Way = Literal["requests", "answers"]


class Proxy:
    """With several ports behind it, it is a load balancer: each connection goes to the next that listens."""

    def __init__(self, port: int, behind: Sequence[int]) -> None:
        self.port = port
        self._behind = behind
        self._turns = itertools.count()
        self._open: set[asyncio.WriteTransport] = set()
        self._spoilt: set[asyncio.WriteTransport] = set()
        self._carrying: set[asyncio.Task[None]] = set()
        self._server: asyncio.Server | None = None
        self._delay_s = 0.0
        self._dropping: Sequence[Way] = ()
        self._is_cut = False

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._accept, LOOPBACK, self.port)

    async def close(self) -> None:
        self.cut()
        if self._server:
            self._server.close()
        for task in self._carrying:
            task.cancel()
        await asyncio.gather(*self._carrying, return_exceptions=True)

    def delay(self, seconds: float) -> None:
        self._delay_s = seconds

    def drop(self, ways: Sequence[Way]) -> None:
        """Bytes vanish, and neither end is told."""
        self._dropping = ways

    def cut(self) -> None:
        """Every connection breaks, and so does each new one."""
        self._is_cut = True
        for transport in list(self._open):
            transport.abort()

    def mend(self) -> None:
        """As in TCP, a connection that has lost bytes can't go on."""
        self._delay_s, self._dropping, self._is_cut = 0, (), False
        while self._spoilt:
            self._spoilt.pop().abort()

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        task = asyncio.create_task(self._join(reader, writer))
        self._carrying.add(task)
        task.add_done_callback(self._carrying.discard)

    async def _join(self, near: asyncio.StreamReader, to_near: asyncio.StreamWriter) -> None:
        ends = [to_near.transport]
        ways: list[asyncio.Task[None]] = []
        try:
            if not self._is_cut and (far := await self._connect()):
                ends.append(far[1].transport)
                self._open.update(ends)
                ways = [
                    asyncio.create_task(self._carry(near, far[1], "requests")),
                    asyncio.create_task(self._carry(far[0], to_near, "answers")),
                ]
                await asyncio.wait(ways, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for way in ways:
                way.cancel()
            for end in ends:
                self._open.discard(end)
                self._spoilt.discard(end)
                end.close()

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter] | None:
        first = next(self._turns)
        for step in range(len(self._behind)):
            with suppress(OSError):
                return await asyncio.open_connection(
                    LOOPBACK, self._behind[(first + step) % len(self._behind)]
                )
        return None

    async def _carry(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, way: Way) -> None:
        clock = asyncio.get_running_loop().time
        chunks: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(CHUNKS_IN_FLIGHT_MAX)

        async def take_in() -> None:
            with suppress(OSError):
                while chunk := await reader.read(CHUNK_BYTES):
                    await chunks.put((clock() + self._delay_s, chunk))
            await chunks.put((0, b""))

        taking = asyncio.create_task(take_in())
        try:
            while (item := await chunks.get())[1] and not writer.is_closing():
                if (wait_s := item[0] - clock()) > 0:
                    await asyncio.sleep(wait_s)
                if way in self._dropping:
                    self._spoilt.add(writer.transport)
                elif not writer.is_closing():
                    writer.write(item[1])
                    await writer.drain()
        except OSError:
            return
        finally:
            taking.cancel()
