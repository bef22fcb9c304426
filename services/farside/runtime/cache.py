"""A bounded cache."""

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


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
