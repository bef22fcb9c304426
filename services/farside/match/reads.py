"""Reading a running match. Reads never join its queue of commands, so watchers hold up no player."""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence

from farside.match.job_queue import JobQueue
from farside.match.rebuild import fold
from farside.match.rulings import apply_rulings
from farside.match.sequencer import Sequencer
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.viewers import EVERYTHING, PUBLIC, bit
from farside.store import matches
from farside.store.records import read_metadata
from farside.v1.match_pb2 import Delivery
from farside.v1.rules_pb2 import Job, Verdict
from farside.v1.table_pb2 import MoveHint

LATEST = -1
DELAY_TICK_S = 0.1
DELAYED_FRAMES_PER_FOLD_MAX = 100
LOOK_BACK_ENTRIES = 64


class MatchReader:
    def __init__(self, match: Sequencer) -> None:
        self._match = match
        self._looks: dict[tuple[int, int, int], asyncio.Task[Delivery]] = {}
        self._hints: dict[int, tuple[int, MoveHint]] = {}
        self._hinting = asyncio.Lock()
        self._delayed = DelayedState(match) if match.header.delay_ms else None

    async def look(self, viewer: int, after_frame: int) -> Delivery:
        """A current frame, with the viewer's events after `after_frame`, or those of their LATEST frame."""
        match = self._match
        if not EVERYTHING <= viewer < len(match.header.players):
            raise Refusal("bad_request", f"The match has no seat {viewer}.")
        recent: Sequence[bytes] = ()
        if self._delayed and viewer < 0:
            await self._delayed.catch_up()
            job = Job(state=self._delayed.state)
            version, now_ms = self._delayed.version, self._delayed.now_ms()
        else:
            job, recent = match.cached.as_job(), list(match.recent)
            version, now_ms = match.version, match.now_ms()
        if match.forgotten:
            raise unavailable("The match is being read again from the store.")

        # Spectators who arrive together ask the same question, and share one answer.
        key = (viewer, after_frame, version)
        if key not in self._looks:
            job.kind, job.viewer, job.at_ms = Job.KIND_LOOK, viewer, now_ms
            look = self._looks[key] = asyncio.create_task(self._render(job, after_frame, version, recent))
            look.add_done_callback(lambda _: self._looks.pop(key))
        return await asyncio.shield(self._looks[key])

    async def why_not(self, seat: int, move: bytes) -> str:
        job = self._match.cached.as_job()
        job.kind, job.viewer, job.move = Job.KIND_EXPLAIN, seat, move
        return (await self._ask(self._match.game.side, job)).why_not

    async def hint(self, seat: int) -> MoveHint:
        """A seat has one search at a time, and its answer is kept until the match moves on."""
        match = self._match
        async with self._hinting:
            version, known = self._hints.get(seat, (0, MoveHint()))
            if version != match.version:
                job, version = match.cached.as_job(), match.version
                job.kind, job.viewer = Job.KIND_HINT, seat
                known.CopyFrom((await self._ask(match.game.slow, job)).hint)
                self._hints[seat] = version, known
            return known

    async def visible_records(self, viewer: int = PUBLIC) -> list[bytes]:
        """The header, and the entries so far. Those who aren't seated get them late by the delay."""
        delayed = self._delayed if viewer < 0 else None
        if delayed:
            await delayed.catch_up()
        match = self._match
        return await matches.read(match.store, match.match_id, 0, (delayed or match).version)

    async def _render(self, job: Job, after_frame: int, version: int, recent: Sequence[bytes]) -> Delivery:
        match, viewer = self._match, job.viewer
        if after_frame == LATEST:
            news = await self._latest(viewer, version, recent)
        else:
            whole = len(recent) == version - 1
            entries = recent if whole else await matches.read(match.store, match.match_id, 1, version)
            news = _told(entries, viewer)[after_frame:]
        job.entries.extend(news)
        if match.held and viewer >= 0:
            job.at_ms = match.held.since_ms
        verdict = await self._ask(match.game.moves, job)
        await apply_rulings(match.store, match.header, verdict.deliveries)
        return verdict.deliveries[0]

    async def _ask(self, queue: JobQueue, job: Job) -> Verdict:
        match = self._match
        job.match_id, job.rules_version = match.match_id, match.rules_version
        try:
            return await queue.ask(job)
        except Refusal as refusal:
            if refusal.code in ("stale_snapshot", "no_version"):
                match.forget(again := unavailable("The match is being rebuilt for newer workers."))
                raise again from None
            raise Refusal("rule_failed", refusal.message) if refusal.code == "overrun" else refusal from None

    async def _latest(self, viewer: int, version: int, recent: Sequence[bytes]) -> list[bytes]:
        match = self._match
        news, upto = _told(recent, viewer), version - len(recent)
        while not news and upto > 1:
            after = max(1, upto - LOOK_BACK_ENTRIES)
            news, upto = _told(await matches.read(match.store, match.match_id, after, upto), viewer), after
        return news[-1:]


def _told(entries: Sequence[bytes], viewer: int) -> list[bytes]:
    return [entry for entry in entries if read_metadata(entry).told & bit(viewer)]


class DelayedState:
    """The match as it stood one delay ago: a second state, from the stream, for all who aren't seated."""

    def __init__(self, match: Sequencer) -> None:
        self._match = match
        self.state = b""
        self.version = 1
        self._unseen: list[bytes] = []
        self._public_ms: int | None = None
        self._lock = asyncio.Lock()
        self._follower: asyncio.Task[None] | None = None

    def now_ms(self) -> int:
        return self._match.now_ms() - self._match.header.delay_ms

    def _due_entries(self) -> int:
        # Lists and ratings show an ending by the wall clock. After an outage play time is behind that, and
        # a spectator would find the result elsewhere while the table still showed the match in play.
        if self._public_ms is not None and now_ms() >= self._public_ms:
            return len(self._unseen)
        return bisect_right(self._unseen, self.now_ms(), key=lambda entry: read_metadata(entry).at)

    def _watchers(self) -> int:
        return sum(bit(viewer) for viewer in (PUBLIC, EVERYTHING) if viewer in self._match.watchers)

    async def catch_up(self) -> None:
        await self._advance()
        if self._watchers() and self._follower is None:
            self._follower = spawn(self._follow())

    async def _follow(self) -> None:
        try:
            while self._watchers():
                await self._advance()
                await asyncio.sleep(DELAY_TICK_S)
        except Refusal:
            self._match.forget(unavailable("The delayed view is being rebuilt."))
        finally:
            self._follower = None

    async def _advance(self) -> None:
        match = self._match
        async with self._lock:
            known = self.version + len(self._unseen)
            if known < match.version:
                self._unseen += await matches.read(match.store, match.match_id, known, match.version)
            if match.finished and self._public_ms is None:
                ended = await matches.find(match.store, match.match_id)
                self._public_ms = ended.finished_ms + match.header.delay_ms if ended else None
            while (due := self._due_entries()) or not self.state:
                # Until someone follows, nobody is owed the frames between: a newcomer gets one current view.
                watchers = self._watchers() if self._follower else 0
                due = min(due, DELAYED_FRAMES_PER_FOLD_MAX) if watchers else due
                verdict = await fold(
                    match.game, match.header, self.state, self._unseen[:due], watchers=watchers
                )
                await apply_rulings(match.store, match.header, verdict.deliveries)
                self.state, self._unseen = verdict.state, self._unseen[due:]
                self.version += due
                match.publish(verdict.deliveries)
