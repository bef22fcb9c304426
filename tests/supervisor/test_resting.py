"""A server that nobody is using, and its first match afterwards."""

import asyncio
import sys
from types import SimpleNamespace

import pytest
import redis

from farside.match.shards import Shard
from farside.runtime import rest
from farside.runtime.process import every
from farside.store import keys
from tests.support.plain_http import DeepScanMatch
from tests.support.system import wait_until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks its services.")


@linux_only
def test_an_idle_server_stores_no_play_time_and_its_workers_rest_unseen(make_system):
    system = make_system("--games", "deep-scan", "--workers-rest-after", "0.5")
    with redis.Redis.from_url(system.addresses()["store"]) as store:

        def play_times():
            return [int(store.hget(shard.play_time, "deep-scan") or 0) for shard in keys.BY_SHARD]

        def renewed_with_no_play_time():
            lease, times = keys.BY_SHARD[0].lease, play_times()
            expiry = store.pexpiretime(lease)
            wait_until(lambda: store.pexpiretime(lease) != expiry, "a renewal")
            return play_times() == times

        wait_until(renewed_with_no_play_time)
        still, first = play_times(), system.pids()["rules-deep-scan"]
        match = DeepScanMatch(system.url)
        match.move()
        wait_until(lambda: system.pids().get("rules-deep-scan", first) != first, "the worker to rest")
        match.move()
        shard = keys.shard_of(match.path.rpartition("/")[2])
        wait_until(lambda: play_times()[shard] > still[shard], "the match's play time to run")

        assert [at for at, ms in enumerate(play_times()) if ms != still[at]] == [shard]
    assert match.moves_stored() == 2
    assert "rules-deep-scan" not in system.output()


def test_each_service_reports_its_own_metrics_and_no_others(system):
    own = {
        "gateway": "farside_watchers",
        "match-1": "farside_shards_owned",
        "rules-side": 'farside_rule_failures_total{cause="bot",game="hubble"}',
    }

    for name, metric in own.items():
        assert system.metrics(name).keys() & own.values() == {metric}


async def test_a_resting_chore_waits_for_a_stir(monkeypatch):
    # With no time awake, the service rests again straight after each stir.
    monkeypatch.setattr(rest, "AWAKE_S", 0)
    monkeypatch.setattr(rest, "until_beat", lambda seconds: 3_600 if seconds == rest.BEAT_S else 0)
    runs = []

    async def chore():
        runs.append(None)

    async def count():
        for _ in range(10):
            await asyncio.sleep(0)
        return len(runs)

    task = asyncio.create_task(every(0.5, chore, "run"))
    assert await count() == 1
    rest.stir()
    assert await count() == 2
    task.cancel()


def test_play_time_resumes_from_what_is_stored_and_never_stops_under_a_new_match():
    now = SimpleNamespace(ms=0)
    game = SimpleNamespace(id="chess", clock=SimpleNamespace(now_ms=lambda: now.ms))
    shard = Shard(0, "holder", {"chess": 1_000})
    shard.renewed(shard.times_to_store([game]), in_use=False)

    now.ms += 3_600_000
    assert shard.times_to_store([game]) == {}
    # A match begins while that renewal is on its way, so the store's answer doesn't know of it.
    assert shard.play_time(game) == 1_000
    shard.renewed({}, in_use=False)
    now.ms += 500
    assert shard.times_to_store([game]) == {"chess": 1_500}
