"""Replicas, Sentinel and a cluster, all real. `python -m loadtest chaos` does the same under load."""

import asyncio
import signal
from contextlib import asynccontextmanager, suppress

import pytest

from farside.maintenance.backup import back_up
from farside.runtime.refusals import Refusal
from farside.store import keys, primary, streams
from farside.store.cluster import slot_of
from farside.store.connection import Store
from farside.supervisor.terminal import CannotServe
from loadtest.chaos.fleet import Fleet, FleetSize
from tests.support.tables import eventually

SHARD = keys.BY_SHARD[3]
STREAM = SHARD.stream("a-match")


@asynccontextmanager
async def stores(folder, **size):
    async with Fleet(folder, FleetSize(down_after_ms=500, **size)) as fleet:
        await fleet.bring_up_stores()
        store = Store(fleet.store_url, replica_acks=1)
        try:
            await store.open()
            yield fleet, store
        finally:
            await store.close()


async def append(store, version):
    """With a result for the outbox, as a match's last move has."""
    commands = [("XADD", SHARD.outbox, "*", "match", version)]
    each = streams.Append(SHARD.lease, "", STREAM, version, [b"%d" % version], commands)
    return (await streams.append(store, [each]))[0]


async def stored(store):
    async def read():
        with suppress(Refusal):
            return [await streams.read(store, STREAM), await store.call("XLEN", SHARD.outbox)]

    return await eventually(read)


async def test_a_write_in_doubt_is_shown_to_nobody_and_sentinel_is_followed(tmp_path, monkeypatch):
    async with stores(tmp_path, replicas=1) as (fleet, store):
        reader, careless = Store(fleet.store_url, replica_acks=1), Store(fleet.store_url)
        assert await append(store, 0) is None
        assert (await asyncio.to_thread(back_up, fleet.store_url, tmp_path / "backup", live=True)).keys == 3

        with monkeypatch.context() as patch:
            patch.setattr(primary, "RECEIVED_MS_MAX", 20)
            patch.setattr(primary, "SYNCED_MS_MAX", 20)
            fleet.signal("store-2", signal.SIGSTOP)
            fleet.stores.ask("store-1", "CLIENT", "KILL", "TYPE", "replica")
            assert "short of replicas" in (await append(store, 1)).message
            assert await streams.read(careless, STREAM) == [b"0", b"1"]
            with pytest.raises(Refusal, match="short of replicas"):
                await streams.read(reader, STREAM)
            # A retry must not learn that it has been stored, and nothing more is written meanwhile.
            assert "short of replicas" in (await append(reader, 1)).message
            assert "short of replicas" in (await append(store, 2)).message
            assert await careless.call("XLEN", STREAM) == 2
        fleet.signal("store-1", signal.SIGSTOP)
        fleet.signal("store-2", signal.SIGCONT)
        await fleet.until(lambda: fleet.stores.is_primary("store-2"))

        assert await stored(careless) == [[b"0"], 1]
        # The old primary wakes believing that it still is one, with its connections open.
        fleet.signal("store-1", signal.SIGCONT)
        assert await stored(careless) == [[b"0"], 1]
        fleet.stores.ask("store-1", "REPLICAOF", "127.0.0.1", fleet.stores.port_of("store-2"))
        assert await stored(reader) == await stored(store) == [[b"0"], 1]
        assert await append(store, 1) is None
        await asyncio.gather(reader.close(), careless.close())


async def test_a_cluster_is_followed_as_a_slot_moves_and_a_primary_dies(tmp_path):
    async with stores(tmp_path, primaries=3, replicas=1) as (fleet, store):
        cluster, slot = fleet.stores, slot_of(STREAM)
        source = cluster.owner_of(slot)
        target = next(name for name in cluster.primaries() if name != source)
        assert slot == cluster.ask(source, "CLUSTER", "KEYSLOT", STREAM)
        assert await append(store, 0) is None

        cluster.begin_move(slot, source, target)
        cluster.move_keys(slot, source, target, 1)
        # One key has moved and one has not. Both can be read, and the append waits until they are together.
        assert (await streams.read(store, STREAM), await store.call("XLEN", SHARD.outbox)) == ([b"0"], 1)
        with pytest.raises(CannotServe, match="slots changed"):
            await asyncio.to_thread(back_up, fleet.store_url, tmp_path / "backup", live=True)
        appending = asyncio.create_task(append(store, 1))
        await fleet.until(lambda: "TRYAGAIN" in cluster.ask(source, "INFO", "errorstats"))
        cluster.move_keys(slot, source, target, 9)
        await cluster.end_move(slot, source, target)
        assert await appending is None

        await cluster.fail_over(target, "silent")

        assert await stored(store) == [[b"0", b"1"], 2]
        assert await append(store, 2) is None
