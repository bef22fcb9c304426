"""Past one machine: two of every service, on a Redis Cluster of three primaries."""

import asyncio
from contextlib import suppress

import redis

from farside.client import Refusal
from farside.store import keys, leases
from farside.store.connection import Store
from loadtest.chaos.fleet import Fleet, FleetSize
from loadtest.chaos.judge import Findings, judge
from loadtest.chaos.players import Population
from tests.maintenance.club import FORMATS, farside
from tests.support.league import everything_in
from tests.support.tables import WAIT_S_MAX, eventually

SHAPE = FleetSize(gateways=2, instances=2, primaries=3)


def matches_in(*urls):
    found = {}
    for url in urls:
        with redis.Redis.from_url(url) as node:
            found |= everything_in(node, "farside:{[0-9]*}:match:*:packed")
    return found


async def test_shards_move_as_instances_join_and_die_and_nothing_is_lost(tmp_path, redis_url):
    found = Findings()
    async with Fleet(tmp_path, SHAPE, ["deep-scan", "hubble"], archive_after_s=86_400) as fleet:
        await fleet.bring_up(without=["match-2"])
        store = Store(fleet.store_url)

        async def owned_by(*names):
            async def shared_out():
                owners = []
                with suppress(Refusal):
                    owners = await leases.owners(store)
                return [owners.count(fleet.grpc_addresses[name]) for name in names] == [
                    keys.SHARDS // len(names)
                ] * len(names)

            await eventually(shared_out)
            assert await population.play_is_back(WAIT_S_MAX) == []

        # The population seats neighbours on different gateways.
        async with Population(fleet.gateway_urls, seed=1, clock_s=60) as population:
            await population.gather()
            await owned_by("match-1")
            await fleet.start("match-2")
            await owned_by("match-1", "match-2")
            for name in ("match-1", "league-1", "rules-1", "store-2"):
                fleet.kill(name)
            await fleet.start("store-2")
            await owned_by("match-2")
            assert await population.leave(WAIT_S_MAX) == []
            await judge(population.parties, found, WAIT_S_MAX)
            assert (population.errors, found.complaints) == ([], [])
            assert {player.url for player in population.parties[0].players[:2]} == set(fleet.gateway_urls)
        await store.close()
        assert found.counts["moves_acked"] > 0
        assert all(map(matches_in, fleet.store_urls))

        packed = matches_in(*fleet.store_urls)
        saved = await asyncio.to_thread(
            farside, "backup", tmp_path / "backup", "--store-url", fleet.store_url
        )
        assert saved.returncode == 0, saved.stderr
    assert farside("restore", tmp_path / "backup", "--store-url", redis_url).returncode == 0
    assert packed.items() <= matches_in(redis_url).items()


async def test_a_backup_is_restored_into_a_cluster_and_rebuilt_there(tmp_path):
    async with Fleet(tmp_path, SHAPE) as fleet:
        await fleet.bring_up_stores()
        restored = farside("restore", FORMATS / "1" / "backup.gz", "--store-url", fleet.store_url)
        rebuilt = farside("rebuild", "--store-url", fleet.store_url)
        again = farside("restore", FORMATS / "1" / "backup.gz", "--store-url", fleet.store_url)

        assert (restored.stderr, rebuilt.stderr) == ("", "")
        assert "12 matches" in rebuilt.stdout
        assert "isn't empty" in again.stderr
        assert len(matches_in(*fleet.store_urls)) == 10
