"""Everyone plays everyone, by the Berger tables of FIDE C.05."""

from collections.abc import Sequence

from farside.league.pairing.feasibility import require
from farside.league.pairing.model import Round, Table, check_players


def round_robin(players: Sequence[str], cycles: int = 1) -> list[Round]:
    """Every round. A second cycle swaps the seats. In an odd field each round ends with the idle player."""
    check_players(players)
    require("round-robin", len(players), cycles=cycles)
    count = len(players) + len(players) % 2
    schedule = []
    for cycle in range(cycles):
        order = list(range(count - 1))
        if cycle < cycles - 1 and count > 2:
            # Otherwise somebody has the same seat three times running where two cycles join.
            order[-2:] = order[-1], order[-2]
        for index in order:
            pairs = [pair[:: -1 if cycle % 2 else 1] for pair in berger_round(count, index)]
            tables = [_table(players, pair) for pair in pairs]
            schedule.append(tuple(sorted(tables, key=lambda table: -len(table.seats))))
    return schedule


def berger_round(count: int, index: int) -> list[tuple[int, int]]:
    last = count - 1
    pivot = index * (count // 2) % last
    top = (last, pivot) if index % 2 else (pivot, last)
    return [top, *(((pivot + step) % last, (pivot - step) % last) for step in range(1, count // 2))]


def _table(players: Sequence[str], pair: tuple[int, ...]) -> Table:
    if max(pair) == len(players):
        return Table((players[min(pair)],), "The field is odd, so everyone sits out once in each cycle.")
    return Table(
        (players[pair[0]], players[pair[1]]),
        f"Everyone plays everyone, and the Berger tables put seeds {pair[0] + 1} and {pair[1] + 1} here.",
    )
