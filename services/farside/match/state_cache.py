"""A loaded match's state: a snapshot, the entries since, and a worker's mark for both.

While one worker keeps getting the match, its jobs carry only the mark, and nobody packs a snapshot. Workers
stay free to forget: a job whose mark is unknown comes back, and goes again with everything.
"""

from msgspec import Struct

from farside.v1.rules_pb2 import Job, Verdict

SINCE_ENTRIES_MAX = 24
REMEMBERED_IN_A_ROW_MIN = 4
"""With several workers on a queue this is seldom reached, so few jobs go twice."""


class CachedState(Struct, gc=False):
    state: bytes = b""
    since: tuple[bytes, ...] = ()
    mark: int = 0
    remembered: int = 0
    job_bytes: int = 0
    """How much of this the next command's job carries. With 0, it carries only the mark."""
    _bytes: int = 0

    def as_job(self) -> Job:
        """With everything, for a job that can't go again."""
        return Job(state=self.state, since=self.since, mark=self.mark)

    def write_to(self, job: Job) -> None:
        job.mark = self.mark
        if self.job_bytes:
            job.state = self.state
            job.since.extend(self.since)

    def distrust_mark(self) -> None:
        self.remembered, self.job_bytes = 0, self._bytes

    def apply(self, verdict: Verdict, entries: list[bytes]) -> None:
        self.mark = verdict.mark
        if state := verdict.state:
            self.state, self.since, self._bytes = state, (), len(state)
            self.remembered = self.remembered + 1 if verdict.remembered else 0
        else:
            self.since += tuple(entries)
            self._bytes += sum(map(len, entries))
        trusted = self.remembered >= REMEMBERED_IN_A_ROW_MIN and len(self.since) < SINCE_ENTRIES_MAX
        self.job_bytes = 0 if trusted else self._bytes
