"""Schedules with no repeat meeting that a search would not find: resolvable designs."""

from collections.abc import Sequence
from itertools import product
from math import prod

from farside.league.pairing.round_robin import berger_round

Plan = list[list[list[int]]]
"""Rounds of tables of players, who are numbered from 0."""

# (players, table size): (a group as a product of cycles, starter tables). Players come in blocks as large
# as the group, which shifts each block within itself and leaves any players beyond them in place. Each
# starter grows into a round by its own shifts, and every shift of that round is a round too.
_STARTERS: dict[tuple[int, int], tuple[tuple[int, ...], list[list[list[int]]]]] = {
    (15, 3): ((7,), [[[0, 4, 7], [1, 2, 10], [3, 5, 9], [6, 11, 14], [8, 12, 13]]]),
    (24, 4): (
        (7,),
        [[[0, 13, 20, 22], [1, 5, 6, 9], [2, 14, 18, 19], [3, 12, 17, 21], [4, 11, 15, 23], [7, 8, 10, 16]]],
    ),
    (28, 4): (
        (3, 3),
        [
            [
                [0, 9, 17, 24],
                [1, 19, 20, 22],
                [2, 6, 8, 12],
                [3, 7, 15, 23],
                [4, 14, 18, 26],
                [5, 16, 25, 27],
                [10, 11, 13, 21],
            ]
        ],
    ),
    (32, 4): (
        (4, 4),
        [
            [[0, 1, 16, 20]],
            [[0, 4, 18, 21]],
            [[0, 6, 28, 29]],
            [[0, 7, 25, 31]],
            [[0, 2, 9, 11], [16, 18, 25, 27]],
            [[0, 5, 10, 15], [16, 21, 26, 31]],
        ],
    ),
}


def design(tables: int, size: int) -> Plan:
    """As many rounds without a repeat as these constructions give for `tables` full tables: at least one."""
    count = tables * size
    if size == 2:
        return [[list(pair) for pair in berger_round(count, index)] for index in range(count - 1)]
    if (count, size) in _STARTERS:
        return _developed(count, *_STARTERS[count, size])
    if tables >= size and (field := _field(tables)):
        return _lines(tables, size, *field)
    return [[list(range(first, first + size)) for first in range(0, count, size)]]


def _addition(cycles: Sequence[int]) -> list[list[int]]:
    elements = list(product(*map(range, cycles)))
    number = {element: index for index, element in enumerate(elements)}
    return [
        [number[tuple((x + y) % cycle for x, y, cycle in zip(a, b, cycles, strict=True))] for b in elements]
        for a in elements
    ]


def _developed(count: int, cycles: Sequence[int], starters: Plan) -> Plan:
    order, add = prod(cycles), _addition(cycles)

    def shifted(tables: list[list[int]], by: int) -> list[list[int]]:
        moving = count - count % order
        return sorted(
            sorted(p - p % order + add[by][p % order] if p < moving else p for p in t) for t in tables
        )

    rounds: Plan = []
    for starter in starters:
        whole: list[list[int]] = []
        for by in range(order):
            seated = {player for table in whole for player in table}
            whole += [table for table in shifted(starter, by) if seated.isdisjoint(table)]
        for by in range(order):
            if (tables := shifted(whole, by)) not in rounds:
                rounds.append(tables)
    return rounds


def _field(order: int) -> tuple[list[list[int]], list[int]] | None:
    """The addition table of the finite field, and the powers of an element that generates it."""
    prime = next(divisor for divisor in range(2, order + 1) if order % divisor == 0)
    degree = next(power for power in range(1, order + 1) if prime**power >= order)
    if prime**degree != order:
        return None
    add, top = _addition([prime] * degree), order // prime
    # Elements are polynomials in x, written in base `prime`. Try each value for x ** degree.
    for overflow in range(1, order):
        powers = [1]
        for _ in range(order - 1):
            carried, power = powers[-1] // top, powers[-1] % top * prime
            for _ in range(carried):
                power = add[power][overflow]
            powers.append(power)
        if powers.pop() == 1 and len(set(powers)) == order - 1:
            return add, powers
    return None


def _lines(tables: int, size: int, add: list[list[int]], powers: list[int]) -> Plan:
    """Players stand in `size` columns. A round is the lines of one slope, and two lines cross only once."""
    heights = [[0] * size]
    for slope in range(tables - 1):
        heights.append([0, *(powers[(slope + column) % (tables - 1)] for column in range(size - 1))])
    rounds = [
        [
            [column * tables + add[start][height] for column, height in enumerate(line)]
            for start in range(tables)
        ]
        for line in heights
    ]
    if tables % size == 0:
        # Players of one column have not met yet.
        for inner in design(tables // size, size):
            rounds.append([[column * tables + p for p in table] for column in range(size) for table in inner])
    return rounds
