"""History: whether the front page, a pairing and a start cost more as events, seasons and results pile up."""

import asyncio
import random
import statistics
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from time import perf_counter
from typing import Any

import click

from farside.runtime.process import now_ms
from farside.store import keys
from farside.store.connection import Store
from farside.store.league.keys import PREFIX as LEAGUE
from farside.store.league.old_results import checkpoint
from farside.store.league.results import POSITIONS
from farside.v1.table_pb2 import Match, Player
from loadtest import usage
from loadtest.figures import Figures, measured, progress, show
from loadtest.players import Guest, in_groups, new_guests
from loadtest.sockets import Socket
from loadtest.target import Target

GAME = "deep-scan"
EVENTS_PER_DIRECTOR = 100
VISITS = 300
DIVISION = 6
CLUB_PLAYERS = 200
RESULTS_AT_ONCE = 1_000
WAIT_S_MAX = 3_600
KEYS_OF = {
    "events_redis_bytes": ("stream:event:*", "archived:event:*", "events:*", "index:event"),
    "results_redis_bytes": ("results*",),
}
FRONT_PAGE: list[dict[str, Any]] = [
    {"mine": True, "status": "running", "limit": 3},
    {"mine": True, "status": "registration", "limit": 3},
    {"status": "registration", "limit": 3},
]
"""What it asks ListEvents, for someone whose events are all over."""


class Club:
    """Its events are rated and played in person, so they need no match."""

    def __init__(self, target: Target, control: Socket) -> None:
        self._target, self.control = target, control

    def league_cpu_s(self) -> float:
        return usage.threads_cpu_s(self._target.processes("league"))

    async def _order(self, director: Guest, name: str, **body: Any) -> Any:
        return await self.control.call(name, director.token, **body)

    async def open(self, director: Guest, players: int, **settings: Any) -> str:
        call = partial(self._order, director)
        settings |= {"name": "Club", "game": GAME, "rated": True, "in_person": True}
        event_id: str = (await call("CreateEvent", settings=settings))["event_id"]
        await call("ImportRoster", event_id=event_id, players=[{"name": f"P{n}"} for n in range(players)])
        await call("StartEvent", event_id=event_id)
        return event_id

    async def play_round(self, director: Guest, event_id: str, number: int) -> tuple[float, float]:
        """Gives the CPU time and the wait of its last result, whose answer shows the next round."""
        call = partial(self._order, director, event_id=event_id, round=number)
        *tables, last = [each["table"] for each in (await call("GetRound"))["tables"] if not each.get("bye")]
        await in_groups(call("SetResult", table=table, ranks=[1, 2]) for table in tables)
        cpu_s, began_s = self.league_cpu_s(), perf_counter()
        await call("SetResult", table=last, ranks=[2, 1])
        return self.league_cpu_s() - cpu_s, perf_counter() - began_s

    async def add_old_events(self, director: Guest, count: int, players: int = 2) -> None:
        async def night() -> None:
            event_id = await self.open(director, players, stages=[{"format": "swiss", "rounds": 1}])
            await self.play_round(director, event_id, 1)

        await in_groups(night() for _ in range(count))

    async def front_page_ms(self, reader: Guest, visits: int) -> float:
        """The league's CPU time for a visit, as the median."""
        costs = []
        for _ in range(visits):
            before = self.league_cpu_s()
            for request in FRONT_PAGE:
                await self.control.call("ListEvents", reader.token, **request)
            costs.append(self.league_cpu_s() - before)
        return round(statistics.median(costs) * 1000, 2)


async def _front_page(club: Club, counts: tuple[int, int], visits: int) -> Figures:
    directors, made, costs = await new_guests(club.control, counts[1] // EVENTS_PER_DIRECTOR + 1), 0, []
    for count in counts:
        progress(f"The front page, with {count} old events.")
        while made < count:
            more = min(count - made, EVENTS_PER_DIRECTOR - made % EVENTS_PER_DIRECTOR)
            await club.add_old_events(directors[made // EVENTS_PER_DIRECTOR], more)
            made += more
        costs.append(await club.front_page_ms(directors[0], visits))
    return {"old_events": counts, "front_page_cpu_ms": costs, "front_page_ratio": _ratio(costs)}


async def _pairing(club: Club, seasons: tuple[int, int], players: int, division: int) -> Figures:
    (director,) = await new_guests(club.control, 1)
    league = {"division_size": division, "early": True, "seasons": seasons[1] + 1}
    event_id, rounds = await club.open(director, players, league=league), division - 1 + division % 2
    cpu_ms, wait_ms = [], []
    for season in range(1, seasons[1] + 1):
        numbers = range((season - 1) * rounds + 1, season * rounds + 1)
        costs = [await club.play_round(director, event_id, number) for number in numbers]
        if season in seasons:
            progress(f"Season {season}.")
            cpu_ms.append(round(statistics.median(cpu_s for cpu_s, _ in costs) * 1000, 1))
            wait_ms.append(round(statistics.median(wait_s for _, wait_s in costs) * 1000, 1))
    await club.control.call("EndEvent", director.token, event_id=event_id)
    figures = {"pairing_cpu_ms": cpu_ms, "pairing_wait_ms": wait_ms, "pairing_ratio": _ratio(cpu_ms)}
    return {"players": players, "seasons": seasons, **figures}


def _ratio(costs: list[float]) -> float:
    return round(costs[-1] / costs[0], 2)


async def _add_results(store: Store, count: int) -> None:
    """Through the outboxes, as the match service gives them. They have no matches, which makes it quick."""
    dice, began_ms = random.Random(1), now_ms() - count
    for start in range(0, count, RESULTS_AT_ONCE):
        commands = []
        for number in range(start, min(count, start + RESULTS_AT_ONCE)):
            match = Match(match_id=f"history-{number}", game=GAME, rated=True, finished_ms=began_ms + number)
            match.players.extend(Player(player_id=f"p{each}") for each in dice.sample(range(CLUB_PLAYERS), 2))
            match.result.ranks[:], match.result.rated = (1, 2), True
            commands.append(
                ("XADD", keys.keys_of(match.match_id).outbox, "*", "match", match.SerializeToString())
            )
        await store.calls(commands)
    await _until(lambda: _all_zero(store, [("XLEN", shard.outbox) for shard in keys.BY_SHARD]))


async def _all_zero(store: Store, commands: list[Any]) -> bool:
    return not any(await store.calls(commands))


async def _until(condition: Callable[[], Awaitable[object]]) -> None:
    async with asyncio.timeout(WAIT_S_MAX):
        while not await condition():  # noqa: ASYNC110
            await asyncio.sleep(0.1)


@asynccontextmanager
async def _restarted(target: Target, *flags: str) -> AsyncIterator[tuple[Club, Store]]:
    system = target.system
    assert system
    system.stop()
    system.args += flags
    system.start()
    club, store = Club(target, await Socket.connect(target.url)), Store(system.addresses()["store"])
    yield club, store
    club.control.close()
    await store.close()


async def _after_a_start(target: Target) -> tuple[Figures, Any]:
    async with _restarted(target) as (club, store):
        board = await club.control.call("GetLeaderboard", game=GAME)
        figures: Figures = {"start_cpu_s": round(club.league_cpu_s(), 2)}
        figures["league_rss_mb"] = usage.rss_mb(target.processes("league"))
        for name, patterns in KEYS_OF.items():
            found = [key for each in patterns for key in await store.keys_like(LEAGUE + each)]
            sizes = await store.calls([("MEMORY", "USAGE", key, "SAMPLES", 0) for key in found])
            figures[name] = sum(filter(None, sizes))
        return figures, board


async def _archiving(target: Target, club: Club, results: int) -> Figures:
    """Each pair of figures is from before and after all that is finished has been archived."""
    assert target.system
    progress(f"Adding {results:,} results.")
    (director,) = await new_guests(club.control, 1)
    event_id = await club.open(director, 2, stages=[{"format": "swiss", "rounds": 1}])
    await club.play_round(director, event_id, 1)
    await _add_results(store := Store(target.system.addresses()["store"]), results)
    await store.close()
    before, board = await _after_a_start(target)
    progress("Archiving.")
    async with _restarted(target, "--archive-after", "0") as (club, store):
        await _until(lambda: _all_zero(store, [("HLEN", POSITIONS), ("ZCARD", LEAGUE + "events:over")]))
        figures = {"results": results, "archiving_cpu_s": round(club.league_cpu_s(), 1)}
    after, same_board = await _after_a_start(target)
    progress("Correcting a result that all of those followed.")
    async with _restarted(target) as (club, store):
        generation, cpu_s = (await checkpoint(store)).generation, club.league_cpu_s()
        await club.control.call(
            "SetResult", director.token, event_id=event_id, round=1, table=1, ranks=[1, 2]
        )

        async def is_corrected() -> bool:
            return (await checkpoint(store)).generation > generation

        await _until(is_corrected)
        figures["correction_cpu_s"] = round(club.league_cpu_s() - cpu_s, 1)
    return (
        figures
        | {name: [before[name], after[name]] for name in before}
        | {"errors": int(board != same_board)}
    )


async def run(target: Target, events: int, seasons: int, players: int, results: int) -> Figures:
    club = Club(target, await Socket.connect(target.url))
    figures = await _front_page(club, (events // 10, events), VISITS)
    figures |= await _pairing(club, (seasons // 10, seasons), players // DIVISION * DIVISION, DIVISION)
    if results:
        figures |= await _archiving(target, club, results)
    club.control.close()
    return figures


@click.command()
@click.option("--events", type=click.IntRange(10, 5_000), default=200, help="Beside a tenth as many.")
@click.option("--seasons", type=click.IntRange(10, 200), default=40, help="Beside a tenth as many.")
@click.option("--players", type=click.IntRange(6, 600), default=36, help="The league's, in divisions of six.")
@click.option(
    "--results", type=click.IntRange(0, 10**6), default=20_000, help="To archive. 0 archives nothing."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def history(events: int, seasons: int, players: int, results: int, as_json: bool) -> None:
    """What years of events, seasons and results cost the league service, and what archiving them saves."""
    measure = partial(run, events=events, seasons=seasons, players=players, results=results)
    show(measured(measure, None, ("--games", GAME)), as_json)
