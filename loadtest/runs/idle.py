"""Idle: many open matches whose players are all connected, and all thinking."""

import asyncio
import math
import resource
from functools import partial

import click

from loadtest import usage
from loadtest.audience import Watch, audience_of
from loadtest.figures import Figures, common_flags, measured, progress, show
from loadtest.players import WORKLOADS, Guest, in_groups, new_guests
from loadtest.runs.moves import SET_UP_S_MAX
from loadtest.sockets import Socket
from loadtest.target import Target

SETTLE_S = 3.0
CLOCK = {"days_per_move": 1}


def serve_flags(matches: int) -> list[str]:
    """None, unless this machine lets one process open too few files to hold every connection."""
    files_max, wanted = resource.getrlimit(resource.RLIMIT_NOFILE)[1], 2.1 * matches + 500
    if files_max == resource.RLIM_INFINITY or wanted <= files_max:
        return []
    gateways = math.ceil(wanted / files_max)
    progress(f"A process may open only {files_max:,} files here, so this takes {gateways} gateways.")
    return ["--gateways", str(gateways)]


async def run(target: Target, matches: int, seconds: float, settle_s: float = SETTLE_S) -> Figures:
    control, workload = await Socket.connect(target.url), WORKLOADS["celestial-bodies"]

    async def start(*guests: Guest) -> list[Watch]:
        table = {"game": workload.game, "options": workload.options, "clock": CLOCK}
        players = [guest.player_id for guest in guests]
        new = await control.call("CreateMatch", guests[0].token, players=players, **table)
        return [Watch(new["match_id"], guest.token) for guest in guests]

    progress(f"Opening {matches:,} matches, and connecting their players.")
    async with asyncio.timeout(SET_UP_S_MAX):
        guests = await new_guests(control, 2 * matches)
        tables = await in_groups(map(start, guests[::2], guests[1::2]))
    control.close()
    async with audience_of(target.url, [watch for table in tables for watch in table]) as audience:
        progress(f"Measuring for {seconds:g} s.")
        await asyncio.sleep(settle_s)
        before = target.usage()
        await asyncio.sleep(seconds)
        after, rss_mb = target.usage(), target.rss_mb()
        report = await audience.leave()
    return {
        "matches": matches,
        "players": len(guests),
        "server_processes": len(after.server_cpu_s) or None,
        "server_rss_mb": rss_mb,
        "errors": report.errors,
        **usage.cores_busy(before, after, report.cpu_s),
        "cpu_us_per_second_by_process": usage.cpu_us_each(before, after, round(after.at_s - before.at_s))[1],
    }


@click.command()
@click.option("--matches", type=click.IntRange(1, 100_000), default=10_000, help="Each has two players.")
@click.option("--seconds", type=click.FloatRange(0.1, 600), default=45, help="How long to measure.")
@common_flags
def idle(matches: int, seconds: float, server: str | None, as_json: bool) -> None:
    """The memory and CPU that open matches and their connections take while nobody moves."""
    flags = [] if server else serve_flags(matches)
    show(measured(partial(run, matches=matches, seconds=seconds), server, flags), as_json)
