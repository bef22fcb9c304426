"""How the league hears whose turn it is.

A match with a player who gets notices is marked as it begins, and at each move if it is slow.
"""

from collections.abc import Mapping

from farside.store import keys, players
from farside.store.connection import Command, Store

SLOW_CLOCK_S_MIN = 600


def clock_s(clock: Mapping[str, float]) -> float:
    """The most that a first decision may take, or 0 with no clock."""
    return clock.get("per_move_s", 0) + 86_400 * clock.get("days_per_move", 0) + clock.get("bank_s", 0)


def is_slow(clock: Mapping[str, float]) -> bool:
    return not 0 < clock_s(clock) < SLOW_CLOCK_S_MIN


def mark(match_id: str, at_ms: int = 0) -> Command:
    """Has the league look at a match, at this Unix time."""
    return ("ZADD", keys.keys_of(match_id).turns, at_ms, match_id)


class NotifiedPlayers:
    """The players who get notices. The set is changed in place."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._revision = -1
        self.players: set[str] = set()

    async def refresh(self) -> None:
        if (revision := await players.revision(self._store)) != self._revision:
            found = await self._store.texts("SMEMBERS", players.NOTICED)
            self.players.clear()
            self.players.update(found)
            self._revision = revision
