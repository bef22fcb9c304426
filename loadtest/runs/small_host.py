"""Small host: what a server costs to start, to leave idle, and to run at a club's pace."""

import asyncio
import statistics
import sys
import time
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import uvloop

from farside.client import AsyncClient
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.supervisor.redis_servers import connect
from farside.testing.system import FARSIDE, System, SystemFailed
from loadtest import usage
from loadtest.figures import Figures, progress, show
from loadtest.players import WORKLOADS
from loadtest.runs import moves
from loadtest.target import Target

SETTLE_S = 10.0
REST_S = Settings.workers_rest_after + 3
PLAY_S_MAX = 300.0
RATE, MATCHES = 100, 20
COMPARED = ("start_cpu_s", "idle_pss_mb", "idle_cores", "idle_kb_written_in_30_s", "paced_server_cores")


def _idle(system: System, seconds: float, settle_s: float) -> Figures:
    def written() -> int:
        with connect(system.addresses()["store"]) as store:
            return int(store.info("persistence")["aof_current_size"])

    time.sleep(settle_s)
    processes = usage.family(system.pid, system.pids())
    bytes_before, before, began = written(), usage.thread_cpu_s(processes), time.monotonic()
    time.sleep(seconds)
    after, elapsed = usage.thread_cpu_s(processes), time.monotonic() - began
    cores = {name: (after[name] - before[name]) / elapsed for name in sorted(after)}
    return {
        "idle_pss_mb": usage.pss_mb(chain(*processes.values())),
        "idle_cores": round(sum(cores.values()), 4),
        "idle_kb_written_in_30_s": round((written() - bytes_before) * 30 / elapsed / 1000, 1),
        "idle_cpu_us_per_second_by_process": {name: round(share * 1e6) for name, share in cores.items()},
    }


async def _play_every_game(url: str) -> None:
    """Bots play a match of each game to its end, so that every worker has done its usual work."""
    async with AsyncClient(url) as client, asyncio.timeout(PLAY_S_MAX):
        await client.create_guest("Load")
        for game in await client.list_games():
            bots = ["bot:sensible" if "sensible" in game.bots else "bot:random"] * game.min_players
            await client.create_match(game.id, bots, bot_pace_ms=0)
        while await client.list_matches():  # noqa: ASYNC110
            await asyncio.sleep(0.5)


def measure(program: Sequence[str], seconds: float, settle_s: float = SETTLE_S) -> Figures:
    with (
        TemporaryDirectory(prefix="farside-load-") as folder,
        System(Path(folder), ["--cores", "2"], program=program) as system,
    ):
        system.wait_all_ready()
        target = Target(system.url, system)
        start_cpu_s = sum(target.usage().server_cpu_s.values())
        progress(f"Idling for {settle_s + seconds:g} s.")
        idle = _idle(system, seconds, settle_s)
        progress("Playing a match of each game.")
        uvloop.run(_play_every_game(system.url))
        workload = WORKLOADS["celestial-bodies"]
        paced = uvloop.run(moves.run(target, workload, MATCHES, seconds / 2, rate=RATE))
        progress(f"Waiting {REST_S:g} s for the workers to rest.")
        time.sleep(REST_S)
        return {
            "start_cpu_s": round(start_cpu_s, 2),
            **idle,
            "pss_after_play_mb": usage.pss_mb(chain(*usage.family(system.pid, system.pids()).values())),
            **{f"paced_{name}": paced[name] for name in ("server_cores", "moves_per_s", "errors")},
        }


def _medians(rounds: Sequence[Figures]) -> Figures:
    return {
        name: _medians([each[name] for each in rounds])
        if isinstance(value, dict)
        else statistics.median(each[name] for each in rounds)
        for name, value in rounds[0].items()
    }


@click.command("small-host")
@click.option("--seconds", type=click.FloatRange(1, 600), default=20, help="How long to measure it idle.")
@click.option("--rounds", type=click.IntRange(1, 9), default=1, help="Each figure is their median.")
@click.option(
    "--against",
    type=click.Path(exists=True, dir_okay=False, executable=True),
    help="Another checkout's `farside` program, to measure back to back.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def small_host(seconds: float, rounds: int, against: str | None, as_json: bool) -> None:
    """The CPU of a start, the memory, CPU and writes of an idle server, and the CPU of 100 moves a second."""
    if sys.platform != "linux":
        raise click.ClickException("This run reads /proc, so it needs Linux.")
    programs = [FARSIDE, [str(Path(against).absolute())]] if against else [FARSIDE]
    try:
        taken = [[measure(program, seconds) for program in programs] for _ in range(rounds)]
    except (SystemFailed, Refusal, OSError) as error:
        raise click.ClickException(f"The run couldn't go on: {str(error) or type(error).__name__}") from None
    figures, *others = map(_medians, zip(*taken, strict=True))
    for other in others:
        ratios = {name: round(figures[name] / other[name], 3) for name in COMPARED if other[name]}
        figures |= {"against": other, "ratios": ratios}
    show(figures, as_json)
