import asyncio

import pytest

from farside.runtime.cache import SharedCache


async def test_all_who_ask_at_once_share_a_build_even_if_the_first_leaves():
    cache, built, go = SharedCache(10_000, len, 60), [], asyncio.Event()

    async def build():
        built.append(1)
        await go.wait()
        return b"part"

    first, *others = [asyncio.create_task(cache.get("a", build)) for _ in range(3)]
    await asyncio.sleep(0)
    first.cancel()
    go.set()

    assert await asyncio.gather(*others, cache.get("a", build)) == [b"part"] * 3
    assert (cache.peek("a"), built) == (b"part", [1])


async def test_a_failed_build_is_tried_again():
    cache = SharedCache(10_000, len, 60)

    async def fail():
        raise KeyError

    with pytest.raises(KeyError):
        await cache.get("a", fail)
    assert await cache.get("a", lambda: asyncio.sleep(0, b"part")) == b"part"


def test_what_is_least_used_too_large_or_too_old_is_not_kept():
    cache, stale = SharedCache(10_000, len, 60), SharedCache(10_000, len, 0)
    for key in "ab":
        cache.put(key, bytes(4_000))
    cache.peek("a")
    cache.put("c", bytes(4_000))
    cache.put("d", bytes(10_000))
    stale.put("a", b"part")

    assert [key for key in "abcd" if cache.peek(key)] == ["a", "c"]
    assert stale.peek("a") is None
