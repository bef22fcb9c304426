"""Short seeded chaos runs, and proof that the judge can fail. Speed is left to the long run."""

import itertools

import pytest

from loadtest.chaos.fleet import FleetSize
from loadtest.chaos.judge import Findings, judge_clocks, judge_moves
from loadtest.chaos.record import MatchRecord
from loadtest.chaos.run import ChaosPlan, run_chaos
from loadtest.chaos.schedule import EVERYTHING, KINDS, bursts

UNTIMED = {"seconds": 0, "recovery_s_max": 600, "clock_s": 60}


async def test_every_promise_holds_through_each_kind_of_fault(tmp_path):
    figures = await run_chaos(ChaosPlan(seed=1, faults=7, **UNTIMED), tmp_path, print)

    assert figures["complaints"] == []
    assert (figures["passed"], len(figures["games"])) == (True, 6)
    counts = (
        "moves_acked",
        "frames_checked",
        "tournaments",
        "arenas",
        "results_checked",
        "series_events",
        "archived",
    )
    assert min(figures[name] for name in counts) > 0


@pytest.mark.slow
async def test_restarting_each_process_in_turn_loses_nothing(tmp_path):
    plan = ChaosPlan(
        seed=1, faults=7, kinds=["restart"], games=["deep-scan"], size=FleetSize(instances=1), **UNTIMED
    )
    told = []

    figures = await run_chaos(plan, tmp_path, told.append)

    assert (figures["passed"], figures["complaints"]) == (True, [])
    assert len({line.split()[2] for line in told[:-1]}) == 7


async def test_the_run_fails_with_durability_off(tmp_path):
    size = FleetSize(instances=1, durable=False)
    plan = ChaosPlan(seed=1, faults=3, kinds=["kill"], games=["deep-scan"], size=size, stuck_s=5, **UNTIMED)

    figures = await run_chaos(plan, tmp_path, print)

    assert (figures["passed"], figures["moves_lost"] > 0) == (False, True)


@pytest.mark.slow
@pytest.mark.parametrize(("primaries", "replicas", "reshardings"), [(1, 2, 0), (3, 1, 2)])
async def test_failovers_and_resharding_lose_nothing(tmp_path, primaries, replicas, reshardings):
    size = FleetSize(primaries=primaries, replicas=replicas, replica_acks=1)
    plan = ChaosPlan(seed=1, failovers=4, reshardings=reshardings, games=["deep-scan"], size=size, **UNTIMED)

    figures = await run_chaos(plan, tmp_path, print)

    assert (figures["passed"], figures["complaints"], figures["faults"]) == (True, [], 4 + reshardings)


@pytest.mark.slow
async def test_a_failover_loses_moves_without_replica_acks(tmp_path):
    size = FleetSize(instances=1, replicas=2)
    plan = ChaosPlan(seed=1, failovers=1, games=["deep-scan"], size=size, stuck_s=15, **UNTIMED)

    figures = await run_chaos(plan, tmp_path, print)

    assert (figures["passed"], figures["moves_lost"] > 0) == (False, True)


def test_the_schedule_follows_from_its_seed_and_spares_nothing():
    def faults(seed):
        return list(
            itertools.islice(itertools.chain.from_iterable(bursts(seed, ["store", "a"], ["a>store"])), 60)
        )

    assert faults(1) == faults(1) != faults(2)
    assert {fault.kind for fault in faults(1)} == set(KINDS)
    assert {fault.target for fault in faults(1)} == {"store", "a", "a>store", EVERYTHING}


def test_the_judge_finds_a_lost_move_a_doubled_one_and_a_charged_outage():
    record, found, move = MatchRecord("m"), Findings(), {"kind": "end_turn"}
    record.acked = {(0, 0): move, (0, 1): move}
    entries = [{"command": "move", "seat": 0, "number": 0, "move": move, "at": at} for at in (0, 8_000)]

    judge_moves(record, "star-charts", entries, found)
    judge_clocks("m", entries, 7, found)

    assert found.counts == {"moves_lost": 1, "moves_doubled": 1, "timeouts": 1}
