"""How many wait in each queue, as one reader should count them."""

from itertools import islice

from farside.league.matchmaking.matchmaker import Matchmaker
from farside.league.matchmaking.state import TableKind
from farside.store.connection import Store
from farside.store.players import Blocks, are_apart, blocks

QUEUES_COUNTED_MAX = 200
"""The longest."""
PEOPLE_COUNTED_MAX = 32
"""In each queue. A longer one fills any table."""


class QueueCounts:
    """The queues are read once for each change to them, however many ask."""

    def __init__(self, store: Store, matchmaker: Matchmaker) -> None:
        self._store, self._matchmaker = store, matchmaker
        self._version = -1
        self._people: dict[TableKind, list[str]] = {}
        self._blocks: dict[str, Blocks] = {}

    async def waiting_for(self, reader: str) -> dict[TableKind, int]:
        """Without the reader, and without those who would never be seated with them."""
        if (version := self._matchmaker.version) != self._version:
            queues = sorted(self._matchmaker.state.queues.items(), key=lambda each: -len(each[1]))
            people = {
                kind: list(islice((who for who, each in queue.items() if each.is_ready), PEOPLE_COUNTED_MAX))
                for kind, queue in queues[:QUEUES_COUNTED_MAX]
            }
            known = await blocks(self._store, (who for each in people.values() for who in each))
            self._version, self._people, self._blocks = version, people, known
        people, known = self._people, self._blocks
        if reader and people:
            known = known | await blocks(self._store, [reader])
        counts = {
            kind: sum(who != reader and not are_apart(known, reader, who) for who in each)
            for kind, each in people.items()
        }
        return {kind: count for kind, count in counts.items() if count}
