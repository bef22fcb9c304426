"""Arena: bots who go from table to table until the bell, and then what one result costs before a crowd."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import click

from farside.runtime.process import spawn
from loadtest import usage
from loadtest.figures import Figures, common_flags, measured, percentile, progress, show
from loadtest.players import Guest, LoadMatch, in_groups, new_guests
from loadtest.runs import event_pages
from loadtest.runs.tournament import LoadTournament
from loadtest.sockets import Socket
from loadtest.target import Target

OPTIONS = {"round_limit": 2}
"""Short matches, so that there are many results."""
RESULTS_MEASURED = 8
PLAY_OUT_S_MAX = 120.0


class Played(NamedTuple):
    match_id: str
    players: tuple[str, ...]
    ranks: list[int]
    seen_ms: float


def points_of(results: Iterable[Mapping[str, int]]) -> dict[str, float]:
    """From the ranks at tables of two, in the order that they were played."""
    points, streaks = defaultdict[str, float](float), Counter[str]()
    for ranks in results:
        for (player, own), other in zip(ranks.items(), reversed(list(ranks.values())), strict=True):
            points[player] += (2 if own < other else own == other) * (2 if streaks[player] >= 2 else 1)
            streaks[player] = streaks[player] + 1 if own < other else 0
    return points


class LoadArena(LoadTournament):
    def __init__(self, url: str, control: Socket, guests: list[Guest], think_s: float) -> None:
        super().__init__(url, control, "deep-scan", guests)
        self.think_s = think_s
        self.played: list[Played] = []
        self.waits_s: list[float] = []
        """From seeing a result to being told the next match."""
        self.free_s: dict[Guest, float] = {}
        self._at: dict[Guest, str] = {}

    def called(self, guest: Guest, place: dict[str, Any]) -> None:
        if self._at.get(guest) != place["match_id"]:
            self._at[guest] = place["match_id"]
            if since_s := self.free_s.pop(guest, None):
                self.waits_s.append(perf_counter() - since_s)

    def ready(self, table: LoadMatch, play: Callable[[float], None]) -> None:
        think_s = self.dice.uniform(0, 2 * self.think_s)
        asyncio.get_running_loop().call_later(think_s, play, perf_counter() + think_s)

    def over(self, table: LoadMatch) -> None:
        super().over(table)
        guests, ranks = self.results[-1]
        players = tuple(guest.player_id for guest in guests)
        self.played.append(Played(table.match_id, players, ranks, time.time() * 1000))
        for guest in guests:
            if self._at[guest] == table.match_id:
                self.free_s[guest] = perf_counter()

    async def judged(self, event_id: str) -> Figures:
        """Each match that ended by the bell must be in the standings once, and no other."""
        ask = partial(self.control.call, event_id=event_id)
        async with asyncio.timeout(PLAY_OUT_S_MAX):
            while (shown := (await ask("GetEvent"))["round"])["tables_left"]:  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        await event_pages.until(lambda: len(self.played) == len(self._called))
        unsure = [each.match_id for each in self.played if each.seen_ms > shown["ends_ms"]]
        matches = await in_groups(self.control.call("GetMatch", match_id=each) for each in unsure)
        late = {match["match_id"] for match in matches if match["finished_ms"] > shown["ends_ms"]}
        in_order = sorted(self.played, key=lambda each: int(each.match_id.rpartition("-")[2]))
        counted = [dict(zip(e.players, e.ranks, strict=True)) for e in in_order if e.match_id not in late]
        points, tables = points_of(counted), Counter(player for ranks in counted for player in ranks)
        rows = {
            row["entrant"]["player"]["player_id"]: row
            for row in (await ask("GetStandings"))["groups"][0]["rows"]
        }
        formed = (await ask("GetRound", limit=1))["paging"]["total"]
        self.errors.add("a table's players never played it", abs(formed - len(self.played)))
        self.errors.add(
            "a player's points are wrong", sum(rows[p]["points"] != points[p] for p in self.guests)
        )
        return {
            "matches": len(self.played),
            "late_matches": len(late),
            "lost": sum(max(0, tables[player] - rows[player]["played"]) for player in self.guests),
            "doubled": sum(max(0, rows[player]["played"] - tables[player]) for player in self.guests),
        }


def _settings(duration_s: float, **more: Any) -> dict[str, Any]:
    stages = [{"format": "arena", "duration_s": duration_s}]
    return {"name": "Load", "game": "deep-scan", "unlisted": True, "stages": stages, **more}


async def play(target: Target, players: int, seconds: float, think_s: float) -> Figures:
    control = await Socket.connect(target.url)
    director, *guests = await new_guests(control, players + 1)
    hall = LoadArena(target.url, control, guests, think_s)
    event = await control.call("CreateEvent", director.token, settings=_settings(seconds, options=OPTIONS))
    progress(f"Entering {players:,} players.")
    sockets = await in_groups(hall.enter(event["event_id"], guest) for guest in guests)
    before = target.usage()
    hall.free_s = dict.fromkeys(guests, perf_counter())
    await control.call("StartEvent", director.token, event_id=event["event_id"])
    progress(f"Playing for {seconds:g} s.")
    await asyncio.sleep(seconds - (perf_counter() - before.at_s))
    after, moves, results = target.usage(), hall.moves_sent, len(hall.played)
    # Those who still wait have waited at least this long.
    waits_s = [*hall.waits_s, *(perf_counter() - since_s for since_s in hall.free_s.values())]
    hall.think_s = 0
    await hall.played_out()
    judged = await hall.judged(event["event_id"])
    for socket in (control, *sockets):
        socket.close()
    first_s, waits_s = max(waits_s[:players]), sorted(waits_s)
    _, by_process = usage.cpu_us_each(before, after, results)
    return {
        "players": players,
        "seconds": seconds,
        "think_s": think_s,
        "moves": moves,
        **judged,
        "seatings": len(waits_s),
        **{f"seated_p{p}_s": round(percentile(waits_s, p / 100) or 0, 2) for p in (50, 99, 100)},
        "all_first_seated_s": round(first_s, 2),
        "cpu_ms_a_match": {name: round(us / 1000, 1) for name, us in by_process.items() if us >= 100},
        "errors": hall.errors.count,
        "server_rss_mb": target.rss_mb(),
        **usage.cores_busy(before, after),
    }


async def watch(target: Target, pages: int, tab: str) -> Figures:
    """As `event-pages` does. The cost of a result includes seating its players again."""
    control = await Socket.connect(target.url)
    director, *guests = await new_guests(control, pages + 1)
    event = await control.call("CreateEvent", director.token, settings=_settings(3_600, in_person=True))
    hall, event_id = event_pages.Hall(target, control, director, event["event_id"]), event["event_id"]
    progress(f"Opening {pages:,} pages.")
    await in_groups(control.call("EnterEvent", guest.token, event_id=event_id) for guest in guests)
    hall.pages += [event_pages.Page(tab, event_id, guest, hall.errors) for guest in guests]
    await in_groups(page.open(target.url) for page in hall.pages)
    onlooker = spawn(hall.look_on())
    await hall.until_shown((await hall.order("StartEvent"))["revision"])
    tables = range(1, min(RESULTS_MEASURED, pages // 2) + 1)
    cost = await hall.cost_of([partial(hall.result, table) for table in tables])
    await hall.until_shown((await hall.order("PauseEvent"))["revision"])
    await hall.check()
    await hall.order("EndEvent")
    onlooker.cancel()
    for socket in (control, *(page.socket for page in hall.pages)):
        socket.close()
    return {"pages": pages, "page_errors": hall.errors.count} | {f"result_{k}": v for k, v in cost.items()}


async def run(target: Target, players: int, seconds: float, think_s: float, pages: int, tab: str) -> Figures:
    figures = await play(target, players, seconds, think_s) if seconds else {"errors": 0}
    if pages:
        figures |= await watch(target, pages, tab)
        figures["errors"] += figures.pop("page_errors")
    return figures


@click.command()
@click.option("--players", type=click.IntRange(2, 4_096), default=2_000)
@click.option("--seconds", type=click.IntRange(0, 3_600), default=300, help="With 0, only the pages.")
@click.option("--think", "think_s", type=click.FloatRange(0, 10), default=1.0, help="Mean seconds a move.")
@click.option("--pages", type=click.IntRange(0, 4_096), default=640, help="Open pages, for a result's cost.")
@click.option("--tab", type=click.Choice(event_pages.TABS), default="overview", help="Which page that is.")
@common_flags
def arena(server: str | None, as_json: bool, **sizes: Any) -> None:
    """How soon an arena seats the free, whether each result counts once, and what one costs."""
    if sizes["pages"] == 1:
        raise click.BadParameter("A table needs two.", param_hint="--pages")
    show(measured(partial(run, **sizes), server), as_json)
