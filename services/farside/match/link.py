"""The match service's end of one gateway's stream: what is waiting to be written to it."""

import asyncio
from collections.abc import AsyncIterator

from farside.runtime.refusals import Refusal
from farside.v1.match_pb2 import Delivery, LinkResponse

BATCH_BYTES_MAX = 2**20
BACKLOG_BATCHES_MAX = 128


class GatewayLink:
    def __init__(self) -> None:
        self.subscriptions: set[tuple[str, int]] = set()
        self.closed = self._cut = False
        self._batches = [LinkResponse()]
        self._bytes = 0
        self._news = asyncio.Event()

    def deliver(self, delivery: Delivery, size: int) -> None:
        self._batch(size).deliveries.append(delivery)

    def answer(self, call_id: int, refusal: Refusal | None) -> None:
        if refusal is None:
            self._batch(8).done.append(call_id)
        else:
            answer = self._batch(200).answers.add(id=call_id)
            answer.refusal.code, answer.refusal.message = refusal.code, refusal.message

    def show(self, call_id: int, delivery: Delivery) -> None:
        self._batch(len(delivery.frame)).answers.add(id=call_id, delivery=delivery)

    def drop(self, match_id: str) -> None:
        self._batch(40).dropped.append(match_id)

    def echo(self) -> None:
        """Answers a heartbeat, so that the gateway knows that the link works both ways."""
        self._news.set()

    def close(self) -> None:
        self.closed = True
        self._news.set()

    def _batch(self, size: int) -> LinkResponse:
        self._bytes += size
        if self._bytes > BATCH_BYTES_MAX:
            self._bytes = size
            if len(self._batches) >= BACKLOG_BATCHES_MAX:
                # A gateway that has stopped reading is cut off. Its clients resume from the store.
                self._batches, self._cut = [], True
                self.close()
            self._batches.append(LinkResponse())
        self._news.set()
        return self._batches[-1]

    async def batches(self) -> AsyncIterator[LinkResponse]:
        """The first is empty, and tells the gateway that the link is up."""
        while not self._cut:
            closing = self.closed
            batches, self._batches, self._bytes = self._batches, [LinkResponse()], 0
            self._news.clear()
            for batch in batches:
                yield batch
            if closing:
                return
            await self._news.wait()
