"""Event pages: a hall in which every entrant keeps the event's page open while results come in."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from time import perf_counter
from typing import Any

import click
import msgspec

from farside.runtime.changes import applied
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from loadtest import usage
from loadtest.figures import Errors, Figures, common_flags, measured, progress, show
from loadtest.players import Guest, in_groups, new_guests
from loadtest.sockets import Socket
from loadtest.target import Target

TABS = ("overview", "standings", "pairings")
PING_AFTER_S = 10.0
WAIT_S_MAX = 120.0
REST_S, REST_S_PER_PAGE = 0.3, 0.0005
"""Between results. The server would send those that come closer together as one, which costs less."""
CHECKED_PAGES_MAX = 20

Call = tuple[str, dict[str, Any]]


def opening_calls(tab: str, event_id: str) -> list[Call]:
    """What an entrant's page asks on its socket as it opens. A browser test holds the site to it."""
    calls: list[Call] = [(name, {}) for name in ("GetMe", "AskForReadyChecks", "WatchNames")]
    calls += ("WatchHints", {}), ("WatchOffers", {}), ("ListMatches", {"mine": True})
    if tab == "overview":
        calls.append(("WatchChat", {"event_id": event_id}))
    return [*calls, following(tab, event_id, None)]


def following(tab: str, event_id: str, event: dict[str, Any] | None) -> Call:
    """The page asks again only when this changes. `event` is None until it has come."""
    reads: list[Call] = []
    if tab == "overview":
        reads = [("GetStandings", {"limit": 5})]
    elif tab == "standings" and event:
        reads = [("GetStandings", {"limit": 50})]
    elif event and event["stages"]:
        reads = [("ListRounds", {"stage": len(event["stages"]), "round": 0, "limit": 50})]
    return "FollowEvent", {"event_id": event_id, "reads": [{"call": c, "body": body} for c, body in reads]}


class Page:
    def __init__(self, tab: str, event_id: str, guest: Guest, errors: Errors) -> None:
        self._tab, self._event_id, self.guest, self._errors = tab, event_id, guest, errors
        self.shown: Any = None
        self.followed = following(tab, event_id, None)
        self.bytes = self._last_id = self._follow_id = 0
        self._heard_s = perf_counter()

    async def open(self, url: str) -> None:
        lost = partial(self._errors.add, "a page's socket closed")
        self.socket = await Socket.connect(url, self.guest.token, self._hear, lost)
        for call in opening_calls(self._tab, self._event_id):
            self._follow_id = self._send(*call)
        await until(lambda: self.revision > 0)

    @property
    def revision(self) -> int:
        return int(self.shown["event"]["revision"]) if self.shown else 0

    def keep_alive(self) -> None:
        if perf_counter() - self._heard_s > PING_AFTER_S:
            self._heard_s = perf_counter()
            self._send("Ping", {})

    def _send(self, name: str, body: dict[str, Any]) -> int:
        self._last_id += 1
        self.socket.send(msgspec.json.encode({"id": self._last_id, "call": name, "body": body}))
        return self._last_id

    def _hear(self, text: bytes) -> None:
        self.bytes, self._heard_s = self.bytes + len(text), perf_counter()
        message = msgspec.json.decode(text)
        if "error" in message:
            self._errors.add(message["error"]["message"])
        elif message["id"] == self._follow_id:
            self.shown = applied(self.shown, message["item"]["change"])
            if (wanted := following(self._tab, self._event_id, self.shown["event"])) != self.followed:
                self.socket.send(msgspec.json.encode({"id": self._follow_id, "call": "Cancel"}))
                self.followed, self.shown, self._follow_id = wanted, None, self._send(*wanted)


async def until(holds: Callable[[], bool]) -> None:
    async with asyncio.timeout(WAIT_S_MAX):
        while not holds():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


class Hall:
    def __init__(self, target: Target, control: Socket, director: Guest, event_id: str) -> None:
        self._target, self._control, self._director, self._event_id = target, control, director, event_id
        self.pages: list[Page] = []
        self.errors = Errors()
        self._slowest_call_s = 0.0

    async def order(self, name: str, **body: Any) -> Any:
        return await self._control.call(name, self._director.token, event_id=self._event_id, **body)

    async def result(self, table: int) -> Any:
        return await self.order("SetResult", round=1, table=table, ranks=[1, 2])

    async def look_on(self) -> None:
        """Someone else makes a call now and then, and each page keeps its socket alive."""
        while True:
            began_s = perf_counter()
            try:
                await self._control.call("GetEvent", event_id=self._event_id)
            except Refusal as refusal:
                self.errors.add(refusal)
            self._slowest_call_s = max(self._slowest_call_s, perf_counter() - began_s)
            for page in self.pages:
                page.keep_alive()
            await asyncio.sleep(0.1)

    async def until_shown(self, revision: int) -> float:
        """Gives when every page had it, and returns once the server is ready to send the next at once."""
        await until(lambda: all(page.revision >= revision for page in self.pages))
        shown_s = perf_counter()
        await asyncio.sleep(REST_S + REST_S_PER_PAGE * len(self.pages))
        return shown_s

    async def cost_of(self, orders: list[Callable[[], Awaitable[Any]]]) -> Figures:
        """For each order, on average. It includes all that the server does meanwhile."""
        sent, waits_s, self._slowest_call_s = [page.bytes for page in self.pages], [], 0.0
        before = self._target.usage()
        for order in orders:
            began_s = perf_counter()
            waits_s.append(await self.until_shown((await order())["revision"]) - began_s)
        cpu_us, by_process = usage.cpu_us_each(before, self._target.usage(), len(orders))
        sizes = [(page.bytes - was) / len(orders) for page, was in zip(self.pages, sent, strict=True)]
        return {
            "cpu_s": cpu_us and round(cpu_us / 1e6, 3),
            "cpu_s_by_process": {name: round(us / 1e6, 3) for name, us in by_process.items() if us >= 1_000},
            "bytes_a_page": round(sum(sizes) / len(sizes)),
            "most_bytes_a_page": round(max(sizes)),
            "all_shown_s": round(max(waits_s), 2),
            "slowest_call_s": round(self._slowest_call_s, 2),
        }

    async def check(self) -> None:
        """What a page has made of its changes must be what it would be given afresh."""
        for page in self.pages[:: max(1, len(self.pages) // CHECKED_PAGES_MAX)]:
            ask = partial(self._control.call, event_id=self._event_id)
            reads = page.followed[1]["reads"]
            answers = [await ask(read["call"], page.guest.token, **read["body"]) for read in reads]
            shown = page.shown["event"], [answer["ok"] for answer in page.shown["answers"]]
            self.errors.add("a page is wrong", shown != (await ask("GetEvent", page.guest.token), answers))


async def run(target: Target, players: int, results: int, tab: str) -> Figures:
    control = await Socket.connect(target.url)
    director, *guests = await new_guests(control, players + 1)
    settings = {
        "name": "Load",
        "game": "deep-scan",
        "unlisted": True,
        "in_person": True,
        "release": "director",
    }
    stages = [{"format": "swiss", "rounds": 2}]
    event = await control.call("CreateEvent", director.token, settings={**settings, "stages": stages})
    hall, event_id = Hall(target, control, director, event["event_id"]), event["event_id"]
    progress(f"Opening {players:,} pages.")
    await in_groups(control.call("EnterEvent", guest.token, event_id=event_id) for guest in guests)
    hall.pages += [Page(tab, event_id, guest, hall.errors) for guest in guests]
    await in_groups(page.open(target.url) for page in hall.pages)
    onlooker = spawn(hall.look_on())
    await hall.until_shown((await hall.order("StartEvent"))["revision"])
    first_round = await hall.cost_of([partial(hall.order, "ReleaseRound")])

    progress("Entering results.")
    result = await hall.cost_of([partial(hall.result, table) for table in range(1, results + 1)])
    await hall.check()
    await in_groups(hall.result(table) for table in range(results + 1, players // 2))
    await hall.until_shown((await hall.order("GetEvent"))["revision"])
    last_result = await hall.cost_of([partial(hall.result, players // 2)])
    second_round = await hall.cost_of([partial(hall.order, "ReleaseRound")])
    await hall.check()

    onlooker.cancel()
    figures = {"players": players, "tab": tab, "server_rss_mb": target.rss_mb(), "errors": hall.errors.count}
    for socket in (control, *(page.socket for page in hall.pages)):
        socket.close()
    parts = {"result": result, "last_result": last_result, "round_1": first_round, "round_2": second_round}
    return figures | {f"{part}_{name}": each for part, costs in parts.items() for name, each in costs.items()}


@click.command("event-pages")
@click.option("--players", type=click.IntRange(4, 4_096), default=640)
@click.option("--results", type=click.IntRange(1, 100), default=8, help="How many to measure, at most.")
@click.option("--tab", type=click.Choice(TABS), default="overview", help="Which page they all have open.")
@common_flags
def event_pages(players: int, results: int, tab: str, server: str | None, as_json: bool) -> None:
    """What a result and the start of a round cost, with every entrant on the event's page."""
    results = min(results, players // 2 - 1)
    show(measured(partial(run, players=players, results=results, tab=tab), server), as_json)
