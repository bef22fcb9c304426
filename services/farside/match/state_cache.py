"""A match's state as its owner holds it: a snapshot, the entries since, and a worker's mark for both.

While one worker keeps getting the match, its jobs carry only the mark, and nobody packs a snapshot. Workers
stay free to forget: a job whose mark is unknown comes back, and goes again with everything.
"""

from typing import Any

from msgspec import Struct

from farside.v1.rules_pb2 import Verdict

SINCE_ENTRIES_MAX = 24
REMEMBERED_IN_A_ROW_MIN = 4
"""With several workers on a queue this is seldom reached, so few jobs go twice."""


class CachedState(Struct, gc=False):
    state: bytes = b""
    since: tuple[bytes, ...] = ()
    mark: int = 0
    remembered: int = 0

    def whole(self) -> dict[str, Any]:
        """As a Job's fields."""
        return {"state": self.state, "since": self.since, "mark": self.mark}

    def brief(self) -> dict[str, Any]:
        trusted = self.remembered >= REMEMBERED_IN_A_ROW_MIN and len(self.since) < SINCE_ENTRIES_MAX
        return {"mark": self.mark} if trusted else self.whole()

    def take_in(self, verdict: Verdict, entries: list[bytes]) -> None:
        self.mark = verdict.mark
        if state := verdict.state:
            self.state, self.since = state, ()
            self.remembered = self.remembered + 1 if verdict.remembered else 0
        else:
            self.since += tuple(entries)


def bytes_in(job: dict[str, Any]) -> int:
    """Roughly."""
    if "state" not in job and "entries" not in job:
        return 0
    return len(job.get("state", b"")) + sum(map(len, (*job.get("since", ()), *job.get("entries", ()))))
