"""Who sits where at a table."""

from collections.abc import Sequence
from itertools import combinations

from farside.league.pairing.past import Past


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


def balanced_order(table: Sequence[str], past: Past) -> tuple[str, ...]:
    return cheapest_order(table, {player: seat_costs(past.seats[player], len(table)) for player in table})
