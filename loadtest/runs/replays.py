"""Replays: a crowd opens one, alone and beside a match of bots, and one person opens a very long one."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial
from itertools import chain, pairwise
from time import perf_counter
from typing import Any

import aiohttp
import click

from farside.client import AsyncClient, random_move
from loadtest.audience import Watch, audience_of
from loadtest.figures import Errors, Figures, common_flags, measured, percentile_ms, progress, show
from loadtest.players import in_groups
from loadtest.replay_page import PART_STEPS, ReplayPage, Visit
from loadtest.target import Target

BOT_PACE_MS = 50
STEPS_MIN = 5
# The same table for every length, so that only the number of steps differs.
GAME, SEATS, OPTIONS = "celestial-bodies", 4, {"width": 20, "height": 20}


async def _played(url: str, steps: int) -> ReplayPage:
    """A match of random moves, which all but one then resign."""
    moves_left = steps - SEATS

    async def play(client: AsyncClient) -> None:
        nonlocal moves_left
        number = 0
        async for frame in client.watch(match_id):
            if not moves_left:
                return
            if frame.move_number >= number and (move := random_move(frame)):
                moves_left, number = moves_left - 1, frame.move_number + 1
                await client.play(match_id, frame.move_number, move)
                if not moves_left:
                    return
        raise ConnectionError(f"The match ended before step {steps:,}.")

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(AsyncClient(url)) for _ in range(SEATS)]
        players = [(await client.create_guest("Load")).player_id for client in clients]
        match_id = (await clients[0].create_match(GAME, players, options=OPTIONS)).match_id
        seats = [asyncio.create_task(play(client)) for client in clients]
        await asyncio.wait(seats, return_when=asyncio.FIRST_COMPLETED)
        for client in clients[1:] if not moves_left else ():
            await client.resign(match_id)
        await asyncio.gather(*seats)
    return await ReplayPage.of(url, match_id)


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


async def _bots_beside(
    target: Target, page: ReplayPage, people: int, quiet_s: float, errors: Errors
) -> Figures:
    """How much later than their pace the bots' moves reach a caster, who hears of the secret ones too."""
    async with AsyncClient(target.url) as caster:
        guest = await caster.create_guest("Load")
        terms: dict[str, Any] = {"options": OPTIONS, "casters": [guest.player_id], "bot_pace_ms": BOT_PACE_MS}
        match_id = (await caster.create_match(GAME, ["bot:random"] * 2, **terms)).match_id
        async with audience_of(target.url, [Watch(match_id, guest.token)]) as audience:
            await asyncio.sleep(quiet_s)
            began_s = perf_counter()
            await _crowd(target, page, people, errors)
            report = await audience.leave((await caster.get_frame(match_id)).frame + 1)
    errors.add("the caster missed a move", report.missed + report.errors)
    heard_s = sorted(chain(*report.arrivals_s.values()))
    figures = {}
    for name, beside in (("bots_wait_alone", False), ("bots_wait_beside_crowd", True)):
        gaps_s = (later - earlier for earlier, later in pairwise(heard_s) if (later > began_s) == beside)
        waits_s = sorted(gap_s - BOT_PACE_MS / 1000 for gap_s in gaps_s)
        shares = {"p50_ms": 0.5, "p95_ms": 0.95, "max_ms": 1}
        figures[name] = {"moves": len(waits_s)} | {
            key: percentile_ms(waits_s, at) for key, at in shares.items()
        }
    return figures


async def run(target: Target, people: int, steps: int, long_steps: int, quiet_s: float = 3) -> Figures:
    errors = Errors()
    progress(f"Playing matches of {steps:,} and {long_steps:,} steps.")
    # Each measurement has a match of its own, so that none finds its replay built.
    lengths = (STEPS_MIN, steps, steps, steps, steps, long_steps)
    warm_up, opened, watched, beside, short, long = await in_groups(
        _played(target.url, length) for length in lengths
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
    figures |= await _bots_beside(target, beside, people, quiet_s, errors)
    return figures | {"errors": errors.count}


@click.command()
@click.option("--people", type=click.IntRange(1, 5_000), default=200)
@click.option(
    "--steps", type=click.IntRange(STEPS_MIN, 4_000), default=600, help="The length of the crowd's replay."
)
@click.option("--long-steps", type=click.IntRange(STEPS_MIN, 4_000), default=3_800)
@common_flags
def replays(server: str | None, as_json: bool, **sizes: Any) -> None:
    """What a replay's page costs newcomers with empty caches, the site's files included."""
    show(measured(partial(run, **sizes), server), as_json)
