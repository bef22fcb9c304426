"""Moves: many two-player matches at once, each replaced when it ends."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import Any

import click

from farside.cli.options import parse_options
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from loadtest import usage
from loadtest.figures import Figures, common_flags, measured, percentile_ms, progress, show
from loadtest.players import WORKLOADS, Guest, LoadMatch, LoadRun, Workload, in_groups, new_guests
from loadtest.sockets import Socket
from loadtest.target import Target

WARM_UP_S = 3.0
SET_UP_S_MAX = 900.0
QUIET_CORES_MAX = 0.2

Play = Callable[[float], None]


class MoveLoop(LoadRun):
    """Closed loop: a seat moves as soon as it sees its turn. With a rate, moves fall due on a fixed beat."""

    def __init__(self, url: str, control: Socket, workload: Workload, rate: float, skip: int) -> None:
        super().__init__(url, control, workload)
        self.tables: set[LoadMatch] = set()
        self.finished = 0
        self.at_the_line: list[Play] | None = []
        """Until the start, each match waits here with its next counted move."""
        self._skip = skip
        self._rate = rate
        self._waiting: deque[Play] = deque()
        self._beat_s = 0.0

    async def seat(self, guests: tuple[Guest, Guest]) -> None:
        table = LoadMatch(self, guests)
        self.tables.add(table)
        await table.sit()
        table.begin()

    async def lined_up(self, matches: int) -> None:
        while len(self.at_the_line or ()) < matches and not self.errors.count:  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    def start(self) -> None:
        held, self.at_the_line = self.at_the_line or [], None
        self._beat_s = perf_counter()
        self._waiting.extend(held)
        self._release()
        if self._rate:
            spawn(self._keep_the_beat())

    def ready(self, table: LoadMatch, play: Play) -> None:
        if self.at_the_line is not None and len(table.counted) >= self._skip:
            self.at_the_line.append(play)
        elif self.at_the_line is None and self._rate:
            self._waiting.append(play)
            self._release()
        else:
            play(perf_counter())

    def _release(self) -> None:
        """A beat that finds no seat ready isn't skipped: its wait is part of that move's latency."""
        while self._waiting and self._beat_s <= perf_counter():
            self._waiting.popleft()(self._beat_s)
            self._beat_s += 1 / self._rate if self._rate else 0

    async def _keep_the_beat(self) -> None:
        while not self.stopped:
            self._release()
            await asyncio.sleep(max(0.001, self._beat_s - perf_counter()))

    async def close(self) -> None:
        await self.drain()
        for table in self.tables:
            table.leave()
        self.control.close()

    def over(self, table: LoadMatch) -> None:
        self.finished += 1
        self.tables.discard(table)
        table.leave()
        if not self.stopped:
            spawn(self._replace(table))

    async def _replace(self, table: LoadMatch) -> None:
        try:
            await self.seat(table.guests)
        except (Refusal, OSError) as error:
            if not self.stopped:
                self.errors.add(error)


async def _store_finished(load: LoadRun, guests: list[Guest], count: int) -> None:
    async def one(number: int) -> None:
        host, other = guests[number % len(guests)], guests[(number + 1) % len(guests)]
        game, players = load.workload.game, [host.player_id, other.player_id]
        new = await load.control.call("CreateMatch", host.token, game=game, players=players)
        await load.control.call("Resign", host.token, match_id=new["match_id"])

    progress(f"Storing {count:,} finished matches.")
    await in_groups(one(number) for number in range(count))


async def _until_quiet(target: Target) -> None:
    """Packing those matches, and rating them, is no part of what a later move costs."""
    while True:
        before = target.usage()
        await asyncio.sleep(2)
        if (usage.cores_busy(before, target.usage())["server_cores"] or 0) < QUIET_CORES_MAX:
            return


async def run(
    target: Target,
    workload: Workload,
    matches: int,
    seconds: float,
    *,
    rate: float = 0,
    skip: int = 0,
    stored: int = 0,
    warm_up_s: float = WARM_UP_S,
) -> Figures:
    load = MoveLoop(target.url, await Socket.connect(target.url), workload, rate, skip)
    async with asyncio.timeout(SET_UP_S_MAX):
        guests = await new_guests(load.control, 2 * matches)
        if stored:
            await _store_finished(load, guests, stored)
            await _until_quiet(target)
        progress(f"Seating {matches:,} {'match' if matches == 1 else 'matches'} of {workload.game}.")
        await in_groups(load.seat(pair) for pair in zip(guests[::2], guests[1::2], strict=True))
        await load.lined_up(matches)

    progress(f"Warming up for {warm_up_s:g} s, then measuring for {seconds:g} s.")
    load.start()
    await asyncio.sleep(warm_up_s)
    before, first, sent, finished = target.usage(), len(load.latencies_s), load.moves_sent, load.finished
    await asyncio.sleep(seconds)
    after, latencies = target.usage(), sorted(load.latencies_s[first:])
    sent, finished, rss_mb = load.moves_sent - sent, load.finished - finished, target.rss_mb()
    await load.close()

    count = len(latencies)
    cpu_us, by_process = usage.cpu_us_each(before, after, count)
    return {
        "game": workload.game,
        "matches": matches,
        "seconds": seconds,
        "rate": rate or None,
        "moves_per_s": round(count / (after.at_s - before.at_s)),
        "p50_ms": percentile_ms(latencies, 0.5),
        "p99_ms": percentile_ms(latencies, 0.99),
        "server_cpu_us_per_move": cpu_us,
        "server_rss_mb": rss_mb,
        "errors": load.errors.count,
        "moves": count,
        "uncounted_moves": max(0, sent - count),
        "server_cpu_us_per_command": usage.cpu_us_each(before, after, sent)[0],
        "matches_finished": finished,
        **usage.cores_busy(before, after),
        "cpu_us_per_move_by_process": by_process,
    }


@click.command()
@click.option("--matches", type=click.IntRange(1, 20_000), default=500, help="Matches at once.")
@click.option("--seconds", type=click.FloatRange(0.1, 600), default=10, help="How long to measure.")
@click.option("--rate", type=click.FloatRange(0, 1e6), default=0, help="Moves a second. 0 is flat out.")
@click.option("--game", type=click.Choice(list(WORKLOADS)), default=next(iter(WORKLOADS)))
@click.option("--option", "options", multiple=True, metavar="K=V", help="One of the game's options.")
@click.option(
    "--skip", type=click.IntRange(0, 10_000), default=0, help="Start this many moves into each match."
)
@click.option(
    "--stored", type=click.IntRange(0, 10**6), default=0, help="Store this many finished matches first."
)
@common_flags
def moves(game: str, options: tuple[str, ...], server: str | None, as_json: bool, **sizes: Any) -> None:
    """Random play over WebSocket, timed from the mover to the opponent."""
    workload = WORKLOADS[game]._replace(options={**WORKLOADS[game].options, **parse_options(options)})
    show(measured(partial(run, workload=workload, **sizes), server), as_json)
