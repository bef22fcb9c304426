"""Experts: people's moves on a quiet server, and again while experts think and analyses run."""

import asyncio
from collections.abc import Iterator, Sequence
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


async def _start(client: AsyncClient, games: Sequence[str], bot: str, count: int) -> list[str]:
    players = [f"bot:{bot}"] * 2
    return [
        (await client.create_match(game, players, bot_pace_ms=0)).match_id
        for game in islice(cycle(games), count)
    ]


async def _frames_in(client: AsyncClient, match_ids: Sequence[str]) -> int:
    return sum([(await client.get_frame(match_id)).frame for match_id in match_ids])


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
        finished = await _start(client, games, "sensible", analyses + SPARE_ANALYSES)
        async with asyncio.timeout(moves.SET_UP_S_MAX):
            for match_id in finished:
                while (await client.get_match(match_id)).status == "running":  # noqa: ASYNC110
                    await asyncio.sleep(0.2)
        quiet = await people()

        # With two experts and no pause, one of them is always thinking or waiting to.
        thinking, to_analyse = await _start(client, games, "expert", experts), iter(finished)
        statuses: list[str] = []
        readers = [asyncio.create_task(_analyse(client, to_analyse, statuses)) for _ in range(analyses)]
        frames_before, began = await _frames_in(client, thinking), perf_counter()
        busy = await people()
        frames, elapsed_s = await _frames_in(client, thinking) - frames_before, perf_counter() - began
        running = [(await client.get_match(match_id)).status for match_id in thinking].count("running")
        waiting = sum(reader.cancel() for reader in readers)
        outcomes = await asyncio.gather(*readers, return_exceptions=True)

    refused = sum(isinstance(outcome, Exception) for outcome in outcomes)
    return {
        **{f"quiet_{name}": quiet[name] for name in KEPT},
        **{f"busy_{name}": busy[name] for name in KEPT},
        "p99_ratio": round(busy["p99_ms"] / quiet["p99_ms"], 2),
        "experts_at_the_end": running,
        "expert_moves_per_s": round(frames / elapsed_s, 1),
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
