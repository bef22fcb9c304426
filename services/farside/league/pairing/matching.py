"""Swiss pairs as a maximum-weight matching."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from random import Random

from farside.league.pairing.model import Teams
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.seats import lateness
from farside.league.pairing.team_mates import part_mates

Pair = tuple[int, int]

_WHOLE_GRAPH_PLAYERS_MAX = 64
_NEIGHBOURS = 8
_LOOK_AHEAD_PLAYERS_MAX = 32
_LOOK_AHEAD_MATCHINGS_MAX = 600

# Each aim outweighs any sum of those after it. Weights must fit in 128 bits.
_REMATCH, _BYE, _SCORE_GAP, _SEAT = 1 << 100, 1 << 84, 1 << 44, 1 << 26
_WEIGHT_MAX = 1 << 120
_ROOM_FOR_MATES = 12
"""With teams, rematches and byes weigh this many bits more, and team-mates weigh what a bye did."""


def best_pairs(
    ranked: Sequence[str], scores: Mapping[str, float], past: PastRounds, rounds_left: int, teams: Teams
) -> tuple[list[tuple[str, str]], list[str]]:
    """The pairs from the top board down, and the bye if there is one."""
    field = _Field(sorted(ranked, key=lambda player: -scores[player]), scores, past, teams)
    pairs = field.match()
    if rounds_left and len(ranked) <= _LOOK_AHEAD_PLAYERS_MAX and not field.rematches(pairs):
        pairs = _LookAhead(field).first_round(rounds_left) or pairs
    players = field.players
    tables = [[players[a], players[b]] for a, b in pairs if b < len(players)]
    if teams and len(players) > _WHOLE_GRAPH_PLAYERS_MAX:
        # A large field's matching looks only at near neighbours, who may all be of one team.
        place = {player: at for at, player in enumerate(players)}
        parted = part_mates(tables, past, teams, Random(0), by_standing=True)
        tables = sorted((sorted(each, key=place.__getitem__) for each in parted), key=lambda t: place[t[0]])
    return [(a, b) for a, b in tables], [players[a] for a, b in pairs if b == len(players)]


def _matching(size: int, costs: Mapping[Pair, int]) -> list[Pair]:
    import rustworkx  # Late, since a server that pairs nobody need not hold it in memory.

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from([(a, b, _WEIGHT_MAX - cost) for (a, b), cost in costs.items()])
    found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in found)


class _Field:
    """Players are numbered by standing. In an odd field, one more number stands for the bye."""

    def __init__(
        self, players: list[str], scores: Mapping[str, float], past: PastRounds, teams: Teams
    ) -> None:
        self.players = players
        self._teams, self._shift = [teams.get(player) for player in players], _ROOM_FOR_MATES * bool(teams)
        self.size = len(players) + len(players) % 2
        self._past = past
        top = max((abs(scores[player]) for player in players), default=0) or 1
        self._scores = [round(scores[player] / top * 5000) for player in players]
        self._lean = [round(lateness(past.seats[player])) for player in players]
        fewest = min((past.byes[player] for player in players), default=0)
        self._may_rest = [past.byes[player] == fewest for player in players]
        self._ideal = self._top_half_against_bottom_half()

    def _top_half_against_bottom_half(self) -> list[int]:
        ideal = list(range(len(self.players)))
        floater: list[int] = []
        for _, members in groupby(range(len(ideal)), key=self._scores.__getitem__):
            group = list(members)
            pairs = [(floater.pop(), group.pop(0))] if floater else []
            floater = [group.pop()] if len(group) % 2 else []
            for a, b in (*pairs, *zip(group, group[len(group) // 2 :], strict=False)):
                ideal[a], ideal[b] = b, a
        return ideal

    def meetings(self, a: int, b: int) -> int:
        if b == len(self.players):
            return 0
        return self._past.met[self.players[a]].get(self.players[b], 0)

    def rematches(self, pairs: list[Pair]) -> int:
        return sum(self.meetings(a, b) for a, b in pairs)

    def cost(self, a: int, b: int) -> int:
        if b == len(self.players):
            return (b - a) * _BYE << self._shift
        same_need = max(0, self._lean[a] * self._lean[b])
        return (
            (self.meetings(a, b) * _REMATCH << self._shift)
            + (self._teams[a] is not None and self._teams[a] == self._teams[b]) * _BYE
            + (self._scores[a] - self._scores[b]) ** 2 * _SCORE_GAP
            + min(same_need, 8) ** 2 * _SEAT
            + abs(self._ideal[a] - b)
            + abs(self._ideal[b] - a)
        )

    def candidates(self, reach: int) -> dict[Pair, int]:
        count = len(self.players)
        pairs = {
            (min(a, b), max(a, b))
            for a in range(count)
            for centre in {a, self._ideal[a]}
            for b in range(max(0, centre - reach), min(count, centre + reach + 1))
            if a != b
        }
        if count < self.size:
            pairs.update((a, count) for a in range(count) if self._may_rest[a])
        return {pair: self.cost(*pair) for pair in sorted(pairs)}

    def match(self) -> list[Pair]:
        """A large field tries near neighbours first. Only the whole graph may settle for a rematch."""
        reach = self.size if self.size <= _WHOLE_GRAPH_PLAYERS_MAX else _NEIGHBOURS
        while True:
            pairs = _matching(self.size, self.candidates(reach))
            if reach >= self.size or (2 * len(pairs) == self.size and not self.rematches(pairs)):
                return pairs
            reach *= 3


class _LookAhead:
    """Finds a round that leaves enough new opponents for the rounds after it."""

    def __init__(self, field: _Field) -> None:
        self._field = field
        self._budget = _LOOK_AHEAD_MATCHINGS_MAX

    def first_round(self, rounds_left: int) -> list[Pair] | None:
        field = self._field
        fresh = {
            pair: cost for pair, cost in field.candidates(field.size).items() if not field.meetings(*pair)
        }
        opponents = min((sum(node in pair for pair in fresh) for node in range(field.size)), default=0)
        return self._search(fresh, min(rounds_left, opponents - 1))

    def _search(self, fresh: dict[Pair, int], rounds_left: int) -> list[Pair] | None:
        for pairs in self._rounds(fresh):
            rest = {pair: cost for pair, cost in fresh.items() if pair not in pairs}
            if rounds_left <= 0 or self._search(rest, rounds_left - 1):
                return pairs
        return None

    def _rounds(self, fresh: dict[Pair, int]) -> Iterator[list[Pair]]:
        """The best round, then the best without each of its pairs, from the bottom board up."""
        seen: list[list[Pair]] = []
        barred: list[Pair | None] = [None]
        while barred and self._budget > 0:
            self._budget -= 1
            without = barred.pop()
            pairs = _matching(
                self._field.size, {pair: cost for pair, cost in fresh.items() if pair != without}
            )
            if 2 * len(pairs) == self._field.size and pairs not in seen:
                if not seen:
                    barred = list(pairs)
                seen.append(pairs)
                yield pairs
