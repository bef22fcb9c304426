"""Small runs, for correctness only."""

import pytest

from loadtest.players import WORKLOADS
from loadtest.runs import moves
from loadtest.target import Target


@pytest.mark.parametrize("settings", [{}, {"rate": 200}, {"skip": 5, "stored": 3}], ids=str)
async def test_moves_reach_the_opponent_with_no_error(system, settings):
    target = Target(system.url, system)

    figures = await moves.run(target, WORKLOADS["deep-scan"], 3, 2, warm_up_s=0, **settings)

    assert (figures["errors"], figures["moves"] > 0, figures["server_rss_mb"] > 0) == (0, True, True)
    assert figures["p50_ms"] <= figures["p99_ms"]


async def test_a_move_that_never_reaches_the_opponent_is_an_error(system, monkeypatch):
    blind = WORKLOADS["deep-scan"]._replace(mark=b"no frame holds this")
    monkeypatch.setattr(moves.LoadRun.drain, "__defaults__", (0.1,))

    figures = await moves.run(Target(system.url), blind, 1, 0.1, warm_up_s=0)

    assert (figures["errors"] > 0, figures["moves"], figures["server_cpu_us_per_move"]) == (True, 0, None)
