"""Reading a match from its start: its frames as any viewer saw them, its records and their verification."""

import asyncio
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from farside.match.job_queue import JobQueue
from farside.match.registry import MatchRegistry
from farside.match.rulings import apply_rulings
from farside.runtime.cache import SharedCache
from farside.runtime.inputs import FRAMES_PER_PAGE_MAX
from farside.runtime.refusals import Refusal, no_such_match
from farside.runtime.viewers import EVERYTHING, bit
from farside.store import keys, matches
from farside.store.records import Header, read_header, read_metadata
from farside.v1 import match_pb2 as pb
from farside.v1 import table_pb2
from farside.v1.rules_pb2 import Job, Verdict

READ_BYTES_MAX = 2**20
RECORDS_BYTES_MAX = 4 * 2**20
STATES_BYTES_MAX = 2 * 2**20
KEPT_S_MAX = 600
EARLIER_ENTRIES_MAX = 1_000
"""A part's earlier log is taken from this many of the viewer's entries, as some have no sentence."""


class Records(NamedTuple):
    """A match's header and entries. Step 1 is the first entry."""

    first: bytes
    header: Header
    entries: Sequence[bytes]

    @classmethod
    def of(cls, records: Sequence[bytes]) -> "Records":
        return cls(records[0], read_header(records[0]), records[1:])

    def steps_told(self, viewer: int, last_step: int | None = None) -> list[int]:
        if not EVERYTHING <= viewer < len(self.header.players):
            raise Refusal("bad_request", f"The match has no seat {viewer}.")
        entries = enumerate(self.entries[:last_step], 1)
        return [step for step, entry in entries if read_metadata(entry).told & bit(viewer)]


async def ask_about(queue: JobQueue, header: Header, job: Job) -> Verdict:
    job.match_id, job.rules_version = header.match_id, header.rules.rules_version
    job.setup = bytes(header.setup)
    try:
        return await queue.ask(job)
    except Refusal as refusal:
        code = refusal.code if refusal.code in ("unavailable", "stale_snapshot") else "rule_failed"
        raise Refusal(code, refusal.message) from None


class Replays:
    def __init__(self, registry: MatchRegistry) -> None:
        self._registry = registry
        self._records: SharedCache[str, Records] = SharedCache(
            RECORDS_BYTES_MAX, lambda records: sum(map(len, records.entries)), KEPT_S_MAX
        )
        self._states: SharedCache[tuple[str, int], bytes] = SharedCache(STATES_BYTES_MAX, len, KEPT_S_MAX)
        """A finished match's state after a step, so that a later part needn't be folded from the start."""
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        """By game. Quick bots share the queue, and so wait for one part at most."""

    async def _finished(self, match_id: str) -> Records:
        well_formed = keys.MATCH_ID.fullmatch(match_id)
        records = await matches.read(self._registry.store, match_id) if well_formed else []
        if not records:
            raise no_such_match(match_id)
        if not read_metadata(records[-1]).result:
            raise Refusal("not_finished", "The match isn't over yet.")
        return Records.of(records)

    async def _so_far(self, match_id: str, viewer: int = EVERYTHING) -> Records:
        reader = self._registry.reader(await self._registry.match(match_id))
        return Records.of(await reader.visible_records(viewer))

    async def records(self, match_id: str, so_far: bool) -> Records:
        """Of a finished match, or those that the delay has let out so far."""
        if so_far:
            return await self._so_far(match_id)
        return await self._records.get(match_id, lambda: self._finished(match_id))

    async def recount(self, request: pb.RecountRequest) -> pb.RecountResponse:
        records = await self.records(request.match_id, request.so_far)
        last_step = min(request.last_step, len(records.entries))
        told = records.steps_told(request.viewer, last_step)
        first = max(0, bisect_right(told, request.step) - 1)
        steps, earlier = told[first:], told[:first][-EARLIER_ENTRIES_MAX:]
        if not steps:
            return pb.RecountResponse(steps=len(records.entries))
        async with self._turns[records.header.rules.game]:
            verdict = await self._frames(records, request.viewer, steps, last_step, earlier)
        if verdict.state and not request.so_far:
            self._states.put((request.match_id, last_step), verdict.state)
        for delivery, step in zip(verdict.deliveries, steps, strict=False):
            delivery.step = step
        left = steps[len(verdict.deliveries) :]
        return pb.RecountResponse(
            deliveries=verdict.deliveries,
            next_step=left[0] if left else 0,
            steps=len(records.entries),
            earlier_log=verdict.earlier_log,
        )

    async def recall(self, request: pb.RecallRequest) -> pb.RecallResponse:
        records = await self._so_far(request.match_id, request.viewer)
        limit = min(max(request.limit, 1), FRAMES_PER_PAGE_MAX)
        steps = records.steps_told(request.viewer)[request.after_frame :][:limit]
        if not steps:
            return pb.RecallResponse()
        verdict = await self._frames(records, request.viewer, steps, steps[-1])
        await apply_rulings(self._registry.store, records.header, verdict.deliveries)
        return pb.RecallResponse(frames=[delivery.frame for delivery in verdict.deliveries])

    async def _frames(
        self,
        records: Records,
        viewer: int,
        steps: Sequence[int],
        last_step: int,
        earlier: Sequence[int] = (),
    ) -> Verdict:
        header, entries = records.header, records.entries
        queue = self._registry.games.get(header.rules.game).side

        async def from_state(folded: int, state: bytes) -> Verdict:
            job = Job(
                kind=Job.KIND_RECOUNT,
                viewer=viewer,
                state=state,
                entries=entries[folded:last_step],
                number=steps[0] - folded,
                limit=len(steps),
                earlier=[entries[step - 1] for step in earlier],
            )
            return await ask_about(queue, header, job)

        try:
            return await from_state(*self._latest_state(header.match_id, steps[0] - 1))
        except Refusal as refusal:
            if refusal.code != "stale_snapshot":
                raise
            return await from_state(0, b"")

    def _latest_state(self, match_id: str, last_step: int) -> tuple[int, bytes]:
        for step in range(last_step, 0, -1):
            if state := self._states.peek((match_id, step)):
                return step, state
        return 0, b""

    async def recheck(self, request: pb.RecheckRequest) -> table_pb2.Verification:
        _, header, entries = await self._finished(request.match_id)
        hashes = [header.seed_hash, request.seed_hash or header.seed_hash]
        job = Job(kind=Job.KIND_VERIFY, entries=entries, seed_hashes=hashes)
        return (await ask_about(self._registry.games.get(header.rules.game).slow, header, job)).verification

    async def read(self, request: pb.ReadRequest) -> pb.ReadResponse:
        first, _, entries = await self._finished(request.match_id)
        records, page, size = [first, *entries], pb.ReadResponse(), 0
        for offset in range(max(0, request.offset), len(records)):
            if size > READ_BYTES_MAX:
                page.next_offset = offset
                break
            page.records.append(records[offset])
            size += len(records[offset])
        return page
