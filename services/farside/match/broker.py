"""Sends batches to the rules workers as Celery tasks, and reads their verdicts back from the broker."""

import asyncio
import itertools
import secrets
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import msgspec
from google.protobuf.message import DecodeError
from kombu import Connection, Producer
from kombu.transport import virtual

from farside.runtime import celery_protocol
from farside.runtime.logs import Log
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.store.connection import Command, Store
from farside.v1.rules_pb2 import Batch, Verdicts

UNSENT_BATCHES_MAX = 256
UNCLAIMED_TASKS_MAX = 200
TASK_LIFE_S = 30

log = Log(__name__)


class _Channel(virtual.Channel):
    """kombu's Redis channel blocks. This one leaves the same message for the event loop to push."""

    put: Callable[[str, bytes], None]

    def _put(self, queue: str, message: dict[str, Any], **_: Any) -> None:
        self.put(queue, msgspec.json.encode(message))


class _Transport(virtual.Transport):
    Channel = _Channel


class Broker:
    """Neither direction promises delivery. A job queue's deadline covers every loss."""

    def __init__(self, broker_url: str) -> None:
        self.redis = Store(broker_url)
        self.reply_to = f"farside:verdicts:{secrets.token_hex(8)}"
        self.expected: dict[int, Callable[[Verdicts], None]] = {}
        self._ids = itertools.count(1)
        self._unsent: list[Command] = []
        self._pushing = False
        channel: Any = Connection(transport=_Transport).channel()
        channel.put = self._queue
        self._producer = Producer(channel, serializer="farside")
        # `argsrepr` keeps the batch, which is all secrets, out of Celery's headers and log records.
        amqp: Any = celery_protocol.celery_app(broker_url).amqp
        task = amqp.as_task_v2(
            "", celery_protocol.TASK, ignore_result=True, argsrepr="(batch)", kwargsrepr="{}"
        )
        self._headers = task.headers

    def send(self, queue_name: str, batch: Batch, answered: Callable[[Verdicts], None]) -> int:
        batch_id = batch.id = next(self._ids)
        batch.reply_to, batch.expires_s = self.reply_to, time.time() + TASK_LIFE_S
        self.expected[batch_id] = answered
        if len(self._unsent) < UNSENT_BATCHES_MAX:
            headers = self._headers | {"id": f"{self.reply_to[-16:]}-{batch_id}"}
            self._producer.publish(((batch.SerializeToString(),), {}, {}), queue_name, headers=headers)
        return batch_id

    def _queue(self, queue_name: str, message: bytes) -> None:
        self._unsent.append(("LPUSH", queue_name, message))
        if not self._pushing:
            self._pushing = True
            spawn(self._push())

    async def _push(self) -> None:
        try:
            while self._unsent:
                pushes, self._unsent = self._unsent, []
                with suppress(Refusal):
                    await self.redis.calls(pushes)
        finally:
            self._pushing = False

    async def receive(self) -> None:
        while True:
            try:
                popped = await self.redis.call("BLMPOP", 2, 1, self.reply_to, "LEFT", "COUNT", 64)
            except Refusal:
                await asyncio.sleep(0.1)
                continue
            for body in popped[1] if popped else ():
                try:
                    verdicts = Verdicts.FromString(body)
                    if answered := self.expected.pop(verdicts.id, None):
                        answered(verdicts)
                except DecodeError as error:
                    log.error("a worker's answer is unreadable", error)

    async def manifests(self) -> list[bytes]:
        """Each game's, as its workers last announced it."""
        return list(await self.redis.call("HVALS", celery_protocol.GAMES_KEY))

    async def board(self, game_id: str) -> bytes | None:
        announced: bytes | None = await self.redis.call("HGET", celery_protocol.BOARDS_KEY, game_id)
        return announced

    async def trim(self, queue_names: Iterable[str]) -> None:
        await self.redis.calls([("LTRIM", name, 0, UNCLAIMED_TASKS_MAX) for name in queue_names])
