import asyncio
from contextlib import asynccontextmanager

import pytest

from farside.runtime.process import CannotStart
from farside.store import keys, leases
from farside.store.connection import FORMAT_VERSION, Store


@asynccontextmanager
async def connected(url):
    store = Store(url)
    try:
        yield store
    finally:
        await store.close()


async def test_a_new_store_gets_the_format_and_a_newer_one_is_refused_untouched(redis_url):
    async with connected(redis_url) as store:
        await store.open()
        assert await store.call("GET", keys.FORMAT) == b"%d" % FORMAT_VERSION
        await store.call("INCR", keys.FORMAT)

        with pytest.raises(CannotStart, match="Upgrade Farside"):
            await store.open()

        assert await store.calls([("GET", keys.FORMAT), ("DBSIZE",)]) == [b"%d" % (FORMAT_VERSION + 1), 1]


async def test_settings_that_can_lose_moves_are_named(redis_server):
    async with connected(redis_server.url) as store:
        assert await store.durability_faults() == []

        await store.call("CONFIG SET", "appendfsync", "everysec")

        assert await store.durability_faults() == ["the store's appendfsync is everysec, and must be always."]


async def test_a_lease_keeps_others_out_and_passes_on_its_play_time(redis_url):
    async def renew(holder, keep=True, **times):
        return (await leases.renew(store, holder, [leases.LeaseRequest(3, keep, times)]))[0]

    async with connected(redis_url) as store:
        assert await renew("one here:1 a") == leases.Taken({})
        await store.call("ZADD", keys.BY_SHARD[3].due("chess"), 900, "due", 90_000, "far")
        assert await renew("one here:1 a", chess=700) == leases.Kept(["due"], ["chess"])
        assert await renew("one here:1 a", chess=700, go=5) == leases.Kept(["due"], ["chess"])
        assert await renew("two there:2 b") is None
        assert await renew("one here:1 restarted") == leases.Taken({"chess": 700, "go": 5})

        await renew("one here:1 restarted", keep=False, chess=800)

        assert await renew("two there:2 b") == leases.Taken({"chess": 800, "go": 5})
        assert (await leases.owners(store))[2:5] == [None, "there:2", None]


def test_a_match_id_always_names_the_same_shard():
    assert [keys.shard_of(f"match-{number}") for number in range(4)] == [13, 11, 1, 7]


async def test_a_call_that_is_given_up_leaves_its_reply_to_nobody(redis_url):
    async with connected(redis_url) as store:
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(store.call("BLPOP", "list", 0), 0.05)

        assert await store.calls([("ECHO", "a"), ("GET", "nothing"), ("INCRBY", "n", 2)]) == [b"a", None, 2]


async def test_a_url_gives_the_password_and_the_database(redis_url):
    server = redis_url.removesuffix("/0")
    async with connected(f"{server}/1") as other, connected(redis_url) as store:
        await other.call("SET", "where", "one")
        assert await store.call("GET", "where") is None
    async with connected(f"redis://:wrong@{server.rpartition('@')[2]}") as store:
        with pytest.raises(CannotStart, match="password"):
            await store.open()
