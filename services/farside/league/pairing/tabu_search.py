"""Swaps players between tables until as few as possible meet again."""

from collections.abc import Mapping
from random import Random

from farside.league.pairing.past_rounds import PastRounds

SWAPS_WEIGHED_MAX = 150_000
"""The search is bounded by work and not by time, so that every machine finds the same tables."""
_NEARBY_TABLES = 8
_STALE_STEPS_MAX = 400


def reduce_repeats(
    tables: list[list[str]],
    past: PastRounds,
    dice: Random,
    home: Mapping[str, int] | None = None,
    budget: int = SWAPS_WEIGHED_MAX,
) -> list[list[str]]:
    """A tabu search. With `home`, the table that each player's standing earns, players stay close to it.

    Between tables of different sizes, only players with equal turns at an odd-sized table change places.
    """
    search = TableSearch([list(table) for table in tables], past, home)
    best, least = tables, search.repeats
    stale = 0
    while least and len(tables) > 1 and search.weighed < budget and stale < _STALE_STEPS_MAX:
        search.step(dice, _NEARBY_TABLES + stale // 4)
        stale += 1
        if search.repeats < least:
            best, least, stale = [list(table) for table in search.tables], search.repeats, 0
    if home is None:
        return best
    search = TableSearch([list(table) for table in best], past, home)
    search.go_home(budget)
    return search.tables


class TableSearch:
    def __init__(self, tables: list[list[str]], past: PastRounds, home: Mapping[str, int] | None) -> None:
        self.tables = tables
        self.weighed = 0
        self._past, self._home = past, home
        self._steps = 0
        self._barred: dict[tuple[str, int], int] = {}
        self._at = {player: index for index, table in enumerate(tables) for player in table}
        self._clashes = {player: self._meetings(player, table) for table in tables for player in table}
        self.repeats = sum(self._clashes.values()) // 2

    def _meetings(self, player: str, table: list[str]) -> int:
        """Squared, so that a third meeting is worse than two second ones."""
        met = self._past.met[player]
        return sum([met[other] ** 2 for other in table if other in met])

    def _between(self, player: str, other: str) -> int:
        return self._past.met[player].get(other, 0) ** 2

    def swaps(self, player: str, reach: int, stride: int = 1) -> list[tuple[int, int, str]]:
        """Each swap within reach, as (change in repeats, change in distance from home, partner)."""
        here, home, odd = self._at[player], self._home, self._past.odd_tables
        mine = self.tables[here]
        swaps = []
        for there in range(here - reach, min(len(self.tables), here + reach + 1), stride):
            if there == here or there < 0:
                continue
            theirs = self.tables[there]
            gain = self._meetings(player, theirs) - self._clashes[player]
            self.weighed += len(theirs)
            for other in theirs:
                if len(mine) != len(theirs) and odd[player] != odd[other]:
                    continue
                change = (
                    gain
                    + self._meetings(other, mine)
                    - self._clashes[other]
                    - 2 * self._between(player, other)
                )
                drift = 2 * (there - here) * (home[other] - home[player]) if home else 0
                swaps.append((change, drift, other))
        return swaps

    def step(self, dice: Random, reach: int) -> None:
        self._steps += 1
        clashing = [player for player, clashes in self._clashes.items() if clashes]
        start = int(dice.random() * len(clashing))
        choices = [
            (change, drift, dice.random(), player, other)
            for player in (clashing[start:] + clashing[:start])[:2]
            for change, drift, other in self.swaps(player, reach)
            if self._barred.get((player, self._at[other]), 0) < self._steps
            and self._barred.get((other, self._at[player]), 0) < self._steps
        ]
        if choices:
            change, _, _, player, other = min(choices)
            for moved in (player, other):
                self._barred[moved, self._at[moved]] = self._steps + 3 + int(dice.random() * 6)
            self.swap(player, other, change)

    def go_home(self, budget: int) -> None:
        """Takes back every move away from the standings that avoids no repeat."""
        assert self._home is not None
        moved = True
        while moved and self.weighed < budget:
            moved = False
            for player in self._at:
                if away := abs(self._at[player] - self._home[player]):
                    change, drift, other = min(self.swaps(player, away), default=(0, 0, player))
                    if (change, drift) < (0, 0):
                        self.swap(player, other, change)
                        moved = True

    def swap(self, player: str, other: str, change: int) -> None:
        here, there = self._at[player], self._at[other]
        self._at[player], self._at[other] = there, here
        for index, leaving, coming in ((here, player, other), (there, other, player)):
            table = self.tables[index]
            table[table.index(leaving)] = coming
            self._clashes.update({seated: self._meetings(seated, table) for seated in table})
        self.repeats += change
