"""Plans several rounds together, so that an early round doesn't force repeats on a late one."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from farside.league.pairing.designs import design
from farside.league.pairing.model import History, Sizes, Teams
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.splitting import split_tables
from farside.league.pairing.tables import fill_tables, shuffled
from farside.league.pairing.tabu_search import SWAPS_WEIGHED_MAX, reduce_repeats
from farside.league.pairing.team_mates import part_mates, relabelled

Rounds = list[list[list[str]]]

PLANNED_PLAYERS_MAX = 128
"""A larger field has so many opponents that going round by round is as good."""
_GAP_TRIALS = 60
_PARTED_ROUNDS_MAX = 20
_JOINT_SWAPS_WEIGHED_MAX = 400_000
_STALE_STEPS_MAX = 1500


def plan(
    players: Sequence[str], history: History, sizes: Sizes, rounds: int, seed: str, teams: Teams
) -> Rounds:
    """The next `rounds` rounds. Byes are tables of one."""
    small = len(players) <= PLANNED_PLAYERS_MAX
    planned = _designed(players, sizes, rounds, Random(seed)) if small and not history else []
    past = PastRounds([*history, *planned], sizes.preferred)
    budget = SWAPS_WEIGHED_MAX // rounds if small else SWAPS_WEIGHED_MAX
    while len(planned) < rounds:
        dice = Random(f"{seed}/{len(history) + len(planned)}")
        tables, byes = fill_tables(shuffled(players, dice), past, sizes)
        tables = reduce_repeats(tables, past, dice, budget=budget)
        tables = tables if small else part_mates(tables, past, teams, dice)
        planned.append([*tables, *([player] for player in byes)])
        past.add(planned[-1])
    if small and rounds > 1:
        planned = _JointSearch(players, planned, past, sizes.preferred).run(Random(seed))
    return _with_mates_parted(planned, history, sizes, teams) if small and teams else planned


def _with_mates_parted(planned: Rounds, history: History, sizes: Sizes, teams: Teams) -> Rounds:
    """Each round is changed with all the others in view, so that the plan gains no repeat."""
    planned = list(planned) if history else relabelled(planned, teams)
    for index, tables in enumerate(planned[:_PARTED_ROUNDS_MAX]):
        others = PastRounds([*history, *planned[:index], *planned[index + 1 :]], sizes.preferred)
        parted = part_mates([table for table in tables if len(table) > 1], others, teams, Random(index))
        planned[index] = [*parted, *(table for table in tables if len(table) == 1)]
    return planned


def _designed(players: Sequence[str], sizes: Sizes, rounds: int, dice: Random) -> Rounds:
    """A design for full tables. A short field leaves gaps in it, if that shares out small tables fairly."""
    split = split_tables(len(players), sizes)
    wanted = sorted([*split.tables, *[1] * split.byes])
    if not split.tables or max(wanted) > sizes.preferred:
        return []
    full = design(len(wanted), sizes.preferred)[:rounds]
    best: Rounds = []
    for _ in range(_GAP_TRIALS):
        seated = shuffled(range(len(wanted) * sizes.preferred), dice)
        named = dict(zip(seated, players, strict=False))
        fair: Rounds = []
        turns: Counter[str] = Counter(dict.fromkeys(players, 0))
        for numbered in full:
            tables = [[named[number] for number in table if number in named] for table in numbered]
            turns.update(player for table in tables if len(table) < sizes.preferred for player in table)
            if sorted(map(len, tables)) != wanted or max(turns.values()) - min(turns.values()) > 1:
                break
            fair.append(tables)
        best = max(best, fair, key=len)
        if len(best) == len(full):
            break
    return best


class _JointSearch:
    """A tabu search over swaps within any planned round. Byes and small tables stay fairly shared."""

    def __init__(self, players: Sequence[str], planned: Rounds, past: PastRounds, preferred: int) -> None:
        number = {player: index for index, player in enumerate(players)}
        self._players, self._preferred = players, preferred
        self._rounds = [[[number[player] for player in table] for table in tables] for tables in planned]
        self._met = [[past.met[player].get(other, 0) for other in players] for player in players]
        self._odd = [past.odd_tables[player] for player in players]
        self._barred: dict[tuple[int, int], int] = {}

    def run(self, dice: Random) -> Rounds:
        best, cost, least, weighed, stale, step = self._named(), 0, 0, 0, 0, 0
        while (
            weighed < _JOINT_SWAPS_WEIGHED_MAX and stale < _STALE_STEPS_MAX and (clashing := self._clashing())
        ):
            step, stale = step + 1, stale + 1
            start = int(dice.random() * len(clashing))
            chosen = (clashing[start:] + clashing[:start])[:6]
            weighed += len(self._players) * (len(chosen) + len(self._rounds))
            swaps = [swap for each in chosen for swap in self._swaps(*each, step, least - cost, dice)]
            if swaps:
                change, _, round_, a, b = min(swaps)
                self._swap(round_, a, b)
                self._barred[round_, a] = self._barred[round_, b] = step + 1 + int(dice.random() * 3)
                cost += change
                if cost < least:
                    best, least, stale = self._named(), cost, 0
        return best

    def _named(self) -> Rounds:
        return [[[self._players[p] for p in table] for table in tables] for tables in self._rounds]

    def _clashing(self) -> list[tuple[int, list[int], int]]:
        twice = {player for player, met in enumerate(self._met) if max(met) > 1}
        return [
            (round_, table, player)
            for round_, tables in enumerate(self._rounds)
            for table in tables
            for player in table
            if player in twice and max(map(self._met[player].__getitem__, table)) > 1
        ]

    def _swaps(
        self, round_: int, mine: list[int], a: int, step: int, record: int, dice: Random
    ) -> list[tuple[int, float, int, int, int]]:
        """The cost is the sum of n(n-1)/2 over pairs who meet n times. A barred swap must set a record."""
        swaps = []
        with_a = self._met[a].__getitem__
        leaving = sum(map(with_a, mine)) - len(mine) + 1
        for theirs in self._rounds[round_]:
            if theirs is mine or len(theirs) == 1:
                continue
            change_a = sum(map(with_a, theirs)) - leaving + len(theirs) - 1
            shift = (len(theirs) != self._preferred) - (len(mine) != self._preferred)
            for b in theirs:
                if shift and self._odd[a] + shift != self._odd[b]:
                    continue
                with_b = self._met[b].__getitem__
                change = change_a + sum(map(with_b, mine)) - sum(map(with_b, theirs)) - 2 * with_a(b)
                free = max(self._barred.get((round_, a), 0), self._barred.get((round_, b), 0)) < step
                if free or change < record:
                    swaps.append((change, dice.random(), round_, a, b))
        return swaps

    def _swap(self, round_: int, a: int, b: int) -> None:
        for table in self._rounds[round_]:
            if a in table or b in table:
                leaving, coming = (a, b) if a in table else (b, a)
                for player, sign in ((leaving, -1), (coming, 1)):
                    self._odd[player] += sign * (len(table) != self._preferred)
                    for other in table:
                        if other != leaving:
                            self._met[player][other] += sign
                            self._met[other][player] += sign
                table[table.index(leaving)] = coming
