"""Wakes listeners on every instance. A message carries only a topic: the listener reads what changed."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from farside.runtime import rest
from farside.runtime.refusals import Refusal
from farside.store.connection import Command, Store
from farside.store.league.keys import PREFIX

TOPICS_KEY = PREFIX + "bell"
MESSAGES_KEPT = 10_000
BLOCK_MS = 2_000


def publish(topic: str) -> Command:
    """A command to run in the same append as the change that it announces."""
    return ("XADD", TOPICS_KEY, "MAXLEN", "~", MESSAGES_KEPT, "*", "topic", topic)


class Listener(asyncio.Event):
    async def notified(self, timeout_s: float | None = None) -> None:
        """Returns at once if a topic was published since the last call, and at the timeout at the latest."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await self.wait()
        self.clear()


class PubSub:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._listeners: dict[str, set[Listener]] = {}

    @contextmanager
    def listening(self, *topics: str) -> Iterator[Listener]:
        """Listen first and read afterwards, and nothing is missed."""
        listener = Listener()
        for topic in topics:
            self._listeners.setdefault(topic, set()).add(listener)
        try:
            yield listener
        finally:
            for topic in set(topics):
                self._listeners[topic].discard(listener)
                if not self._listeners[topic]:
                    del self._listeners[topic]

    async def run(self) -> None:
        while True:
            with suppress(Refusal):
                await self._follow()
            await asyncio.sleep(0.2)

    async def _follow(self) -> None:
        newest = await self._store.call("XREVRANGE", TOPICS_KEY, "+", "-", "COUNT", 1)
        last, missed_some = newest[0][0] if newest else "0-0", True
        while True:
            for topic in self._listeners if missed_some else ():
                self._wake(topic)
            reply = await self._store.call("XREAD", "BLOCK", BLOCK_MS, "STREAMS", TOPICS_KEY, last)
            messages = reply[0][1] if reply else []
            for _, fields in messages:
                rest.stir()
                self._wake(fields[1].decode())
            last, missed_some = messages[-1][0] if messages else last, len(messages) >= MESSAGES_KEPT

    def _wake(self, topic: str) -> None:
        for listener in self._listeners.get(topic, ()):
            listener.set()
