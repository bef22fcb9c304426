"""What earlier rounds mean for the next one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from farside.league.pairing.model import History


class PastRounds:
    def __init__(self, history: History, preferred: int) -> None:
        self._preferred = preferred
        self.met: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self.byes: Counter[str] = Counter()
        self.odd_tables: Counter[str] = Counter()
        """How often each player sat at a table that was not of the preferred size."""
        self.seats: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        """Each player's (seat, table size), oldest first."""
        for tables in history:
            self.add(tables)

    def add(self, tables: Iterable[Sequence[str]]) -> None:
        for table in tables:
            if len(table) == 1:
                self.byes[table[0]] += 1
                continue
            for seat, player in enumerate(table):
                self.seats[player].append((seat, len(table)))
                self.odd_tables[player] += len(table) != self._preferred
                met = self.met[player]
                for other in table:
                    if other != player:
                        met[other] = met.get(other, 0) + 1

    def repeats(self, table: Sequence[str]) -> int:
        """How many pairs at this table have met before."""
        return sum(other in self.met[player] for seat, player in enumerate(table) for other in table[:seat])

    def next_byes(self, candidates: Sequence[str], count: int) -> list[str]:
        """The first candidates among those who have had the fewest byes."""
        return sorted(candidates, key=self.byes.__getitem__)[:count]
