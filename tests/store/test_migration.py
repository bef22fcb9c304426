"""A store of format 1 is brought up to date once, by whichever service gets there, whatever interrupts it."""

import asyncio
import hashlib

import pytest

from farside.runtime.logs import Log
from farside.store import keys, leases, lists, migration, offers, players
from farside.store.connection import FORMAT_VERSION, Store
from farside.v1.table_pb2 import Match, Player

SEATED = {"game": "hubble", "players": [Player(player_id="ann"), Player(player_id="bot:random")]}
RUNNING = Match(match_id="m-running", status="running", casters=[Player(player_id="cas")], **SEATED)
FINISHED = Match(match_id="m-finished", status="finished", finished_ms=5, **SEATED)
DELAYED = Match(match_id="m-delayed", status="finished", finished_ms=6, delay_s=60, **SEATED)
OLD_REMATCH = "m" + hashlib.sha256(b"rematch/m-finished").hexdigest()[:20]


@pytest.fixture
async def old(redis_url):
    store = Store(redis_url)
    await store.call("SET", keys.FORMAT, 1)
    for match in (RUNNING, FINISHED, DELAYED):
        shard = keys.keys_of(match.match_id)
        await store.call("HSET", shard.summaries, match.match_id, match.SerializeToString())
    await store.call("ZADD", keys.keys_of("m-delayed").to_pack, 60_006, "m-delayed")
    await store.call("HSET", keys.keys_of(OLD_REMATCH).invitation(OLD_REMATCH), "request", "any")
    await store.call("SADD", players.UNLISTED, "banned")
    yield store
    await store.close()


async def listed(store, name, finished):
    return {each for _, each in await lists.newest(store, [name], finished=finished, limit=9, after=None)}


async def test_a_migration_that_was_cut_short_is_run_again_by_one_of_several_services(old, monkeypatch):
    runs = []

    async def dies_at_first(_store):
        runs.append(await old.call("GET", keys.FORMAT))
        if len(runs) == 1:
            raise MemoryError

    monkeypatch.setitem(migration.STEPS, 2, (*migration.STEPS[2], dies_at_first))
    with pytest.raises(MemoryError):
        await migration.migrate(old)
    # A process that is killed leaves its turn to run out.
    await old.call("SET", migration.MIGRATING, "killed", "PX", 50)
    await asyncio.gather(*(migration.migrate(old) for _ in range(3)))

    assert runs == [b"1", b"1"]
    assert await old.call("GET", keys.FORMAT) == b"%d" % FORMAT_VERSION
    assert await listed(old, lists.of_game("hubble"), False) == {"m-running", "m-delayed"}
    assert await listed(old, lists.of_game("hubble"), True) == {"m-finished"}
    assert await listed(old, lists.ended_for("ann"), True) == {"m-delayed"}
    assert await listed(old, "cas", False) == {"m-running"}
    assert [await offers.latest_rematch(old, each) for each in ("m-finished", "m-delayed")] == [
        OLD_REMATCH,
        "",
    ]
    assert await old.call("SMEMBERS", players.DEPARTED) == [b"banned"]


async def test_it_waits_until_the_older_releases_services_have_stopped(old, monkeypatch):
    waiting = asyncio.Queue()
    monkeypatch.setattr(Log, "warning", lambda _log, _message, cause: waiting.put_nowait(cause))
    await leases.live_instances(old, "match", "older", 60_000)

    migrating = asyncio.create_task(migration.migrate(old))

    assert await waiting.get() == "A match service of the older release is running. Stop it."
    assert await old.call("GET", keys.FORMAT) == b"1"
    await leases.live_instances(old, "match", "older", 0)
    await migrating
    assert await old.call("GET", keys.FORMAT) == b"%d" % FORMAT_VERSION
