import sys
from collections import Counter

import pytest

from farside.supervisor import sizing
from farside.supervisor.ports import Ports
from farside.supervisor.terminal import CannotServe
from loadtest.players import WORKLOADS
from loadtest.runs import moves
from loadtest.target import Target

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux shares a port.")


@pytest.mark.parametrize(
    ("cores", "expected"),
    [(1, (1, 1, 1, 1, 1)), (2, (1, 1, 1, 1, 1)), (8, (2, 2, 1, 3, 1)), (256, (8, 8, 2, 11, 4))],
)
def test_more_cores_get_more_processes(cores, expected):
    assert sizing.counts_for(cores) == expected


def test_a_container_counts_only_its_share_of_the_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(sizing.os, "sched_getaffinity", lambda _: set(range(64)))
    monkeypatch.setattr(sizing, "_CONTAINER_QUOTA", quota := tmp_path / "cpu.max")

    quota.write_text("250000 100000\n")
    assert sizing.usable_cores() == 3
    quota.write_text("max 100000\n")
    assert sizing.usable_cores() == 64


def test_two_systems_that_start_together_cannot_both_have_a_port():
    with Ports() as first, Ports() as second, pytest.raises(CannotServe, match="already in use"):
        second.reserve(port=first.reserve(shared=True), shared=True)


async def test_two_gateways_share_the_port_and_the_players(make_system):
    system = make_system("--games", "deep-scan", "--cores", "8")
    kinds = Counter(name.partition("-")[0] for name in system.pids())
    assert kinds == {"store": 1, "broker": 1, "gateway": 2, "match": 2, "league": 1, "rules": 5}
    system.wait_settled()

    figures = await moves.run(Target(system.url, system), WORKLOADS["deep-scan"], 20, 1, warm_up_s=0)

    assert (figures["errors"], figures["moves"] > 0) == (0, True)
    assert all(system.metrics(name)["farside_moves_total"] > 0 for name in ("gateway", "gateway-2"))
