import asyncio

from farside.store import keys
from tests.support.system import wait_until
from tests.support.tables import eventually, seated, store_of

ALWAYS_OFFERED = {"kind": "research"}


async def test_a_match_comes_back_the_same_from_its_snapshot_a_damaged_one_or_none(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan")
    async with seated(system, 3) as kept, seated(system, 3) as damaged, seated(system, 3) as deleted:
        tables = (kept, damaged, deleted)

        async def frames():
            return [await client.get_frame(table.match_id) for table in tables for client in table.clients]

        for table in tables:
            for _ in range(110):
                frame = await table.turn()
                await table.play(frame, ALWAYS_OFFERED if ALWAYS_OFFERED in frame.offers else frame.offers[0])
        before = await frames()
        with store_of(system) as store:
            snapshots = [keys.keys_of(table.match_id).snapshot(table.match_id) for table in tables]
            assert store.exists(*snapshots) == 3
            store.set(snapshots[1], store.get(snapshots[1])[:-20])
            store.delete(snapshots[2])

        await asyncio.to_thread(system.kill, "match-1")

        assert await frames() == before
        metrics = system.metrics("match-1")
        assert metrics['farside_rebuilds_total{start="snapshot"}'] == 1
        assert metrics['farside_rebuilds_total{start="blank"}'] == 2
        for table in tables:
            assert await table.finish()


async def test_a_finished_match_is_packed_and_reads_as_before(system):
    async with seated(system) as table:
        await table.finish()
        client, shard = table.clients[0], keys.keys_of(table.match_id)
        exported = await client.export(table.match_id)

        with store_of(system) as store:
            await asyncio.to_thread(wait_until, lambda: store.exists(shard.packed(table.match_id)))
            assert not store.exists(shard.stream(table.match_id), shard.snapshot(table.match_id))

        assert await client.export(table.match_id) == exported
        assert await client.get_frame(table.match_id) == table.watchers[0].frames[-1]


async def test_hosted_bots_play_on_after_a_crash_with_nobody_watching(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan")
    async with seated(system, 1, game=None) as table:
        host, bots = table.clients[0], ["bot:sensible", "bot:random"]
        new = await host.create_match("deep-scan", bots, options={"round_limit": 5}, bot_pace_ms=100)

        await asyncio.to_thread(system.crash_and_restart)

        (match,) = await eventually(lambda: host.list_matches(status="finished"))
        assert (match.match_id, match.result.ending) == (new.match_id, "round_limit")
