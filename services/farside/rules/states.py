"""A match's state as it travels in jobs and verdicts: its snapshot, compressed.

The worker also remembers the matches that it has just played, each under a mark that it never uses again.
That saves carrying and reading them, and changes no verdict.
"""

import itertools
import secrets
from collections.abc import Iterator

from farside.games.referee import Match, Rulebook
from farside.games.referee.errors import StaleSnapshot
from farside.rules import compression
from farside.v1.rules_pb2 import Job

REMEMBERED_BYTES_MAX = 32 * 2**20
"""Counted in snapshots. The objects behind them take about five times as much."""


class Forgotten(Exception):
    """The job has only a mark, which this worker doesn't know."""


def pack(match: Match) -> tuple[bytes, int]:
    """The state, and its size before compression."""
    snapshot = match.snapshot()
    # Views repeat each other, so this takes less time than carrying the difference would.
    return compression.compress(snapshot), len(snapshot)


def unpack(rules: Rulebook, job: Job) -> tuple[Match, int]:
    if job.mark and not job.state:
        raise Forgotten
    try:
        match = Match.restore(rules, snapshot := compression.decompress(job.state))
    except (compression.Damaged, ValueError, MemoryError):
        raise StaleSnapshot from None
    if job.since:
        match.fold(map(rules.entries.decode, job.since))
    return match, len(snapshot)


def _new_marks() -> Iterator[int]:
    """The first is drawn only when it is needed, since forks of one parent must never share a mark."""
    yield from itertools.count(1 + secrets.randbits(63))


class States:
    def __init__(self) -> None:
        # Two generations: when the young one is full, the old one goes whole.
        self._young: dict[int, tuple[Match, int]] = {}
        self._old: dict[int, tuple[Match, int]] = {}
        self._young_bytes = 0
        self._marks = _new_marks()

    def peek(self, mark: int) -> tuple[Match, int] | None:
        return self._young.get(mark) or self._old.get(mark)

    def take(self, mark: int) -> tuple[Match, int] | None:
        """With its size. The caller may change the match, since it is forgotten until `keep`."""
        if known := self._young.pop(mark, None):
            self._young_bytes -= known[1]
        return known or self._old.pop(mark, None)

    def keep(self, match: Match, size: int, unchanged_mark: int = 0) -> int:
        """Gives its mark."""
        mark = unchanged_mark or next(self._marks)
        self._young[mark] = (match, size)
        self._young_bytes += size
        if self._young_bytes > REMEMBERED_BYTES_MAX // 2:
            self._old, self._young, self._young_bytes = self._young, {}, 0
        return mark
