"""Parts team-mates in a round that is already seated, without adding a repeat meeting."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random

from farside.league.pairing.model import Teams
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.tabu_search import TableSearch

SWAPS_WEIGHED_MAX = 1_200_000
_EVERY_TABLE_MAX = 64
_TABU_SWAPS_WEIGHED_MAX = 40_000
_STALE_STEPS_MAX = 150
# A pair who have met outweighs how often any have, and that outweighs all team-mates.
_REPEAT, _AGAIN = 1 << 60, 1 << 20


def mates_at(table: Sequence[str], teams: Teams) -> int:
    """How many pairs of team-mates a table has."""
    return sum(a in teams and teams[a] == teams.get(b) for a, b in combinations(table, 2))


def remark(table: Sequence[str], teams: Teams) -> str:
    return " Team-mates meet here, as no way to part them was found." if mates_at(table, teams) else ""


def part_mates(
    tables: list[list[str]], past: PastRounds, teams: Teams, dice: Random, *, by_standing: bool = False
) -> list[list[str]]:
    """`tables` has no byes. With `by_standing` they are in that order, and players stay near their own."""
    sizes = Counter(teams[player] for table in tables for player in table if player in teams)
    # A team with more players than there are tables can at best be spread evenly.
    unavoidable = sum(index // len(tables) for size in sizes.values() for index in range(size))
    if len(tables) < 2 or sum(mates_at(table, teams) for table in tables) == unavoidable:
        return tables
    home = {player: at for at, table in enumerate(tables) for player in table} if by_standing else None
    shares = {team: -(-size // len(tables)) for team, size in sizes.items()}
    search = _MateSearch(_spread(tables, past, home, teams, shares), past, home, teams)
    best, least, stale = [list(table) for table in search.tables], search.repeats, 0
    search.weighed = 0
    while (
        least % _AGAIN > unavoidable and stale < _STALE_STEPS_MAX and search.weighed < _TABU_SWAPS_WEIGHED_MAX
    ):
        search.step(dice, 8)
        stale += 1
        if search.repeats < least:
            best, least, stale = [list(table) for table in search.tables], search.repeats, 0
    if home is None:
        return best
    search = _MateSearch(best, past, home, teams)
    search.go_home(_TABU_SWAPS_WEIGHED_MAX)
    return search.tables


def _spread(
    tables: list[list[str]],
    past: PastRounds,
    home: Mapping[str, int] | None,
    teams: Teams,
    shares: Mapping[int, int],
) -> list[list[str]]:
    """Among all the tables, and then among those still left with more than their share of a team."""
    tables, chosen, budget = list(tables), list(range(len(tables))), SWAPS_WEIGHED_MAX
    while True:
        search = _MateSearch([tables[at] for at in chosen], past, home, teams)
        search.swap_nearby(shares, budget)
        budget -= search.weighed
        for at, table in zip(chosen, search.tables, strict=True):
            tables[at] = table
        crowded = [at for at in chosen if any(search.is_over_share(each, shares) for each in tables[at])]
        if budget <= 0 or len(crowded) in (0, len(chosen)):
            return tables
        chosen = crowded


def relabelled(rounds: list[list[list[str]]], teams: Teams) -> list[list[list[str]]]:
    """The same schedule, with players trading their whole parts in it so that team-mates meet least."""
    past = PastRounds(rounds, 0)
    players = sorted(player for table in rounds[0] for player in table)
    player_in = {part: part for part in players}

    def mates_met(part: str) -> int:
        team = teams.get(player_in[part])
        met = past.met[part].items() if team is not None else ()
        return sum(count for other, count in met if teams.get(player_in[other]) == team)

    improved, tries = True, 0
    while improved and tries < _TABU_SWAPS_WEIGHED_MAX:
        improved = False
        for a, b in combinations(players, 2):
            tries += 1
            if teams.get(player_in[a]) != teams.get(player_in[b]) and (before := mates_met(a) + mates_met(b)):
                player_in[a], player_in[b] = player_in[b], player_in[a]
                if mates_met(a) + mates_met(b) < before:
                    improved = True
                else:
                    player_in[a], player_in[b] = player_in[b], player_in[a]
    return [[[player_in[part] for part in table] for table in tables] for tables in rounds]


class _MateSearch(TableSearch):
    def __init__(
        self, tables: list[list[str]], past: PastRounds, home: Mapping[str, int] | None, teams: Teams
    ) -> None:
        self._teams = teams
        super().__init__([list(table) for table in tables], past, home)

    def _between(self, player: str, other: str) -> int:
        met, team = self._past.met[player].get(other, 0), self._teams.get(player)
        return (met and _REPEAT + _AGAIN * met**2) + (team is not None and team == self._teams.get(other))

    def _meetings(self, player: str, table: list[str]) -> int:
        return sum([self._between(player, other) for other in table if other != player])

    def is_over_share(self, player: str, shares: Mapping[int, int]) -> bool:
        return player in self._teams and self._clashes[player] % _AGAIN >= shares[self._teams[player]]

    def swap_nearby(self, shares: Mapping[int, int], budget: int) -> None:
        """From each table with more than its share of a team, to the nearest table where that helps."""
        reach = 1
        while reach < 2 * len(self.tables):
            # A large field can afford to look far only by looking at few tables on the way.
            stride = max(1, reach // 3) if len(self.tables) > _EVERY_TABLE_MAX else 1
            for player in reversed(self._at):
                if self.weighed > budget:
                    return
                if self.is_over_share(player, shares):
                    change, _, other = min(self.swaps(player, reach, stride), default=(0, 0, player))
                    if change < 0:
                        self.swap(player, other, change)
            reach *= 2
