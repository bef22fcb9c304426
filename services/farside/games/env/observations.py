"""A vector of fixed size for any view, by feature hashing."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

MAGNITUDE_MAX = 1_000_000.0


def vector_of(seen: Any, size: int) -> NDArray[np.float32]:
    """Each value adds 1 at the hash of its path and value. A number also adds itself at its path's."""
    found = list(_features("", seen))
    cells, amounts = [_hash(name) % size for name, _ in found], [amount for _, amount in found]
    return np.bincount(cells, amounts, size).clip(-MAGNITUDE_MAX, MAGNITUDE_MAX).astype(np.float32)


def _features(path: str, value: Any) -> Iterator[tuple[str, float]]:
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _features(f"{path}.{name}", each)
    elif isinstance(value, list | tuple) or (isinstance(value, str) and len(value) > 1):
        # A long string is often a board, with a character for each cell.
        yield f"{path} length", len(value)
        for index, each in enumerate(value):
            yield from _features(f"{path}.{index}", each)
    else:
        yield f"{path}={value}", 1
        if type(value) in (int, float):
            yield path, max(-MAGNITUDE_MAX, min(MAGNITUDE_MAX, value))


@lru_cache(maxsize=2**16)
def _hash(name: str) -> int:
    return crc32(name.encode())
