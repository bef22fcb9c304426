"""A stream for the transports that pull: HTTP and gRPC."""

import asyncio
from collections import deque

from farside.gateway import metrics
from farside.gateway.api import Cancel, Reply
from farside.runtime.refusals import Refusal, unavailable

UNREAD_ITEMS_MAX = 512


class QueuedSink:
    def __init__(self) -> None:
        self._items: deque[Reply] = deque()
        self._news = asyncio.Event()
        self.on_drop: Cancel = lambda: None
        self._ended = False
        self._refusal: Refusal | None = None

    def item(self, reply: Reply) -> None:
        if self._ended:
            return
        self._items.append(reply)
        self._news.set()
        if len(self._items) > UNREAD_ITEMS_MAX:
            self.drop()

    def drop(self) -> None:
        """Lets go of all that is held for a reader that has stalled."""
        self._items.clear()
        if not self._ended:
            metrics.STALLED.inc()
            self.end(unavailable("You fell too far behind."))
            asyncio.get_running_loop().call_soon(self.on_drop)

    def end(self, refusal: Refusal | None) -> None:
        if not self._ended:
            self._ended, self._refusal = True, refusal
            self._news.set()

    async def next(self) -> Reply | None:
        """None at the end. A stream that was cut short raises its Refusal."""
        while not self._items and not self._ended:
            self._news.clear()
            await self._news.wait()
        if self._items:
            return self._items.popleft()
        if self._refusal:
            raise self._refusal
        return None
