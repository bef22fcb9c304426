"""Spectators: one match at a person's pace, first unwatched, and then with many spectators."""

import asyncio
from functools import partial
from typing import Any

import click

from loadtest import usage
from loadtest.audience import Watch, audience_of
from loadtest.figures import Figures, common_flags, measured, percentile_ms, progress, show
from loadtest.players import WORKLOADS, LoadMatch, new_guests
from loadtest.runs.moves import SET_UP_S_MAX, MoveLoop
from loadtest.sockets import Socket
from loadtest.target import Target

# With no scans, each public frame is one timed move.
_PROBES_ONLY = WORKLOADS["celestial-bodies"]._replace(prefers=b'"kind":"probe"')


class _OneMatch(MoveLoop):
    def over(self, table: LoadMatch) -> None:
        self.stopped = True


async def _play(target: Target, watchers: int, seconds: float, rate: float) -> Figures:
    load = _OneMatch(target.url, await Socket.connect(target.url), _PROBES_ONLY, rate, 0)
    async with asyncio.timeout(SET_UP_S_MAX):
        ada, ben = await new_guests(load.control, 2)
        await load.seat((ada, ben))
        await load.lined_up(1)
    (table,) = load.tables
    latest = partial(load.control.call, "GetFrame", match_id=table.match_id)
    first = (await latest())["frame"]
    async with audience_of(target.url, [Watch(table.match_id)] * watchers) as audience:
        before = target.usage()
        load.start()
        await asyncio.sleep(seconds)
        await load.drain()
        after, rss_mb, last = target.usage(), target.rss_mb(), (await latest())["frame"]
        report = await audience.leave(last)
    await load.close()

    if last - first != len(table.counted):
        load.errors.add(f"{len(table.counted)} public moves made {last - first} frames")
    due_s = {first + number: move[1] for number, move in enumerate(table.counted, 1)}
    waits = sorted(at - due_s[n] for n in report.arrivals_s.keys() & due_s for at in report.arrivals_s[n])
    return {
        "watchers": watchers,
        "moves": len(table.counted),
        "frames_delivered": len(waits),
        "p50_ms": percentile_ms(waits, 0.5),
        "p99_ms": percentile_ms(waits, 0.99),
        "player_p50_ms": percentile_ms(sorted(load.latencies_s), 0.5),
        "player_p99_ms": percentile_ms(sorted(load.latencies_s), 0.99),
        "server_rss_mb": rss_mb,
        "missed_frames": report.missed,
        "errors": load.errors.count + report.errors,
        **usage.cores_busy(before, after, report.cpu_s),
    }


async def run(target: Target, watchers: int, seconds: float, rate: float) -> Figures:
    progress(f"Playing an unwatched match for {seconds:g} s.")
    alone = await _play(target, 0, seconds, rate)
    progress(f"Playing before {watchers:,} watchers for {seconds:g} s.")
    figures = await _play(target, watchers, seconds, rate)
    figures["errors"] += alone["errors"]
    return figures | {f"unwatched_{name}": alone[name] for name in ("player_p50_ms", "player_p99_ms")}


@click.command()
@click.option("--watchers", type=click.IntRange(1, 100_000), default=5_000)
@click.option("--seconds", type=click.FloatRange(0.1, 600), default=30, help="How long each match is played.")
@click.option("--rate", type=click.FloatRange(0.1, 1_000), default=2, help="Moves a second.")
@common_flags
def spectators(server: str | None, as_json: bool, **sizes: Any) -> None:
    """One match with many spectators, timed from when a move is due to each watcher, and to the opponent."""
    show(measured(partial(run, **sizes), server), as_json)
