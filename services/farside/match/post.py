"""Sends batches to the rules workers as Celery tasks, and reads their verdicts back from the broker."""

import asyncio
import itertools
import queue
import secrets
import threading
from collections.abc import Callable
from typing import Any

from google.protobuf.message import DecodeError

from farside.runtime import broker
from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.v1.rules_pb2 import Batch, Verdicts

UNSENT_BATCHES_MAX = 256
TASK_LIFE_S = 30

log = Log(__name__)


class Post:
    """Neither direction promises delivery. A lane's deadline covers every loss."""

    def __init__(self, broker_url: str) -> None:
        self.redis = Store(broker_url)
        self.reply_to = f"farside:verdicts:{secrets.token_hex(8)}"
        self.expected: dict[int, Callable[[Verdicts], None]] = {}
        self._ids = itertools.count(1)
        self._app = broker.celery_app(broker_url)
        self._unsent: queue.SimpleQueue[tuple[str, int, bytes]] = queue.SimpleQueue()
        # Publishing blocks, so it stays off the event loop.
        threading.Thread(target=self._publish, name="publisher", daemon=True).start()

    def send(self, queue_name: str, batch: Batch, answered: Callable[[Verdicts], None]) -> int:
        batch.id, batch.reply_to = next(self._ids), self.reply_to
        self.expected[batch.id] = answered
        if self._unsent.qsize() < UNSENT_BATCHES_MAX:
            self._unsent.put((queue_name, batch.id, batch.SerializeToString()))
        return batch.id

    def _publish(self) -> None:
        producer: Any = None
        while True:
            queue_name, batch_id, body = self._unsent.get()
            # The second try is for a connection that went stale while the broker restarted.
            for _ in range(2):
                try:
                    producer = producer or self._app.amqp.Producer(self._app.connection_for_write())
                    self._send_task(producer, queue_name, batch_id, body)
                    break
                except Exception:
                    if producer:
                        producer.connection.collect()
                    producer = None

    def _send_task(self, producer: Any, queue_name: str, batch_id: int, body: bytes) -> None:
        # `argsrepr` keeps the batch, which is all secrets, out of Celery's headers and log records.
        self._app.send_task(
            broker.TASK,
            (body,),
            task_id=f"{self.reply_to[-16:]}-{batch_id}",
            queue=queue_name,
            producer=producer,
            expires=TASK_LIFE_S,
            ignore_result=True,
            argsrepr="(batch)",
            kwargsrepr="{}",
        )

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
