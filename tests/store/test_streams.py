import asyncio

import pytest

from farside.runtime.refusals import Refusal
from farside.store import streams
from farside.store.connection import Store
from farside.store.streams import Append, Appender, WrongVersion

LEASE, ONE, TWO, NOTE = "{t}lease", "{t}one", "{t}two", "{t}note"


@pytest.fixture
async def store(redis_url):
    opened = Store(redis_url)
    yield opened
    await opened.close()


def to(stream, expected, *records, commands=(), holder=""):
    return Append(LEASE, holder, stream, expected, records, commands)


async def test_records_are_read_back_in_order_between_any_two_versions(store):
    records = [b"%d" % number for number in range(streams.READ_RECORDS_MAX + 5)]

    await streams.append(store, [to(ONE, 0, *records[:3]), to(ONE, 3, *records[3:])])

    assert await streams.read(store, ONE) == records
    assert await streams.read(store, ONE, 2, 4) == records[2:4]
    assert await streams.read(store, ONE, len(records)) == []
    assert await streams.read(store, TWO) == []


@pytest.mark.parametrize("expected", [0, 2])
async def test_a_wrong_version_writes_nothing_and_spares_the_rest_of_its_batch(store, expected):
    await streams.append(store, [to(ONE, 0, b"first")])

    wrong, right = await streams.append(
        store, [to(ONE, expected, b"wrong", commands=[("SET", NOTE, 1)]), to(TWO, 0, b"right")]
    )

    assert (type(wrong), wrong.found, right) == (WrongVersion, 1, None)
    assert [await streams.read(store, ONE), await streams.read(store, TWO)] == [[b"first"], [b"right"]]
    assert await store.call("GET", NOTE) is None


async def test_only_the_holder_of_the_lease_appends(store):
    await store.call("SET", LEASE, "new owner")

    old, new = await streams.append(
        store, [to(ONE, 0, b"old", holder="old owner"), to(ONE, 0, b"new", holder="new owner")]
    )

    assert (old.code, new) == ("unavailable", None)
    assert await streams.read(store, ONE) == [b"new"]


async def test_of_many_writers_at_one_version_exactly_one_wins(store):
    racing = (Appender(store).append(to(ONE, 0, b"%d" % writer)) for writer in range(20))

    outcomes = await asyncio.gather(*racing, return_exceptions=True)

    assert await streams.read(store, ONE) == [b"%d" % outcomes.index(None)]
    assert sum(isinstance(outcome, WrongVersion) for outcome in outcomes) == 19


async def test_appends_that_wait_together_go_as_one_batch(store):
    sizes = []
    appender = Appender(store, lambda size, seconds: sizes.append(size))

    await asyncio.gather(*(appender.append(to(f"{{t}}{number}", 0, b"x")) for number in range(100)))

    assert sizes == [100]


async def test_a_packed_stream_reads_the_same_and_keeps_its_version(store):
    records = [b"a", b"b", b"c"]
    packing = [("HSET", ONE + ":packed", "version", 3, "records", streams.pack(records)), ("DEL", ONE)]
    await streams.append(store, [to(ONE, 0, *records), to(ONE, 3, commands=packing)])

    (again,) = await streams.append(store, [to(ONE, 0, b"a new match with the same id")])

    assert again.found == 3
    assert (await streams.read(store, ONE), await streams.read(store, ONE, 1, 2)) == (records, [b"b"])


async def test_what_was_acknowledged_survives_a_kill_and_the_script_is_loaded_again(redis_server):
    store = Store(redis_server.url)
    await Appender(store).append(to(ONE, 0, b"kept"))

    redis_server.kill()
    with pytest.raises(Refusal, match="didn't answer"):
        await Appender(store).append(to(ONE, 1, b"lost"))
    redis_server.start()
    await Appender(store).append(to(ONE, 1, b"next"))

    assert await streams.read(store, ONE) == [b"kept", b"next"]
    await store.close()


async def test_a_full_store_refuses_an_append_whole_and_can_still_make_room(redis_server):
    store = Store(redis_server.url)
    await Appender(store).append(to(ONE, 0, b"kept", commands=[("SET", NOTE, "old")]))
    await store.call("CONFIG SET", "maxmemory", 1)

    with pytest.raises(Refusal, match="out of room"):
        await Appender(store).append(to(ONE, 1, b"lost", commands=[("DEL", NOTE)]))

    assert (await streams.read(store, ONE), await store.call("GET", NOTE)) == ([b"kept"], b"old")
    assert await streams.append(store, [to(ONE, 1, commands=[("DEL", NOTE)])], frees_room=True) == [None]
    await store.close()
