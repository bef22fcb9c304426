"""Seeds a knockout so that players from one group, or one team, meet as late as they can."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, islice, pairwise
from random import Random

from farside.league.pairing.elimination import bracket_order
from farside.league.pairing.knockout import knockout_tables
from farside.league.pairing.model import TWO, Sizes, Teams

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
    seed_of = {player: seed for seed, player in enumerate(ranked)}
    spans = [range(seed_of[tier[0]], seed_of[tier[-1]] + 1) for tier in tiers]
    return _search(ranked, spans, _paths(len(ranked), sizes, advance), group_of, {})


def separate_seeds(
    seeds: Sequence[str], teams: Teams, group_of: Mapping[str, int], tiers: Sequence[int] = ()
) -> list[str]:
    """The seeds of a draw at tables of two, with team-mates meeting as late as they can.

    As in tennis, only seeds 3 and 4 change places, or 5 to 8, and so on. After groups it is those of a tier,
    and `tiers` has the first seed of each, from 0. No bye changes hands, and parting groups comes first.
    """
    count, rounds = len(seeds), (len(seeds) - 1).bit_length()
    if not teams or count < 3:
        return list(seeds)
    edges = {0, *(tiers or (1 << power for power in range(rounds))), (1 << rounds) - count, count}
    spans = [range(*ends) for ends in pairwise(sorted(edges))]
    return _search(seeds, spans, _paths(count, TWO, 1), group_of, teams)


def separate_rows(
    parts: Sequence[Sequence[str]], teams: Teams, group_of: Mapping[str, int]
) -> list[list[str]]:
    """Groups or tables that were dealt out by seed, with team-mates spread over them.

    Only the first of each change places, or the second of each, and so on, so they stay even in strength.
    """
    if not teams or len(parts) < 2:
        return [list(part) for part in parts]
    seats = sorted((row, at) for at, part in enumerate(parts) for row in range(len(part)))
    edges = [index for index, seat in enumerate(seats) if not index or seat[0] != seats[index - 1][0]]
    spans = [range(*ends) for ends in pairwise([*edges, len(seats)])]
    found = _search([parts[at][row] for row, at in seats], spans, [(at,) for _, at in seats], group_of, teams)
    separated: list[list[str]] = [[] for _ in parts]
    for (_, at), player in zip(seats, found, strict=True):
        separated[at].append(player)
    return separated


def _search(
    ranked: Sequence[str], spans: list[range], paths: list[Path], group_of: Mapping[str, int], teams: Teams
) -> list[str]:
    """Players change places only within a span."""
    dice, tries_left = Random(0), SWAPS_TRIED_MAX
    kinds = [[kind.get(player) for player in ranked] for kind in (group_of, teams) if kind]
    order, draws = list(range(len(ranked))), list[_Draw]()
    while tries_left > 0 and len(draws) < STARTS_MAX:
        draws.append(_Draw(order, kinds, paths, len(spans[0])))
        for movable in (spans[1:], spans):
            tries_left -= draws[-1].improve(movable, tries_left, nearest_first=bool(teams))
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


def _nearest_first(spans: Sequence[range]) -> Iterable[tuple[int, int]]:
    """So that the tries that a large field is allowed reach all of it."""
    for gap in range(1, max(map(len, spans), default=0)):
        yield from ((seed, seed + gap) for span in spans for seed in span[:-gap])


class _Draw:
    """`order` has, for each seed, its player's index by merit. `kinds` are groups, and then teams."""

    def __init__(
        self, order: list[int], kinds: list[list[int | None]], paths: list[Path], winners: int
    ) -> None:
        self.order, self._kinds, self._paths, self._winners = order, kinds, paths, winners
        # One meeting in a round costs more than all of those after it, and any meeting more than all moving.
        rounds, most = len(paths[0]) * len(kinds), len(order) ** 4
        self._weights = [most ** (rounds - number) for number in range(rounds)]
        self._sharing: Counter[tuple[int, int, int]] = Counter()
        self.cost = 0
        for seed in range(len(order)):
            self._count(seed, 1)

    def improve(self, spans: Sequence[range], tries_max: int, *, nearest_first: bool) -> int:
        """Swaps within tiers until no swap helps. Gives how many it tried."""
        tried, before = 0, None
        while self.cost != before:
            before = self.cost
            pairs = (pair for span in spans for pair in combinations(span, 2))
            for pair in islice(_nearest_first(spans) if nearest_first else pairs, tries_max - tried):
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
        for index, kind in enumerate(self._kinds):
            if (own := kind[player]) is None:
                continue
            for number, part in enumerate(path := self._paths[seed]):
                key = (level := index * len(path) + number, part, own)
                mates = self._sharing[key] - (sign < 0)
                self._sharing[key] += sign
                self.cost += sign * mates * self._weights[level]
