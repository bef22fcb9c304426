"""Seeds a knockout so that players from one group meet as late as they can."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from random import Random

from farside.league.pairing.elimination import bracket_order
from farside.league.pairing.knockout import knockout_tables
from farside.league.pairing.model import Sizes

SWAPS_TRIED_MAX = 30_000
STARTS_MAX = 16

Path = tuple[int, ...]
"""The part of the draw that a seed is in, round by round."""


def keep_apart(
    tiers: Sequence[Sequence[str]], group_of: Mapping[str, int], sizes: Sizes, advance: int
) -> list[str]:
    """The seeds of a knockout. `tiers` are the groups' winners, their runners-up, and so on, each best first.

    Players change seeds only within their tier, and the groups' winners last of all. Tables of more than two
    are seated afresh each round, so there only the first round is looked at.
    """
    ranked = [player for tier in tiers for player in tier]
    if len(ranked) < sizes.fewest or len({group_of[player] for player in ranked}) < 2:
        return ranked
    paths, dice = _paths(len(ranked), sizes, advance), Random(0)
    seed_of = {player: seed for seed, player in enumerate(ranked)}
    spans = [range(seed_of[tier[0]], seed_of[tier[-1]] + 1) for tier in tiers]
    groups, tries_left = [group_of[player] for player in ranked], SWAPS_TRIED_MAX
    order, draws = list(range(len(ranked))), list[_Draw]()
    while tries_left > 0 and len(draws) < STARTS_MAX:
        draws.append(_Draw(order, groups, paths, len(tiers[0])))
        for movable in (spans[1:], spans):
            tries_left -= draws[-1].improve(movable, tries_left)
        order = [index for span in spans for index in dice.sample(span, len(span))]
        if len(draws) % 2:
            order[: len(spans[0])] = spans[0]
    return [ranked[index] for index in min(draws, key=lambda draw: draw.cost).order]


def _paths(count: int, sizes: Sizes, advance: int) -> list[Path]:
    if sizes.preferred > 2:
        tables = knockout_tables([str(seed) for seed in range(count)], [], sizes, advance).tables
        table_of = {int(seed): number for number, table in enumerate(tables) for seed in table.seats}
        return [(table_of[seed],) for seed in range(count)]
    rounds = (count - 1).bit_length()
    slot_of = {seed - 1: slot for slot, seed in enumerate(bracket_order(1 << rounds))}
    return [tuple(slot_of[seed] >> number for number in range(1, rounds)) for seed in range(count)]


class _Draw:
    """`order` has, for each seed, its player's index by merit."""

    def __init__(self, order: list[int], groups: list[int], paths: list[Path], winners: int) -> None:
        self.order, self._groups, self._paths, self._winners = order, groups, paths, winners
        # One meeting in a round costs more than all of those after it, and any meeting more than all moving.
        rounds, most = len(paths[0]), len(order) ** 4
        self._weights = [most ** (rounds - number) for number in range(rounds)]
        self._sharing: Counter[tuple[int, int, int]] = Counter()
        self.cost = 0
        for seed in range(len(order)):
            self._count(seed, 1)

    def improve(self, spans: Sequence[range], tries_max: int) -> int:
        """Swaps within tiers until no swap helps. Gives how many it tried."""
        tried, before = 0, None
        while self.cost != before:
            before = self.cost
            pairs = (pair for span in spans for pair in combinations(span, 2))
            for pair in islice(pairs, tries_max - tried):
                tried, cost = tried + 1, self.cost
                self._swap(*pair)
                if self.cost >= cost:
                    self._swap(*pair)
        return tried

    def _swap(self, first: int, second: int) -> None:
        self._count(first, -1)
        self._count(second, -1)
        self.order[first], self.order[second] = self.order[second], self.order[first]
        self._count(first, 1)
        self._count(second, 1)

    def _count(self, seed: int, sign: int) -> None:
        """Puts a seed's player into the cost, or with -1 takes them out."""
        player = self.order[seed]
        self.cost += sign * abs(player - seed) * (len(self.order) ** 2 if player < self._winners else 1)
        for number, part in enumerate(self._paths[seed]):
            key = (number, part, self._groups[player])
            mates = self._sharing[key] - (sign < 0)
            self._sharing[key] += sign
            self.cost += sign * mates * self._weights[number]
