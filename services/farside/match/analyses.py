"""Has the workers analyse matches, and keeps what they say.

An analysis is many short jobs on the slow queue, and only one job is out at a time, so a thinking bot waits
behind one at most. Finished matches are taken in turn. A caster's needs only a few steps, and goes first.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, NamedTuple, Self

import msgspec

from farside.match.registry import MatchRegistry
from farside.match.replays import Records, ask_about
from farside.runtime.cache import SharedCache
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.store import analyses
from farside.v1 import match_pb2 as pb
from farside.v1.rules_pb2 import Job

WAITING_MAX = 32
"""Of finished matches, and as many again of casters'."""
STEPS_PER_JOB_MAX = 50
ANSWER_WITHIN_S = 1.0
UNASKED_S_MAX = 5.0
"""An analysis that nobody has asked about for this long is put aside. What is done of it is kept."""
RETRY_S = 0.5
UNSTORED_BYTES_MAX = 4 * 2**20
UNSTORED_S_MAX = 60

_BLANK = {"reason": "", "doubt": "", "steps": 0, "seats": [], "key_moments": [], "poor_moves": []}


class _Head(msgspec.Struct):
    status: str
    steps: int = 0


class _Report(NamedTuple):
    """What a worker last said."""

    json: bytes = b"{}"
    steps: int = 0
    has_graph: bool = True

    @classmethod
    def of(cls, json: bytes) -> Self:
        try:
            head = msgspec.json.decode(json, type=_Head)
        except msgspec.DecodeError:
            return cls()
        return cls(json, head.steps, head.status != "none")

    @classmethod
    def none(cls, reason: str) -> Self:
        return cls.of(msgspec.json.encode({"status": "none", "reason": reason}))

    def covers(self, records: Records) -> bool:
        return not self.has_graph or self.steps >= len(records.entries)


@dataclass(eq=False)
class _Work:
    report: _Report
    is_live: bool
    has_begun: bool = False
    asked_at: float = field(default_factory=monotonic)
    task: asyncio.Task[None] = field(init=False)


class Analyses:
    def __init__(self, registry: MatchRegistry, records: Callable[[str, bool], Awaitable[Records]]) -> None:
        self._registry, self._records = registry, records
        self._pending: dict[str, _Work] = {}
        self._line, self._one_job = asyncio.Lock(), asyncio.Lock()
        self._unstored: SharedCache[str, _Report] = SharedCache(
            UNSTORED_BYTES_MAX, lambda report: len(report.json), UNSTORED_S_MAX
        )
        """What a full store refused, and why a match has no analysis, which new workers may change."""

    async def analyse(self, request: pb.AnalyseRequest) -> pb.AnalyseResponse:
        match_id = request.match_id
        records = await self._records(match_id, request.so_far)
        work = self._pending.get(match_id)
        report = work.report if work else await self._known(records)
        if not report.covers(records):
            work = self._pending.get(match_id) or self._begin(records, report, is_live=request.so_far)
            work.asked_at = monotonic()
            await asyncio.wait([work.task], timeout=ANSWER_WITHIN_S)
            report = work.report

        answer: dict[str, Any] = _BLANK | msgspec.json.decode(report.json, type=dict[str, msgspec.Raw])
        answer |= {"steps_left": 0, "ahead": 0}
        if report.covers(records):
            answer["status"] = "done" if report.has_graph else "none"
        else:
            answer |= {"status": "working", "steps_left": len(records.entries) - report.steps}
            line = [each for each in self._pending.values() if not each.is_live]
            if work in line and not work.has_begun:
                answer |= {"status": "waiting", "ahead": line.index(work)}
        return pb.AnalyseResponse(analysis=msgspec.json.encode(answer))

    async def _known(self, records: Records) -> _Report:
        match_id, game = records.header.match_id, self._registry.games.get(records.header.rules.game)
        # Every game that has analyses has this bot, so the others needn't wake a worker to hear it.
        if "expert" not in game.manifest.bots:
            return _Report.none(f"{game.manifest.title} has no expert bot, so its matches have no analysis.")
        return self._unstored.peek(match_id) or _Report.of(
            await analyses.read(self._registry.store, match_id)
        )

    def _begin(self, records: Records, report: _Report, *, is_live: bool) -> _Work:
        if sum(each.is_live == is_live for each in self._pending.values()) >= WAITING_MAX:
            raise Refusal(
                "too_many", f"{WAITING_MAX} matches are waiting to be analysed. Ask again in a minute."
            )
        work = self._pending[records.header.match_id] = _Work(report, is_live)
        work.task = spawn(self._work(records, work))
        return work

    async def _work(self, records: Records, work: _Work) -> None:
        match_id, before = records.header.match_id, work.report
        furthest = before
        try:
            async with nullcontext() if work.is_live else self._line:
                work.has_begun = True
                while not work.report.covers(records) and monotonic() - work.asked_at < UNASKED_S_MAX:
                    work.report = await self._go_on(records, work.report)
                    furthest = work.report if work.report.has_graph else furthest
            if furthest is not before:
                await self._keep(match_id, furthest)
            if not work.report.has_graph:
                self._unstored.put(match_id, work.report)
        finally:
            del self._pending[match_id]

    async def _go_on(self, records: Records, report: _Report) -> _Report:
        job = Job(
            kind=Job.KIND_ANALYSE,
            entries=records.entries[: report.steps + STEPS_PER_JOB_MAX],
            number=len(records.entries),
            analysis=report.json,
        )
        queue = self._registry.games.get(records.header.rules.game).slow
        try:
            async with self._one_job:
                return _Report.of((await ask_about(queue, records.header, job)).analysis)
        except Refusal as refusal:
            if refusal.code != "unavailable":
                return _Report.none(f"The match couldn't be analysed. {refusal.message}")
        await asyncio.sleep(RETRY_S)
        return report

    async def _keep(self, match_id: str, report: _Report) -> None:
        with suppress(Refusal):
            await analyses.keep(self._registry.store, match_id, report.json)
            if not self._unstored.peek(match_id):
                return
        self._unstored.put(match_id, report)
