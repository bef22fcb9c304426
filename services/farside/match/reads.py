"""Reading a running match. Reads never join its queue of commands, so watchers hold up no player."""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from farside.match.job_queue import JobQueue
from farside.match.rebuild import fold
from farside.match.rulings import apply_rulings
from farside.match.sequencer import Sequencer
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.viewers import EVERYTHING, PUBLIC, bit
from farside.store import matches
from farside.store.records import read_envelope
from farside.v1.match_pb2 import Delivery
from farside.v1.rules_pb2 import Job, Verdict

LATEST = -1
DELAY_TICK_S = 0.1
DELAYED_FRAMES_PER_FOLD_MAX = 100
LOOK_BACK_ENTRIES = 64


class MatchReader:
    def __init__(self, match: Sequencer) -> None:
        self._match = match
        self._looks: dict[tuple[int, int, int], asyncio.Task[Delivery]] = {}
        self._delayed = DelayedTable(match) if match.header.delay_ms else None

    async def look(self, viewer: int, after_frame: int) -> Delivery:
        """A current frame, with the viewer's events after `after_frame`, or those of their LATEST frame."""
        match = self._match
        if not EVERYTHING <= viewer < len(match.header.players):
            raise Refusal("bad_request", f"The match has no seat {viewer}.")
        recent: Sequence[bytes] = ()
        if self._delayed and viewer < 0:
            await self._delayed.catch_up()
            state: dict[str, Any] = {"state": self._delayed.state}
            version, now_ms = self._delayed.version, self._delayed.now_ms()
        else:
            state, recent = match.cached.whole(), list(match.recent)
            version, now_ms = match.version, match.now_ms()
        if match.forgotten:
            raise unavailable("The match is being read again from the store.")

        # A crowd that arrives together asks the same question, and gets one answer.
        key = (viewer, after_frame, version)
        if key not in self._looks:
            look = self._looks[key] = asyncio.create_task(
                self._draw(viewer, after_frame, state, version, now_ms, recent)
            )
            look.add_done_callback(lambda _: self._looks.pop(key))
        return await asyncio.shield(self._looks[key])

    async def why_not(self, seat: int, move: bytes) -> str:
        match = self._match
        verdict = await self._ask(
            match.game.side, kind=Job.KIND_EXPLAIN, **match.cached.whole(), viewer=seat, move=move
        )
        return verdict.why_not

    async def records_let_out(self, viewer: int = PUBLIC) -> list[bytes]:
        """The header, and the entries so far. Those who aren't seated get them late by the delay."""
        delayed = self._delayed if viewer < 0 else None
        if delayed:
            await delayed.catch_up()
        match = self._match
        return await matches.read(match.store, match.match_id, 0, (delayed or match).version)

    async def _draw(
        self,
        viewer: int,
        after_frame: int,
        state: dict[str, Any],
        version: int,
        now_ms: int,
        recent: Sequence[bytes],
    ) -> Delivery:
        match = self._match
        if after_frame == LATEST:
            news = await self._latest(viewer, version, recent)
        else:
            whole = len(recent) == version - 1
            entries = recent if whole else await matches.read(match.store, match.match_id, 1, version)
            news = _told(entries, viewer)[after_frame:]
        verdict = await self._ask(
            match.game.moves,
            kind=Job.KIND_LOOK,
            **state,
            at_ms=match.held.since_ms if match.held and viewer >= 0 else now_ms,
            viewer=viewer,
            entries=news,
        )
        await apply_rulings(match.store, match.header, verdict.deliveries)
        return verdict.deliveries[0]

    async def _ask(self, queue: JobQueue, **job: Any) -> Verdict:
        match = self._match
        try:
            return await queue.ask(match_id=match.match_id, rules_version=match.rules_version, **job)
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
    return [entry for entry in entries if read_envelope(entry).told & bit(viewer)]


class DelayedTable:
    """The match as it stood one delay ago: a second state, from the stream, for all who aren't seated."""

    def __init__(self, match: Sequencer) -> None:
        self._match = match
        self.state = b""
        self.version = 1
        self._unseen: list[bytes] = []
        self._public_ms: int | None = None
        self._turn = asyncio.Lock()
        self._follower: asyncio.Task[None] | None = None

    def now_ms(self) -> int:
        return self._match.now_ms() - self._match.header.delay_ms

    def _ripe(self) -> int:
        # Lists and ratings show an ending by the wall clock. After an outage play time is behind that, and
        # a spectator would find the result elsewhere while the table still showed the match in play.
        if self._public_ms is not None and now_ms() >= self._public_ms:
            return len(self._unseen)
        return bisect_right(self._unseen, self.now_ms(), key=_time_of)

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
        async with self._turn:
            known = self.version + len(self._unseen)
            if known < match.version:
                self._unseen += await matches.read(match.store, match.match_id, known, match.version)
            if match.finished and self._public_ms is None:
                (ended,) = await matches.describe(match.store, [match.match_id])
                self._public_ms = ended.finished_ms + match.header.delay_ms if ended else None
            while (ripe := self._ripe()) or not self.state:
                # Until someone follows, nobody is owed the frames between: a newcomer gets one current view.
                watchers = self._watchers() if self._follower else 0
                ripe = min(ripe, DELAYED_FRAMES_PER_FOLD_MAX) if watchers else ripe
                verdict = await fold(
                    match.game, match.header, self.state, self._unseen[:ripe], watchers=watchers
                )
                await apply_rulings(match.store, match.header, verdict.deliveries)
                self.state, self.version, self._unseen = (
                    verdict.state,
                    self.version + ripe,
                    self._unseen[ripe:],
                )
                match.publish(verdict.deliveries)


def _time_of(entry: bytes) -> int:
    return read_envelope(entry).at
