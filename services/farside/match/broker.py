"""Sends batches to the rules workers as Celery tasks, and reads their verdicts back from the broker."""

import asyncio
import itertools
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from typing import Any

from google.protobuf.message import DecodeError

from farside.runtime import celery_protocol
from farside.runtime.celery_protocol import packed, unanswered
from farside.runtime.logs import Log
from farside.store.connection import Store
from farside.store.resp import Connection
from farside.v1.rules_pb2 import Batch, Verdicts

UNSENT_BYTES_MAX = 64 * 2**20
UNCLAIMED_TASKS_MAX = 200
TASK_LIFE_S = 30
POPS_AHEAD = 32
POP_WAIT_S = 2

log = Log(__name__)
_PING = packed("PING")


class Broker:
    """Neither direction promises delivery. A job queue's deadline covers every loss."""

    def __init__(self, broker_url: str) -> None:
        self.redis = Store(broker_url, what="broker")
        self.reply_to = f"farside:verdicts:{secrets.token_hex(8)}"
        self.expected: dict[int, Callable[[Verdicts], None]] = {}
        self._ids = itertools.count(1)
        self._pushes: asyncio.Transport | None = None

    def send(self, queue_name: str, batch: Batch, answered: Callable[[Verdicts], None]) -> int:
        batch_id = batch.id = next(self._ids)
        batch.reply_to, batch.expires_s = self.reply_to, time.time() + TASK_LIFE_S
        self.expected[batch_id] = answered
        pushes = self._pushes
        if pushes and not pushes.is_closing() and pushes.get_write_buffer_size() < UNSENT_BYTES_MAX:
            task = celery_protocol.task_message(
                f"{self.reply_to[-16:]}-{batch_id}", batch.SerializeToString()
            )
            pushes.write(unanswered("LPUSH", queue_name, task))
        return batch_id

    async def receive(self) -> None:
        """Keeps one connection for tasks and one for verdicts, and replaces both when either fails."""
        while True:
            with suppress(OSError), ExitStack() as opened:
                pushes = await self.redis.redis.connect()
                opened.callback(pushes.transport.abort)
                pops = await self.redis.redis.connect()
                opened.callback(pops.transport.abort)
                self._pushes = pushes.transport
                await self._listen(pushes, pops)
            await asyncio.sleep(0.1)

    async def _listen(self, pushes: Connection, pops: Connection) -> None:
        # Redis works through a connection's pops one at a time, so many can be asked for in one write.
        more_pops = packed("BLPOP", self.reply_to, POP_WAIT_S) * POPS_AHEAD
        count = itertools.count(1)

        def popped(reply: Any) -> None:
            if isinstance(reply, Exception):
                pops.transport.abort()
                return
            if next(count) % POPS_AHEAD == 0:
                pops.transport.write(more_pops)
            silent.discard(pops)
            if reply:
                self._hear(reply[1])

        silent: set[Connection] = set()
        pops.on_reply, pushes.on_reply = popped, lambda _: silent.discard(pushes)
        pops.transport.write(more_pops * 2)
        while not silent and not pushes.lost.done() and not pops.lost.done():
            silent |= {pushes, pops}
            pushes.transport.write(_PING)
            await asyncio.wait(
                [pushes.lost, pops.lost], timeout=2 * POP_WAIT_S, return_when="FIRST_COMPLETED"
            )

    def _hear(self, body: bytes) -> None:
        try:
            verdicts = Verdicts.FromString(body)
        except DecodeError as error:
            log.error("a worker's answer is unreadable", error)
            return
        if answered := self.expected.pop(verdicts.id, None):
            answered(verdicts)

    async def manifests(self) -> list[bytes]:
        """Each game's, as its workers last announced it."""
        return list(await self.redis.call("HVALS", celery_protocol.GAMES_KEY))

    async def board(self, game_id: str) -> bytes | None:
        announced: bytes | None = await self.redis.call("HGET", celery_protocol.BOARDS_KEY, game_id)
        return announced

    async def trim(self, queue_names: Iterable[str]) -> None:
        await self.redis.calls([("LTRIM", name, 0, UNCLAIMED_TASKS_MAX) for name in queue_names])
