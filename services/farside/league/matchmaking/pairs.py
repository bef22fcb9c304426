"""Seats a queue of a game that is played in pairs. Pure.

Those who came alone are paired up first. Each pair then counts as one ticket, of its mean rating.
"""

import random
from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from farside.league.matchmaking import matcher
from farside.league.matchmaking.state import Ticket
from farside.outcomes.sides import seated


def seat(
    queue: Sequence[Ticket],
    size: int,
    now_ms: int,
    arrivals_per_s: float = 0,
    apart: matcher.Apart | None = None,
) -> list[list[Ticket]]:
    """As `matcher.seat`. Someone whose partner isn't in `queue` waits."""
    without_bots = [replace(each, bots_after_ms=None) for each in queue]
    tables = _tables(without_bots, size, now_ms, arrivals_per_s, apart)
    gone = {ticket.ticket_id for table in tables for ticket in table}
    willing = [each for each in queue if each.bots_after_ms is not None and each.ticket_id not in gone]
    return tables + _tables(willing, size, now_ms, arrivals_per_s, apart)


def _tables(
    queue: Sequence[Ticket], size: int, now_ms: int, arrivals_per_s: float, apart: matcher.Apart | None
) -> list[list[Ticket]]:
    alone = [each for each in queue if not each.with_partner]
    pairs = _pairs_in(queue) + matcher.seat(alone, 2, now_ms, arrivals_per_s, apart)
    members = {pair[0].player_id: pair for pair in pairs}

    def are_apart(one: str, other: str) -> bool:
        meetings = product(members[one], members[other])
        return apart is not None and any(apart(a.player_id, b.player_id) for a, b in meetings)

    line = sorted(map(_as_one, pairs), key=lambda each: each.created_ms)
    tables = matcher.seat(line, size // 2, now_ms, arrivals_per_s, are_apart if apart else None)
    return [[ticket for pair in table for ticket in members[pair.player_id]] for table in tables]


def _pairs_in(tickets: Sequence[Ticket]) -> list[list[Ticket]]:
    by_id = {each.ticket_id: each for each in tickets}
    return [
        [each, by_id[each.partner_ticket]]
        for each in tickets
        if each.partner_ticket in by_id and each.ticket_id < each.partner_ticket
    ]


def _as_one(pair: Sequence[Ticket]) -> Ticket:
    times = [each.created_ms for each in pair]
    # A pair's wait begins when the partner accepts.
    since_ms = max(times) if pair[0].with_partner else min(times)
    waits = [each.bots_after_ms for each in pair if each.bots_after_ms is not None]
    rating = sum(each.rating for each in pair) // len(pair)
    return replace(pair[0], rating=rating, created_ms=since_ms, bots_after_ms=min(waits, default=None))


def in_seat_order(table: Sequence[Ticket], bot: str) -> list[str]:
    """Of those who came alone, the strongest partners the weakest. `bot` takes any seat that is left."""
    sides = table[0].sides
    pairs = [[each.player_id for each in pair] for pair in _pairs_in(table)]
    alone = [each.player_id for each in sorted(table, key=lambda each: -each.rating) if not each.with_partner]
    alone += [bot] * (len(sides) - len(table))
    pairs += [[alone[at], alone[-1 - at]] for at in range(len(alone) // 2)]
    return seated(sides, random.sample([random.sample(pair, 2) for pair in pairs], len(pairs)))
