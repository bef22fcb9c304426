"""Matchmaking: a stream of tickets for mixed games, table sizes and ratings, each from its own player."""

import asyncio
import random
from collections import Counter
from collections.abc import Sequence
from functools import partial
from time import perf_counter
from typing import Any, NamedTuple

import click

from farside.runtime.refusals import Refusal
from loadtest import usage
from loadtest.figures import (
    Errors,
    Figures,
    common_flags,
    measured,
    percentile,
    percentile_ms,
    progress,
    show,
)
from loadtest.players import Guest, in_groups, new_guests
from loadtest.runs.moves import SET_UP_S_MAX
from loadtest.sockets import Socket
from loadtest.target import Target

TABLE_SIZES = (2, 3, 4)
RATING_MEAN, RATING_DEVIATION = 1500, 200
WAITING_AT_ONCE_MAX = 2_000
CALLS_PER_SOCKET_MAX = 500
WAIT_S_MAX = 90.0
_HOLD_S = 8


class TicketRequest(NamedTuple):
    game: str
    table_size: int
    rating: int


class SeatedTicket(NamedTuple):
    match_id: str
    rating_gap: int
    wait_s: float


def _ticket_requests(games: Sequence[dict[str, Any]], tickets: int, deviation: float) -> list[TicketRequest]:
    """Shuffled, and in whole tables of each kind, so that every ticket can be seated."""
    dice = random.Random(1)
    kinds = [(g["id"], n) for g in games for n in TABLE_SIZES if g["min_players"] <= n <= g["max_players"]]
    requests: list[TicketRequest] = []
    while (left := tickets - len(requests)) > 0:
        game, size = dice.choice([kind for kind in kinds if left - kind[1] not in (1, -1, -2)] or kinds)
        ratings = (min(max(0, round(dice.gauss(RATING_MEAN, deviation))), 3000) for _ in range(size))
        requests += (TicketRequest(game, size, rating) for rating in ratings)
    dice.shuffle(requests)
    return requests


async def _queue(socket: Socket, guest: Guest, request: TicketRequest) -> SeatedTicket:
    began = perf_counter()
    ticket = await socket.call("CreateTicket", guest.token, wait_s=_HOLD_S, **request._asdict())
    while ticket["status"] == "waiting" and perf_counter() - began < WAIT_S_MAX:
        ticket = await socket.call("GetTicket", guest.token, ticket_id=ticket["ticket_id"], wait_s=_HOLD_S)
    return SeatedTicket(ticket["match_id"], ticket["rating_gap"], perf_counter() - began)


async def _matches(control: Socket) -> dict[str, dict[str, Any]]:
    """Every match on the server, so that one which no ticket names is found too."""
    found: dict[str, dict[str, Any]] = {}
    for status in ("running", "finished"):
        page = {"next_page": ""}
        while True:
            page = await control.call("ListMatches", status=status, limit=200, page=page["next_page"])
            listed: Any = page["matches"]
            found |= {match["match_id"]: match for match in listed}
            if not page["next_page"]:
                break
    return found


async def _audit(
    control: Socket, requests: dict[Guest, TicketRequest], outcomes: dict[Guest, SeatedTicket], errors: Errors
) -> Figures:
    matches = await _matches(control)
    seated = Counter(each["player_id"] for match in matches.values() for each in match["players"])
    witnesses: dict[str, Guest] = {}
    lost = 0
    for guest, request in requests.items():
        match = matches.get(outcomes[guest].match_id) if guest in outcomes else None
        if match is None or guest.player_id not in (each["player_id"] for each in match["players"]):
            lost += 1
            continue
        witnesses[match["match_id"]] = guest
        if (match["game"], len(match["players"])) != request[:2]:
            errors.add(f"{match['match_id']} isn't the table that was asked for")
    frames = await in_groups(
        control.call("GetFrame", by.token, match_id=each) for each, by in witnesses.items()
    )
    errors.add("a match can't be played", sum(frame.get("seat") is None for frame in frames))
    doubled = sum(seated[guest.player_id] > 1 for guest in requests)
    return {"matches": len(witnesses), "double_matched": doubled, "lost": lost}


async def run(target: Target, tickets: int, deviation: float = RATING_DEVIATION) -> Figures:
    control, errors = await Socket.connect(target.url), Errors()
    async with asyncio.timeout(SET_UP_S_MAX):
        wanted = _ticket_requests((await control.call("ListGames"))["games"], tickets, deviation)
        progress(f"Making {len(wanted):,} players.")
        requests = dict(zip(await new_guests(control, len(wanted)), wanted, strict=True))
    sockets = [await Socket.connect(target.url) for _ in range(WAITING_AT_ONCE_MAX // CALLS_PER_SOCKET_MAX)]
    arrivals, outcomes = iter(requests.items()), dict[Guest, SeatedTicket]()

    async def one_after_another(socket: Socket) -> None:
        for guest, request in arrivals:
            try:
                outcomes[guest] = await _queue(socket, guest, request)
            except (Refusal, OSError) as error:
                errors.add(error)

    progress(f"Queueing them, up to {WAITING_AT_ONCE_MAX:,} at once.")
    before = target.usage()
    async with asyncio.timeout(SET_UP_S_MAX):
        await asyncio.gather(*map(one_after_another, sockets * CALLS_PER_SOCKET_MAX))
        after = target.usage()
        progress("Checking every match.")
        audit = await _audit(control, requests, outcomes, errors)
    for socket in (control, *sockets):
        socket.close()

    matched = [outcome for outcome in outcomes.values() if outcome.match_id]
    waits = sorted(outcome.wait_s for outcome in matched)
    gaps = sorted({outcome.match_id: outcome.rating_gap for outcome in matched}.values())
    cpu_us, by_process = usage.cpu_us_each(before, after, len(matched))
    return {
        "tickets": len(requests),
        "queues": len({request[:2] for request in wanted}),
        "seconds": round(after.at_s - before.at_s, 1),
        "tickets_per_s": round(len(matched) / (after.at_s - before.at_s)),
        "p50_wait_ms": percentile_ms(waits, 0.5),
        "p99_wait_ms": percentile_ms(waits, 0.99),
        "p50_rating_gap": percentile(gaps, 0.5),
        "p99_rating_gap": percentile(gaps, 0.99),
        **audit,
        "errors": errors.count,
        "server_cpu_us_per_ticket": cpu_us,
        **usage.cores_busy(before, after),
        "cpu_us_per_ticket_by_process": by_process,
    }


@click.command()
@click.option("--tickets", type=click.IntRange(2, 200_000), default=20_000)
@common_flags
def matchmaking(tickets: int, server: str | None, as_json: bool) -> None:
    """Tickets for every game, at tables of 2 to 4, timed from the first ticket to the last playable match."""
    show(measured(partial(run, tickets=tickets), server), as_json)
