"""Experts: people's moves on a quiet server, and again while experts think and analyses run."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from time import perf_counter
from typing import Any

import click

from farside.client import AsyncClient
from loadtest.figures import Figures, common_flags, measured, progress, show
from loadtest.players import WORKLOADS
from loadtest.runs import moves
from loadtest.target import Target

MATCHES = 20
SPARE_ANALYSES = 10
"""As one analysis ends, another is asked for."""
KEPT = ("p50_ms", "p99_ms", "moves", "server_cores")


async def _start(client: AsyncClient, game: str, bot: str) -> str:
    return (await client.create_match(game, [f"bot:{bot}"] * 2, bot_pace_ms=0)).match_id


async def _keep_thinking(client: AsyncClient, game: str, moves_made: Counter[str]) -> None:
    """With two experts and no pause, one of them is always thinking or waiting to. Each match is replaced."""
    while True:
        async for _ in client.watch(await _start(client, game, "expert")):
            moves_made[game] += 1


async def _analyse(client: AsyncClient, match_ids: Iterator[str], statuses: list[str]) -> None:
    for match_id in match_ids:
        statuses.append((await client.analysis(match_id)).status)


async def run(
    target: Target,
    experts: int,
    analyses: int,
    seconds: float,
    rate: float,
    warm_up_s: float = moves.WARM_UP_S,
) -> Figures:
    people = partial(
        moves.run, target, WORKLOADS["celestial-bodies"], MATCHES, seconds, rate=rate, warm_up_s=warm_up_s
    )
    async with AsyncClient(target.url) as client:
        await client.create_guest("Load")
        games = [game.id for game in await client.list_games() if game.levels]
        progress("Playing the matches to analyse.")
        to_play = islice(cycle(games), analyses + SPARE_ANALYSES)
        finished = [await _start(client, game, "sensible") for game in to_play]
        async with asyncio.timeout(moves.SET_UP_S_MAX):
            for match_id in finished:
                while (await client.get_match(match_id)).status == "running":  # noqa: ASYNC110
                    await asyncio.sleep(0.2)
        quiet = await people()

        moves_made, to_analyse, began = Counter[str](), iter(finished), perf_counter()
        statuses: list[str] = []
        thinkers = [
            asyncio.create_task(_keep_thinking(client, game, moves_made))
            for game in islice(cycle(games), experts)
        ]
        readers = [asyncio.create_task(_analyse(client, to_analyse, statuses)) for _ in range(analyses)]
        busy, elapsed_s = await people(), perf_counter() - began
        thinking, waiting = (sum(task.cancel() for task in tasks) for tasks in (thinkers, readers))
        outcomes = await asyncio.gather(*thinkers, *readers, return_exceptions=True)

    refused = sum(isinstance(outcome, Exception) for outcome in outcomes)
    return {
        **{f"quiet_{name}": quiet[name] for name in KEPT},
        **{f"busy_{name}": busy[name] for name in KEPT},
        "p99_ratio": round(busy["p99_ms"] / quiet["p99_ms"], 2),
        "experts_at_the_end": thinking,
        "expert_moves_per_s": round(moves_made.total() / elapsed_s, 1),
        "analyses_at_the_end": waiting,
        "analyses_done": statuses.count("done"),
        "errors": quiet["errors"] + busy["errors"] + refused + statuses.count("none"),
    }


@click.command()
@click.option("--experts", type=click.IntRange(0, 500), default=50, help="Experts that think at once.")
@click.option("--analyses", type=click.IntRange(0, 30), default=20, help="Analyses that are awaited at once.")
@click.option("--seconds", type=click.FloatRange(1, 600), default=20, help="How long to measure each half.")
@click.option("--rate", type=click.FloatRange(1, 10_000), default=100, help="People's moves a second.")
@common_flags
def experts(server: str | None, as_json: bool, **sizes: Any) -> None:
    """People's moves on a quiet server, and again while experts think and analyses run."""
    show(measured(partial(run, **sizes), server), as_json)
