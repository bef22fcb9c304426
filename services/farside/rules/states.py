"""A match's state as it travels in jobs and verdicts: its snapshot, compressed.

The worker also remembers the matches that it has just played. That saves reading them again and changes no
verdict: a match is reused only for the very bytes that it was packed into.
"""

import lz4.block

from farside.games.referee import Match, Rulebook
from farside.games.referee.errors import StaleSnapshot

REMEMBERED_BYTES_MAX = 32 * 2**20
"""Counted in snapshots. The objects behind them take about five times as much."""


def unpack(rules: Rulebook, state: bytes) -> Match:
    try:
        return Match.restore(rules, lz4.block.decompress(state))
    except (lz4.block.LZ4BlockError, ValueError, MemoryError):
        raise StaleSnapshot from None


class States:
    def __init__(self) -> None:
        # Two generations: when the young one is full, the old one goes whole.
        self._young: dict[str, tuple[bytes, Match]] = {}
        self._old: dict[str, tuple[bytes, Match]] = {}
        self._young_bytes = 0

    def take(self, rules: Rulebook, match_id: str, state: bytes) -> Match:
        """The caller may change the match: it is remembered again only by `pack`."""
        known = self._young.pop(match_id, None) or self._old.pop(match_id, None)
        if known and known[0] == state and known[1].rules is rules:
            return known[1]
        return unpack(rules, state)

    def pack(self, match_id: str, match: Match) -> bytes:
        snapshot = match.snapshot()
        # Views repeat each other, so this takes less time than carrying the difference would.
        state: bytes = lz4.block.compress(snapshot)
        if not match.position.result:
            self._young[match_id] = (state, match)
            self._young_bytes += len(snapshot)
            if self._young_bytes > REMEMBERED_BYTES_MAX // 2:
                self._old, self._young, self._young_bytes = self._young, {}, 0
        return state
