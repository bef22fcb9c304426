"""Who sits where at a table."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from farside.league.pairing.past_rounds import PastRounds

_Vertex = tuple[int | str, int]
"""A round and a table in it, or a player and how many full sets of seats they have had."""


def seat_rotations(seats: Sequence[str], matches: int) -> list[tuple[str, ...]]:
    """The seat order for each match of one pairing. A full turn gives everyone every seat."""
    shifts = (match % len(seats) for match in range(matches))
    return [(*seats[shift:], *seats[:shift]) for shift in shifts]


def lateness(taken: Sequence[tuple[int, int]]) -> float:
    """A first seat counts -1 and a last seat 1, so a balanced player is at 0."""
    return sum(2 * seat / (size - 1) - 1 for seat, size in taken)


def seat_costs(taken: Sequence[tuple[int, int]], size: int) -> list[float]:
    """Avoid a seat held before, then even out early and late seats, then avoid the latest seat."""
    lean = lateness(taken)
    costs = [(lean + 2 * seat / (size - 1) - 1) ** 2 for seat in range(size)]
    for seat, _ in taken:
        if seat < size:
            costs[seat] += 4
    if taken and taken[-1][0] < size:
        costs[taken[-1][0]] += 0.1
    return costs


def cheapest_order(table: Sequence[str], costs: dict[str, list[float]]) -> tuple[str, ...]:
    order = list(table)
    improved = True
    while improved:
        improved = False
        for a, b in combinations(range(len(order)), 2):
            first, second = costs[order[a]], costs[order[b]]
            if first[b] + second[a] < first[a] + second[b] - 1e-9:
                order[a], order[b] = order[b], order[a]
                improved = True
    return tuple(order)


def balanced_order(table: Sequence[str], past: PastRounds) -> tuple[str, ...]:
    if len(table) == 1:
        return tuple(table)
    return cheapest_order(table, {player: seat_costs(past.seats[player], len(table)) for player in table})


def balanced_schedule(rounds: Sequence[Sequence[Sequence[str]]]) -> list[list[list[str]]]:
    """Seats a whole schedule. With equal tables, a player's turns in any two seats differ by one at most.

    This is König's edge colouring: tables and players are the two sides of a graph, and seats its colours.
    A player counts as a new vertex after each full set of seats.
    """
    size = max(len(table) for tables in rounds for table in tables)
    taken: defaultdict[_Vertex, dict[int, _Vertex]] = defaultdict(dict)
    played: Counter[str] = Counter()
    for number, tables in enumerate(rounds):
        for index, table in enumerate(tables):
            for player in table if len(table) == size else ():
                ends: tuple[_Vertex, _Vertex] = (number, index), (player, played[player] // size)
                played[player] += 1
                seat, spare = (next(s for s in range(size) if s not in taken[end]) for end in ends)
                # Free the table's seat for the player, by exchanging two seats along the path from them.
                vertex: _Vertex | None = ends[1]
                onward = seat
                while vertex is not None:
                    seats = taken[vertex]
                    vertex, onward = seats.get(onward), seat + spare - onward
                    swapped = {seat + spare - s: seats.pop(s) for s in (seat, spare) if s in seats}
                    seats.update(swapped)
                taken[ends[0]][seat], taken[ends[1]][seat] = ends[1], ends[0]

    def in_order(number: int, index: int, table: Sequence[str]) -> list[str]:
        seats = taken[number, index]
        return [str(seats[seat][0]) for seat in range(size)] if len(table) == size else list(table)

    seated = [[in_order(n, i, table) for i, table in enumerate(tables)] for n, tables in enumerate(rounds)]
    past = PastRounds([[table for tables in seated for table in tables if len(table) == size]], size)
    for table in (table for tables in seated for table in tables if len(table) < size):
        table[:] = balanced_order(table, past)
        past.add([table])
    return seated
