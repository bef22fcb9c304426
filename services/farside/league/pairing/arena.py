"""Seats those who are free in an arena: near in score, and apart from their last table and their team."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from typing import NamedTuple

REACH_TABLES_MAX = 12
"""How far up and down the order someone may be moved."""
TEAM_MATES_COST = 2
"""Meeting again costs 1."""


class FreePlayer(NamedTuple):
    number: int
    points: float
    since_ms: int = 0
    last_table: Collection[int] = ()
    team: str = ""


def arena_tables(free: Sequence[FreePlayer], size: int) -> tuple[list[list[FreePlayer]], list[FreePlayer]]:
    """Full tables, best first, and who is left over. In `free`, whoever has waited longest comes first."""
    seats = len(free) - len(free) % size
    ranked, left_over = _by_score(free[:seats]), list(free[seats:])
    tables = [ranked[at : at + size] for at in range(0, seats, size)]
    turns = {player.number: turn for turn, player in enumerate(free)}
    for at, table in enumerate(tables):
        for seat in reversed(range(size)):
            if _cost(table[seat], table, seat):
                _swap(tables, at, seat)
        # Only a stale table is mended out of turn. Even then, whoever has waited longest keeps their seat.
        for seat in sorted(range(size), key=lambda each: -turns[table[each].number])[:-1]:
            due = [each for each in left_over if each.since_ms <= table[seat].since_ms or is_stale(table)]
            better = min(due, key=lambda other: _cost(other, table, seat), default=None)
            if better and _cost(better, table, seat) < _cost(table[seat], table, seat):
                left_over[left_over.index(better)], table[seat] = table[seat], better
    return tables, left_over


def is_stale(table: Sequence[FreePlayer]) -> bool:
    """Whether nobody at it has a fresh opponent."""
    return all(_clash(one, other) for one, other in combinations(table, 2))


def _by_score(players: Sequence[FreePlayer]) -> list[FreePlayer]:
    """Among those who are level, the teams take turns."""
    seen, keys = Counter[tuple[float, str]](), {}
    for at, player in enumerate(players):
        keys[player.number] = -player.points, seen[player.points, player.team], at
        seen[player.points, player.team] += bool(player.team)
    return sorted(players, key=lambda player: keys[player.number])


def _clash(one: FreePlayer, other: FreePlayer) -> int:
    again = other.number in one.last_table or one.number in other.last_table
    return again + TEAM_MATES_COST * bool(one.team and one.team == other.team)


def _cost(player: FreePlayer, table: Sequence[FreePlayer], seat: int) -> int:
    """Of having that player in that seat."""
    return sum(_clash(player, other) for at, other in enumerate(table) if at != seat)


def _swap(tables: list[list[FreePlayer]], at: int, seat: int) -> None:
    """With whoever is nearest in score, at the nearest table where that helps."""
    table, player = tables[at], tables[at][seat]
    cost = _cost(player, table, seat)
    for reach in range(1, min(REACH_TABLES_MAX + 1, len(tables))):
        helpful = [
            (abs(other.points - player.points), near, theirs)
            for near in (at + reach, at - reach)
            if 0 <= near < len(tables)
            for theirs, other in enumerate(tables[near])
            if (here := _cost(other, table, seat)) < cost
            and here + _cost(player, tables[near], theirs) < cost + _cost(other, tables[near], theirs)
        ]
        if helpful:
            _, near, theirs = min(helpful)
            table[seat], tables[near][theirs] = tables[near][theirs], player
            return
