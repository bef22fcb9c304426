"""Bounded caches."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Coroutine
from time import monotonic
from typing import Any, Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

_BYTES_FOR_A_KEY = 500


class BoundedCache(dict[K, V]):
    """When it is full, the older half goes. That keeps a read as cheap as a plain dict's."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self._size = size

    def put(self, key: K, value: V) -> None:
        if len(self) >= self._size:
            for old in list(self)[: self._size // 2 + 1]:
                del self[old]
        self[key] = value


class SharedCache(Generic[K, V]):
    """For values that are costly to build. All who ask at once share one build, and a failed one isn't kept.

    Beyond `bytes_max`, what was used longest ago goes. Nothing is given that is older than `life_s`.
    """

    def __init__(self, bytes_max: int, size_of: Callable[[V], int], life_s: float) -> None:
        self._bytes_max, self._size_of, self._life_s = bytes_max, size_of, life_s
        self._kept: OrderedDict[K, tuple[V, int, float]] = OrderedDict()
        self._bytes = 0
        self._building: dict[K, asyncio.Task[V]] = {}

    def peek(self, key: K) -> V | None:
        if key not in self._kept:
            return None
        value, _, until = self._kept[key]
        self._kept.move_to_end(key)
        return value if monotonic() < until else None

    async def get(self, key: K, build: Callable[[], Coroutine[Any, Any, V]]) -> V:
        if (value := self.peek(key)) is not None:
            return value
        if key not in self._building:
            task = self._building[key] = asyncio.create_task(build())
            task.add_done_callback(lambda _: self._built(key))
        # One who stops waiting doesn't stop it for the others.
        return await asyncio.shield(self._building[key])

    def _built(self, key: K) -> None:
        task = self._building.pop(key)
        if not task.cancelled() and task.exception() is None:
            self.put(key, task.result())

    def put(self, key: K, value: V) -> None:
        if old := self._kept.pop(key, None):
            self._bytes -= old[1]
        if (size := self._size_of(value) + _BYTES_FOR_A_KEY) > self._bytes_max:
            return
        self._kept[key] = (value, size, monotonic() + self._life_s)
        self._bytes += size
        while self._bytes > self._bytes_max:
            self._bytes -= self._kept.popitem(last=False)[1][1]
