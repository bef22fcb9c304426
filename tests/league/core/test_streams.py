import asyncio
from functools import partial

import msgspec
import pytest

from farside.runtime.process import now_ms
from farside.store import keys
from farside.store.connection import Store
from farside.store.league.aggregates import Aggregates
from farside.store.league.pubsub import PubSub
from farside.store.league.results import Finished, Published, ResultStream, Ruled, TableResult
from farside.v1 import table_pb2
from tests.support.tables import WAIT_S_MAX, refusal_of


class Counted(msgspec.Struct):
    number: int


@pytest.fixture
async def store(redis_url):
    opened = Store(redis_url)
    yield opened
    await opened.close()


def counters(store):
    return Aggregates(store, "counter", Counted, lambda _: (), lambda seen, event: (*seen, event.number))


async def test_racing_instances_each_decide_on_the_latest_state(store):
    one, other = counters(store), counters(store)
    await asyncio.gather(*(each.change("c", lambda seen: [Counted(len(seen))]) for each in [one, other] * 15))
    assert await one.get("c") == await other.get("c") == await counters(store).get("c") == tuple(range(30))
    assert await store.call("ZRANGE", one.index, 0, -1) == [b"c"]


async def test_creating_twice_changes_nothing(store):
    await counters(store).create("c", [Counted(1)])
    assert await counters(store).create("c", [Counted(2)]) == (1,)


async def test_an_event_that_could_not_be_read_back_is_not_stored(store):
    with pytest.raises(msgspec.ValidationError):
        await counters(store).change("c", lambda _: [Counted("one")])
    assert await counters(store).history("c") == []


async def test_erasing_leaves_only_the_last_event_and_reaches_another_cache(store):
    one, other = counters(store), counters(store)
    await other.create("c", [Counted(7), Counted(8)])
    await one.change("c", lambda _: [Counted(0)], erase=True)
    assert await one.history("c") == [Counted(0)] * 3
    assert (await other.get("c"))[-1] == 0


async def test_the_bell_tells_of_another_instances_change(store):
    pubsub, watched = PubSub(store), counters(store)
    running = asyncio.create_task(pubsub.run())
    with pubsub.listening(watched.topic("c")) as listener:
        async with asyncio.timeout(WAIT_S_MAX):
            await listener.notified()  # Every listener is woken once it has connected.
            await counters(store).create("c", [Counted(1)])
            await listener.notified()
    running.cancel()
    assert await watched.get("c") == (1,)


async def finish(store, match_id, **fields):
    match = table_pb2.Match(match_id=match_id, game="g", result={"ranks": [1, 2]}, **fields)
    shard, summary = keys.keys_of(match_id), match.SerializeToString()
    await store.calls(
        [("XADD", shard.outbox, "*", "match", summary), ("HSET", shard.summaries, match_id, summary)]
    )


async def test_each_result_is_copied_once_by_racing_instances_and_outboxes_are_emptied(store):
    ids = [f"match-{number:04}" for number in range(60)]
    instances = [ResultStream(store, PubSub(store)) for _ in range(3)]
    # The second time is as if an instance had died between copying and trimming.
    for _ in range(2):
        await asyncio.gather(*map(partial(finish, store), ids))
        await asyncio.gather(*(each.collect() for each in instances))
    assert sorted(record.match_id for record in await instances[0].read(0)) == ids
    assert await store.calls([("XLEN", shard.outbox) for shard in keys.BY_SHARD]) == [0] * keys.SHARDS
    assert (await instances[1].of_matches([ids[3], "no-such-match"])).keys() == {ids[3]}


async def test_a_result_is_published_only_once_its_delay_is_out_and_its_table_is_open(store):
    results, now = ResultStream(store, PubSub(store)), now_ms()
    await finish(store, "still-delayed", finished_ms=now, delay_s=3600)
    await finish(store, "delay-is-out", finished_ms=now - 5000, delay_s=1)
    await finish(store, "closed-table", finished_ms=now - 5000, closed=True)
    await results.collect()
    assert all(isinstance(each, Finished) and each.withheld_until_ms for each in await results.read(0))
    await results.publish()
    assert await results.read(3) == [Published("delay-is-out")]
    await store.call("SADD", keys.keys_of("closed-table").opened, "closed-table")
    await results.publish()
    assert await results.read(4) == [Published("closed-table")]


async def test_a_ruling_is_recorded_once_and_consumed_from_a_shared_cursor(store):
    results, taken = ResultStream(store, PubSub(store)), []
    ruling = Ruled(
        ruling_id="r",
        match_id="m",
        kind="in_person",
        outcome=TableResult(game="g", players=("a", "b"), ranks=(1, 1)),
    )

    async def take(records):
        taken.extend(records)

    for _ in range(2):
        await results.rule(ruling)
        await ResultStream(store, PubSub(store)).consume("test", take)
    assert taken == [ruling]
    assert (
        await refusal_of(results.rule(Ruled(ruling_id="s", match_id="m", kind="corrected")))
    ).code == "bad_request"
