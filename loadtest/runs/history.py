"""History: whether the front page and a league's pairing cost more as old events and seasons pile up."""

import statistics
from functools import partial
from time import perf_counter
from typing import Any

import click

from loadtest import usage
from loadtest.figures import Figures, measured, progress, show
from loadtest.players import Guest, in_groups, new_guests
from loadtest.sockets import Socket
from loadtest.target import Target

GAME = "deep-scan"
EVENTS_PER_DIRECTOR = 100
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
    figures = {"pairing_cpu_ms": cpu_ms, "pairing_wait_ms": wait_ms, "pairing_ratio": _ratio(cpu_ms)}
    return {"players": players, "seasons": seasons, **figures}


def _ratio(costs: list[float]) -> float:
    return round(costs[-1] / costs[0], 2)


async def run(
    target: Target,
    events: tuple[int, int],
    seasons: tuple[int, int],
    players: int,
    division: int,
    visits: int,
) -> Figures:
    club = Club(target, await Socket.connect(target.url))
    figures = await _front_page(club, events, visits) | await _pairing(club, seasons, players, division)
    club.control.close()
    return figures


@click.command()
@click.option("--events", type=click.IntRange(10, 5_000), default=200, help="Beside a tenth as many.")
@click.option("--seasons", type=click.IntRange(10, 200), default=40, help="Beside a tenth as many.")
@click.option("--players", type=click.IntRange(6, 600), default=36, help="The league's, in divisions of six.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def history(events: int, seasons: int, players: int, as_json: bool) -> None:
    """The league service's CPU time for the front page and for a pairing, early and late in a club's life."""
    sizes = {
        "events": (events // 10, events),
        "seasons": (seasons // 10, seasons),
        "players": players // 6 * 6,
    }
    show(measured(partial(run, **sizes, division=6, visits=300), None, ("--games", GAME)), as_json)
