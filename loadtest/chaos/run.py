"""`python -m loadtest chaos`"""

import asyncio
import itertools
import json
import random
import signal
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import click
import uvloop

from farside.games.registry import game_ids
from farside.maintenance.stores import on_store
from farside.store.status import count_matches
from farside.testing.system import SystemFailed
from loadtest.chaos.fleet import Fleet, FleetSize
from loadtest.chaos.judge import FAILURES, Findings, judge
from loadtest.chaos.players import Population
from loadtest.chaos.proxy import Way
from loadtest.chaos.schedule import EVERYTHING, KINDS, Fault, bursts
from loadtest.chaos.stores import DEATHS, ClusterStores

HURRIED_S = 3
STORE_RECOVERY_S_MAX = 15
_WAYS: dict[str, list[Way]] = {
    "requests": ["requests"],
    "answers": ["answers"],
    "both ways": ["requests", "answers"],
}


@dataclass(frozen=True)
class ChaosPlan:
    seed: int
    seconds: float
    """No burst begins after this long, unless `faults` are still owed."""
    faults: int = 1
    kinds: Sequence[str] = KINDS
    games: Sequence[str] = ()
    size: FleetSize = FleetSize()  # noqa: RUF009 (frozen)
    clock_s: float = 7
    recovery_s_max: float = 10
    stuck_s: float = 60
    failovers: int = 0
    reshardings: int = 0
    """With either, the run has these faults and no others."""


async def inflict(fleet: Fleet, fault: Fault, found: Findings) -> None:
    """Returns once the link is mended, or the process is thawed or has started again."""
    await asyncio.sleep(fault.after_s)
    kind, target = fault.kind, fault.target
    if link := fleet.links.get(target):
        if kind == "cut":
            link.cut()
        elif kind == "drop":
            link.drop(_WAYS[fault.detail])
        else:
            link.delay(float(fault.detail))
        await asyncio.sleep(fault.seconds)
        link.mend()
    elif kind == "freeze":
        fleet.signal(target, signal.SIGSTOP)
        await asyncio.sleep(fault.seconds)
        fleet.signal(target, signal.SIGCONT)
    elif kind == "restart":
        if (status := await fleet.terminate(target)) != 0:
            found.fail("errors", f"{target} answered SIGTERM with the exit status {status}.")
        await fleet.start(target)
    else:
        names = list(fleet.children) if target == EVERYTHING else [target]
        for name in names:
            fleet.kill(name)
        await asyncio.sleep(fault.seconds)
        await fleet.start(*names)


async def mixed_faults(plan: ChaosPlan, fleet: Fleet, found: Findings) -> AsyncIterator[tuple[str, float]]:
    """After each burst: what it was, and the moment from which play's return is timed."""
    began = monotonic()
    for burst in bursts(plan.seed, list(fleet.children), list(fleet.links), plan.kinds):
        if found.counts["faults"] >= plan.faults and monotonic() - began > plan.seconds:
            return
        await asyncio.gather(*(inflict(fleet, fault, found) for fault in burst))
        found.counts["faults"] += len(burst)
        yield "; ".join(map(str, burst)), monotonic()


async def store_faults(plan: ChaosPlan, fleet: Fleet, found: Findings) -> AsyncIterator[tuple[str, float]]:
    """These are timed from their start, so the time that Redis takes to notice and to vote is counted."""
    dice, stores, deaths = random.Random(plan.seed), fleet.stores, itertools.cycle(DEATHS)
    kinds = ["failovers"] * plan.failovers + ["reshardings"] * plan.reshardings
    for kind in dice.sample(kinds, len(kinds)):
        found.counts.update(["faults", kind])
        if kind == "failovers":
            primary, death = dice.choice(stores.primaries()), next(deaths)
            yield f"destroy {primary} ({death})", await stores.fail_over(primary, death)
            await stores.until_whole()
        else:
            assert isinstance(stores, ClusterStores)
            began = monotonic()
            yield f"move {await stores.reshard(dice)}", began


async def run_chaos(plan: ChaosPlan, folder: Path, tell: Callable[[str], object]) -> dict[str, Any]:
    found, recoveries = Findings(), [0.0]
    async with (
        Fleet(folder, plan.size, plan.games or game_ids()) as fleet,
        Population([fleet.url], plan.seed, plan.clock_s) as population,
    ):
        await fleet.bring_up()
        await population.gather()
        stuck, began = await population.play_is_back(plan.stuck_s), monotonic()
        faults = (store_faults if plan.failovers or plan.reshardings else mixed_faults)(plan, fleet, found)
        while not (stuck or population.errors) and (fault := await anext(faults, None)):
            what, since = fault
            stuck = await population.play_is_back(plan.stuck_s)
            recoveries.append(monotonic() - since)
            back = f"back in {recoveries[-1]:.1f} s, {population.last_back} last"
            tell(f"{found.counts['faults']:4} {what}: {back}")
            for name in fleet.crashed():
                found.fail("errors", f"{name} exited by itself.")
                await fleet.start(name)
        seconds = monotonic() - began

        tell("Judging.")
        unfinished = await population.leave(HURRIED_S if stuck or population.errors else plan.stuck_s)
        stuck = stuck or unfinished
        for error in population.errors:
            found.fail("errors", error)
        for party in stuck:
            found.fail("stuck_matches", f"Play has stopped for {party.name}.")
        await judge(population.parties, found, plan.stuck_s)
        _, _, found.counts["archived"], *_ = await asyncio.to_thread(on_store, fleet.store_url, count_matches)
        games = sorted(
            {
                party.game.id
                for party in population.parties
                if any(each.acked for each in party.records.values())
            }
        )

    if slow := max(recoveries) > plan.recovery_s_max:
        found.complaints.append(f"Play took more than {plan.recovery_s_max:g} s to come back.")
    counts = (
        "faults",
        "failovers",
        "reshardings",
        "matches",
        "archived",
        "tournaments",
        "series_events",
        "arenas",
        "moves_acked",
        "frames_checked",
        "results_checked",
        *FAILURES,
    )
    return {
        "passed": found.passed and not slow,
        "seed": plan.seed,
        "seconds": round(seconds, 1),
        "games": games,
        **{name: found.counts[name] for name in counts},
        "slowest_recovery_s": round(max(recoveries), 2),
        "slowest_start_s": round(fleet.slowest_start_s, 2),
        "longest_charge_s": found.longest_charge_s,
        "complaints": found.complaints,
    }


def _listed(known: Callable[[], Sequence[str]]) -> Callable[[Any, Any, str], list[str]]:
    def read(_context: Any, _option: Any, value: str) -> list[str]:
        names = sorted({name.strip() for name in value.split(",")} - {""})
        if unknown := set(names) - set(known()):
            raise click.BadParameter(f"there is no {min(unknown)[:40]!r}. There are: {', '.join(known())}.")
        return names or list(known())

    return read


_COUNT = click.IntRange(0, 100_000)
_SECONDS = click.FloatRange(0, 86_400)


@click.command()
@click.option("--seconds", type=_SECONDS, default=60, help="How long to keep the faults coming.")
@click.option("--faults", type=click.IntRange(1, 100_000), default=1, help="Go on until at least this many.")
@click.option("--seed", type=int, default=1, help="It fixes the faults, their order and their lengths.")
@click.option("--kinds", default="", callback=_listed(lambda: KINDS), help=f"Some of {','.join(KINDS)}.")
@click.option("--games", default="", callback=_listed(game_ids), help="With commas. Default: all.")
@click.option("--instances", type=click.IntRange(1, 8), default=2, help="Of match, league and rules.")
@click.option("--cluster", is_flag=True, help="Keep the store on a Redis Cluster of three primaries.")
@click.option("--failovers", type=_COUNT, default=0, help="Destroy a primary and its disk this many times.")
@click.option("--reshardings", type=_COUNT, default=0, help="Move a cluster's busy slots this many times.")
@click.option(
    "--replica-acks",
    type=click.IntRange(0, 2),
    help="With --failovers. Default: 1. With 0, the run should fail.",
)
@click.option("--no-durability", is_flag=True, help="Keep only snapshots of the store. The run should fail.")
@click.option("--clock-s", type=click.FloatRange(1, 86_400), default=ChaosPlan.clock_s, help="For each move.")
@click.option(
    "--recovery-s-max",
    type=_SECONDS,
    help="Slower than this fails. Default: 10, or 15 for the store's faults.",
)
@click.option("--stuck-s", type=_SECONDS, default=ChaosPlan.stuck_s, help="A table this long still is stuck.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder, to keep the logs and store in.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def chaos(
    instances: int, cluster: bool, no_durability: bool, keep: Path | None, as_json: bool, **flags: Any
) -> None:
    """Play every game and a tournament while processes and links fail. Exit 0 only if every promise held."""
    cluster, acks = cluster or flags["reshardings"] > 0, flags.pop("replica_acks")
    replicas = (1 if cluster else 2) if flags["failovers"] else 0
    if acks and acks > replicas:
        raise click.UsageError("--replica-acks needs --failovers, and is at most 1 on a cluster.")
    acks = min(1, replicas) if acks is None else acks
    size = FleetSize(1, instances, 3 if cluster else 1, not no_durability, replicas, acks)
    if flags["recovery_s_max"] is None:
        of_the_store = flags["failovers"] or flags["reshardings"]
        flags["recovery_s_max"] = STORE_RECOVERY_S_MAX if of_the_store else ChaosPlan.recovery_s_max
    try:
        with TemporaryDirectory(prefix="farside-chaos-") as scratch:
            if keep:
                keep.mkdir(mode=0o700, parents=True)
            folder = (keep or Path(scratch)).absolute()
            run = run_chaos(ChaosPlan(size=size, **flags), folder, lambda line: click.echo(line, err=True))
            figures = uvloop.run(run)
    except (SystemFailed, OSError) as error:
        raise click.ClickException(str(error) or "The system didn't start in time.") from None
    if as_json:
        click.echo(json.dumps(figures))
    else:
        for name, value in figures.items():
            if name != "complaints":
                click.echo(f"{name:20} {', '.join(value) if isinstance(value, list) else value}")
    for complaint in figures["complaints"]:
        click.echo(complaint, err=True)
    sys.exit(0 if figures["passed"] else 1)
