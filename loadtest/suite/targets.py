"""What Farside is meant to reach, and whether a suite's figures do."""

import operator
from collections.abc import Callable, Iterator
from typing import NamedTuple

from loadtest.suite.trials import FAULTS, OURS, Results

CPU = "server_cpu_us_per_move"
_HOLDS: dict[str, Callable[[float, float], bool]] = {
    "under": operator.lt,
    "at most": operator.le,
    "at least": operator.ge,
}


class TargetResult(NamedTuple):
    measure: str
    figure: float | None
    relation: str
    bound: float | None
    """None if it follows from a run that wasn't made."""
    basis: str = ""

    @property
    def met(self) -> bool | None:
        if self.figure is None or self.bound is None:
            return None
        return _HOLDS[self.relation](self.figure, self.bound)


def judge(results: Results) -> Iterator[TargetResult]:
    def of(trial: str, name: str, times: float = 1) -> float | None:
        figure = results.get(trial, {}).get(name)
        return None if figure is None else figure * times

    busy = f"{OURS} 500"
    cpu, speed = "CPU µs a move, 500 matches", "Moves a second, 500 matches"
    yield TargetResult(cpu, of(busy, CPU), "at most", of("bgio-memory 500", CPU, 0.75), "0.75 of bgio-memory")
    yield TargetResult(
        cpu, of(busy, CPU), "at most", of("bgio-postgres 500", CPU, 1 / 15), "1/15 of bgio-postgres"
    )
    for rival, times, basis in (("bgio-memory 500", 1.5, "bgio-memory"), (f"{OURS} 1", 5, "one match")):
        bound = of(rival, "moves_per_s", times)
        yield TargetResult(speed, of(busy, "moves_per_s"), "at least", bound, f"{times} times {basis}")
    bound = of("bgio-postgres 1", "p50_ms")
    yield TargetResult("Median ms, one match", of(f"{OURS} 1", "p50_ms"), "under", bound, "bgio-postgres")
    bound = of("bgio-postgres 50", "p99_ms", 0.2)
    yield TargetResult(
        "p99 ms, 50 matches", of(f"{OURS} 50", "p99_ms"), "at most", bound, "1/5 of bgio-postgres"
    )
    for trial, when in (
        (f"{OURS} 5000", "5,000 matches"),
        ("5000 longer", "5,000 matches, for 100 s"),
        ("late", "late in a long match"),
        ("stored", "100,000 matches stored"),
    ):
        bound = of(busy, CPU, 1.25)
        yield TargetResult(
            f"CPU µs a move, {when}", of(trial, CPU), "at most", bound, "1.25 times 500 matches"
        )
    bound = of(busy, "moves_per_s", 0.2)
    yield TargetResult(
        "Tickets a second", of("matchmaking", "tickets_per_s"), "at least", bound, "1/5 of moves"
    )
    watched, bound = of("spectators", "player_p99_ms"), of("spectators", "unwatched_player_p99_ms", 3)
    yield TargetResult(
        "Players' p99 ms before 5,000 watchers", watched, "at most", bound, "3 times unwatched"
    )
    yield TargetResult("MB for 10,000 open matches", of("idle", "server_rss_mb"), "under", 2_000)
    yield TargetResult("Cores for 10,000 idle matches", of("idle", "server_cores"), "under", 0.1)
    yield TargetResult("Errors in a Swiss of 1,000", of("tournament", "errors"), "at most", 0)
    for measure, name, most in (
        ("CPU s", "result_cpu_s", 0.3),
        ("Bytes a page", "result_bytes_a_page", 3_000),
    ):
        yield TargetResult(
            f"{measure} for a result before 640 pages", of("event pages", name), "at most", most
        )
        yield TargetResult(f"{measure} for a result in an arena", of("arena", name), "at most", most)
    yield TargetResult("p99 s to be seated in an arena of 2,000", of("arena", "seated_p99_s"), "at most", 2)
    beside, bound = of("experts", "busy_p99_ms"), of("experts", "quiet_p99_ms", 2)
    yield TargetResult("p99 ms beside 50 experts and 20 analyses", beside, "at most", bound, "twice quiet")
    yield TargetResult(
        "Bytes stored for a match of 200 moves", of("storage", "sample_bytes"), "under", 10_000
    )
    for game, events in results.get("storage", {}).get("rebuilt_events_per_s", {}).items():
        yield TargetResult(f"Events rebuilt a second, {game}", events, "at least", 100_000)
    yield TargetResult("Errors, losses and doubles in all our runs", faults_in(results), "at most", 0)


def faults_in(results: Results) -> int:
    ours = (figures for figures in results.values() if "peer" not in figures)
    return sum(figures.get(name) or 0 for figures in ours for name in FAULTS)
