"""Tournament: a Swiss whose entrants are random players, each with its own connection."""

import asyncio
from collections import Counter
from functools import partial
from itertools import pairwise
from time import perf_counter
from typing import Any

import click
import msgspec

from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from loadtest import usage
from loadtest.figures import Figures, common_flags, measured, progress, show
from loadtest.players import CALLS_AT_ONCE_MAX, WORKLOADS, Guest, LoadMatch, LoadRun, in_groups, new_guests
from loadtest.sockets import Socket
from loadtest.target import Target

SILENCE_S_MAX = 120.0
RUN_S_MAX = 3_600.0


class LoadTournament(LoadRun):
    """Entrants follow their places, and go to their tables when told."""

    def __init__(self, url: str, control: Socket, game: str, guests: list[Guest]) -> None:
        super().__init__(url, control, WORKLOADS[game])
        self.guests = {guest.player_id: guest for guest in guests}
        self.done: set[Guest] = set()
        self.results: list[tuple[tuple[Guest, Guest], list[int]]] = []
        self.pairing_s: dict[int, float] = {}
        """By round: from the last result before it, or the start, to the first entrant hearing its table."""
        self.last_result_s = 0.0
        self._called: dict[str, set[Guest]] = {}
        self._call_limit = asyncio.Semaphore(CALLS_AT_ONCE_MAX)

    async def enter(self, event_id: str, guest: Guest) -> Socket:
        lost = partial(self.errors.add, "an entrant's socket closed")
        socket = await Socket.connect(self.url, guest.token, partial(self._hear, guest), lost)
        await socket.call("EnterEvent", event_id=event_id)
        socket.send(msgspec.json.encode({"id": 1, "call": "WatchPlace", "body": {"event_id": event_id}}))
        return socket

    def _hear(self, guest: Guest, text: bytes) -> None:
        message = msgspec.json.decode(text)
        place = message.get("item", {})
        if "error" in message:
            self.errors.add(message["error"]["message"])
        if "error" in message or place.get("action") == "done":
            self.done.add(guest)
        elif place.get("action") == "play":
            self.called(guest, place)
            called = self._called.setdefault(place["match_id"], set())
            if guest not in called:
                called.add(guest)
                # Each of the two must be told, as neither would come otherwise.
                if len(called) == 2:
                    spawn(self._sit(place))

    def called(self, guest: Guest, place: dict[str, Any]) -> None:
        if (number := place["table"]["round"]) not in self.pairing_s:
            self.pairing_s[number] = perf_counter() - self.last_result_s
            progress(f"Round {number}.")

    async def _sit(self, place: dict[str, Any]) -> None:
        one, other = (self.guests[seat["entrant"]["player"]["player_id"]] for seat in place["table"]["seats"])
        table = LoadMatch(self, (one, other))
        try:
            async with self._call_limit:
                await table.join(place["match_id"])
        except (Refusal, OSError) as error:
            self.errors.add(error)
        else:
            table.begin()

    def over(self, table: LoadMatch) -> None:
        frame = table.seats[0].frame
        assert frame
        assert frame.result
        self.results.append((table.guests, frame.result["ranks"]))
        self.last_result_s = perf_counter()
        table.leave()

    async def played_out(self) -> None:
        sent, stirred_s = -1, perf_counter()
        while len(self.done) < len(self.guests):
            if sent != self.moves_sent:
                sent, stirred_s = self.moves_sent, perf_counter()
            elif perf_counter() - stirred_s > SILENCE_S_MAX:
                self.errors.add("the event has stalled")
                return
            await asyncio.sleep(0.05)

    def check(self, rows: list[dict[str, Any]], rounds: int) -> None:
        """The standings must be what the entrants saw at their tables, with a win for a bye."""
        points = dict.fromkeys(self.guests, 0.0)
        tables = Counter(guest.player_id for guests, _ in self.results for guest in guests)
        for guests, ranks in self.results:
            for guest, rank, rival in zip(guests, ranks, reversed(ranks), strict=True):
                points[guest.player_id] += 0.5 if rank == rival else rank < rival
        expected = {player: points[player] + rounds - tables[player] for player in points}
        shown = {row["entrant"]["player"]["player_id"]: row["points"] for row in rows}
        self.errors.add("the standings differ from the results", len(expected.items() - shown.items()))
        self.errors.add("a table is missing", abs(len(self.guests) // 2 * rounds - len(self.results)))
        meetings = sorted(sorted(guests) for guests, _ in self.results)
        self.errors.add("two entrants met twice", sum(one == other for one, other in pairwise(meetings)))


async def run(target: Target, players: int, rounds: int, game: str) -> Figures:
    control = await Socket.connect(target.url)
    async with asyncio.timeout(RUN_S_MAX):
        director, *guests = await new_guests(control, players + 1)
        hall = LoadTournament(target.url, control, game, guests)
        settings = {"name": "Load", "game": game, "options": hall.workload.options, "unlisted": True}
        stages = [{"format": "swiss", "rounds": rounds}]
        event = await control.call("CreateEvent", director.token, settings={**settings, "stages": stages})
        progress(f"Entering {players:,} players.")
        sockets = await in_groups(hall.enter(event["event_id"], guest) for guest in guests)
        before, hall.last_result_s = target.usage(), perf_counter()
        await control.call("StartEvent", director.token, event_id=event["event_id"])
        await hall.played_out()
        after = target.usage()
        await hall.drain()
        standings = await control.call("GetStandings", event_id=event["event_id"])
    hall.check([row for group in standings["groups"] for row in group["rows"]], rounds)
    for socket in (control, *sockets):
        socket.close()
    return {
        "game": game,
        "players": players,
        "rounds": rounds,
        "seconds": round(after.at_s - before.at_s, 1),
        "matches": len(hall.results),
        "moves": hall.moves_sent,
        "slowest_pairing_s": round(max(hall.pairing_s.values(), default=0), 2),
        "errors": hall.errors.count,
        "server_rss_mb": target.rss_mb(),
        **usage.cores_busy(before, after),
    }


@click.command()
@click.option("--players", type=click.IntRange(2, 5_000), default=1_000)
@click.option("--rounds", type=click.IntRange(1, 20), help="[default: 5, or half of the players if fewer]")
@click.option("--game", type=click.Choice(list(WORKLOADS)), default="deep-scan")
@common_flags
def tournament(players: int, rounds: int | None, game: str, server: str | None, as_json: bool) -> None:
    """A Swiss from its start to its final standings, which are checked against what the players saw."""
    rounds = rounds or min(5, players // 2)
    show(measured(partial(run, players=players, rounds=rounds, game=game), server), as_json)
