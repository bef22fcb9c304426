"""Replays: a crowd opens one, alone and beside a match of bots, and one person opens a very long one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from itertools import pairwise
from time import perf_counter
from typing import Any

import aiohttp
import click

from loadtest.figures import Errors, Figures, common_flags, measured, percentile_ms, progress, show
from loadtest.players import WORKLOADS, Guest, LoadMatch, LoadRun, in_groups, new_guests, watch_request
from loadtest.replay_page import PART_STEPS, ReplayPage, Visit
from loadtest.sockets import Socket
from loadtest.target import Target

BOT_PACE_MS = 50
# The same large galaxies for every length, so that only the number of steps differs.
_WORKLOAD = WORKLOADS["celestial-bodies"]._replace(options={"depth": 2, "width": 20, "height": 20})


async def _played(url: str, steps: int, errors: Errors) -> ReplayPage:
    """A match that is resigned after about so many steps, unless it ends sooner."""
    load = LoadRun(url, await Socket.connect(url), _WORKLOAD)
    load.errors = errors
    ada, ben = await new_guests(load.control, 2)
    table = LoadMatch(load, (ada, ben))
    await table.sit()
    table.begin()
    seat = table.seats[0]
    while load.moves_sent < steps and not errors.count and not (seat.frame and seat.frame.result):  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    await load.drain()
    table.leave()
    if not (await load.control.call("GetMatch", match_id=table.match_id))["result"]:
        await load.control.call("Resign", ada.token, match_id=table.match_id)
    load.control.close()
    return await ReplayPage.of(url, table.match_id)


def _ms_each(target: Target, before_s: float | None, count: int) -> float | None:
    after_s = target.cpu_s()
    return None if before_s is None or after_s is None else round((after_s - before_s) * 1000 / count, 1)


async def _crowd(
    target: Target, page: ReplayPage, people: int, errors: Errors, *, step: int = 1, to_the_end: bool = False
) -> Figures:
    """All arrive at once. With `to_the_end`, the figures are of going through every later step too."""
    waits_s: list[float] = []

    async def arrive(visit: Visit) -> None:
        try:
            await visit.open(step)
            waits_s.append(perf_counter() - began)
            for later in range(step, visit.steps + 1, PART_STEPS) if to_the_end else ():
                await visit.look_at(later)
        except (OSError, aiohttp.ClientError) as error:
            errors.add(error)

    async with AsyncExitStack() as stack:
        visits = [await stack.enter_async_context(Visit(page)) for _ in range(people)]
        before_s, began = target.cpu_s(), perf_counter()
        await asyncio.gather(*map(arrive, visits))
        cpu_ms = _ms_each(target, before_s, people)
    return {
        "steps": visits[0].steps,
        "server_cpu_ms_each": cpu_ms,
        "kb_each": round(sum(visit.bytes for visit in visits) / people / 1000, 1),
        "frames_kb_each": round(sum(visit.replay_bytes for visit in visits) / people / 1000, 1),
        "requests_each": len(visits[0].requests),
        "p50_open_ms": percentile_ms(sorted(waits_s), 0.5),
    }


@asynccontextmanager
async def _bots_playing(url: str, caster: Guest) -> AsyncIterator[list[float]]:
    """When each of their moves reaches a caster, who hears of the secret ones too."""
    heard_s: list[float] = []
    socket = await Socket.connect(url, caster.token, lambda _: heard_s.append(perf_counter()))
    new = await socket.call(
        "CreateMatch",
        game=_WORKLOAD.game,
        players=["bot:random"] * 2,
        options=_WORKLOAD.options,
        casters=[caster.player_id],
        bot_pace_ms=BOT_PACE_MS,
    )
    socket.send(watch_request(new["match_id"]))
    try:
        yield heard_s
    finally:
        socket.close()


async def _after(heard_s: list[float], moves: int) -> int:
    wanted = len(heard_s) + moves
    async with asyncio.timeout(30 + moves):
        while len(heard_s) < wanted:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return len(heard_s)


def _waits(heard_s: list[float]) -> Figures:
    waits_s = sorted(later - earlier - BOT_PACE_MS / 1000 for earlier, later in pairwise(heard_s))
    return {"moves": len(waits_s), "p50_ms": percentile_ms(waits_s, 0.5), "max_ms": percentile_ms(waits_s, 1)}


async def run(target: Target, people: int, steps: int, long_steps: int, quiet_moves: int = 40) -> Figures:
    errors = Errors()
    progress(f"Playing matches of {steps:,} and {long_steps:,} steps.")
    # Each measurement has a match of its own, so that none finds its replay built.
    lengths = (2, steps, steps, steps, steps, long_steps)
    warm_up, opened, watched, beside, short, long = await in_groups(
        _played(target.url, length, errors) for length in lengths
    )
    await _crowd(target, warm_up, 1, errors)

    progress(f"Opening a replay for one person, and for {people:,}.")
    figures: Figures = {
        "people": people,
        "short_alone": await _crowd(target, short, 1, errors),
        "long_alone": await _crowd(target, long, 1, errors),
    }
    figures["long_at_its_end"] = await _crowd(
        target, long, 1, errors, step=figures["long_alone"]["steps"] or 1
    )
    figures["crowd"] = await _crowd(target, opened, people, errors)
    figures["crowd_to_the_end"] = await _crowd(target, watched, people, errors, to_the_end=True)

    progress("Opening one beside a match of bots.")
    control = await Socket.connect(target.url)
    (caster,) = await new_guests(control, 1)
    control.close()
    async with _bots_playing(target.url, caster) as heard_s:
        first = await _after(heard_s, 2)
        quiet = await _after(heard_s, quiet_moves)
        await _crowd(target, beside, people, errors)
        await _after(heard_s, 1)
    return figures | {
        "bots_wait_alone": _waits(heard_s[first - 1 : quiet]),
        "bots_wait_beside_crowd": _waits(heard_s[quiet - 1 :]),
        "errors": errors.count,
    }


@click.command()
@click.option("--people", type=click.IntRange(1, 5_000), default=200)
@click.option(
    "--steps", type=click.IntRange(2, 10_000), default=600, help="The length of the crowd's replay."
)
@click.option("--long-steps", type=click.IntRange(2, 10_000), default=3_800)
@common_flags
def replays(server: str | None, as_json: bool, **sizes: Any) -> None:
    """What a replay's page costs newcomers with empty caches, the site's files included."""
    show(measured(partial(run, **sizes), server), as_json)
