"""Replays. Each is built in parts, as they are asked for, and a part is built once for all who ask."""

import asyncio
from functools import partial
from typing import NamedTuple

import msgspec

from farside.gateway import access, metrics
from farside.gateway.api import Compressed, Encoded
from farside.gateway.matches import REPLAY_DEFAULT, Matches
from farside.runtime import proto_json
from farside.runtime.cache import BoundedCache, SharedCache
from farside.runtime.callers import Caller
from farside.runtime.inputs import FRAMES_PER_PAGE_MAX, page_limit
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.owners import Owners
from farside.v1 import gateway_pb2 as pb
from farside.v1 import match_pb2, table_pb2

PART_STEPS = 50
"""This is public: it says which part a step is in."""
KEPT_BYTES_MAX = 8 * 2**20
KEPT_S_MAX = 3_600
OPEN_MATCHES_MAX = 1_000
PAGE_BYTES_MAX = 2 * 2**20
_PART_MAX = 2**30 // PART_STEPS


class _StepFrame(msgspec.Struct):
    step: int
    frame: msgspec.Raw


class _Part(msgspec.Struct):
    frames: list[_StepFrame]
    earlier_log: list[str]
    steps: int


class _Access(NamedTuple):
    """What a caller may have of a replay."""

    match_id: str
    seats: int
    public: bool
    so_far: bool = False


class Replays:
    def __init__(self, matches: Matches, owners: Owners, *, rules_change: bool) -> None:
        """While a designer's edits can change the rules, nothing is kept, here or by a browser."""
        self._matches = matches
        self._owners = owners
        self._rules_change = rules_change
        self._open: BoundedCache[str, _Access] = BoundedCache(OPEN_MATCHES_MAX)
        self._parts: SharedCache[tuple[str, int, int], Compressed] = SharedCache(
            0 if rules_change else KEPT_BYTES_MAX, lambda part: len(part.gzipped), KEPT_S_MAX
        )

    async def get_replay_part(self, caller: Caller, request: pb.GetReplayPartRequest) -> Compressed:
        allowed = self._open.get(request.match_id) or self._allow(
            caller, await self._matches.describe(request.match_id)
        )
        if request.part < 0:
            raise Refusal("bad_request", "part can't be negative.")
        part = await self._part(allowed, access.replay_viewer(request.viewer, allowed.seats), request.part)
        return msgspec.structs.replace(part, public=allowed.public)

    async def replay(self, caller: Caller, request: pb.ReplayRequest) -> Encoded:
        match = await self._matches.describe(request.match_id)
        # A caster's own copy of the match may lose its result to the delay.
        ruled = proto_json.to_plain(match.result) if match.event_id and match.HasField("result") else None
        allowed = self._allow(caller, match)
        if request.step < 0:
            raise Refusal("bad_request", "step can't be negative.")
        viewer = access.replay_viewer(request.viewer, allowed.seats)
        limit = page_limit(request.limit, REPLAY_DEFAULT, FRAMES_PER_PAGE_MAX)
        frames, next_step, steps = await self._page(allowed, viewer, max(1, request.step), limit)
        if ruled and frames:
            last = msgspec.json.decode(frames[-1].frame)
            if last["result"]:
                frames[-1].frame = msgspec.Raw(msgspec.json.encode(last | {"result": ruled}))
        reply = {"frames": frames, "next_step": next_step, "steps": steps}
        return Encoded(msgspec.json.encode(reply), pb.ReplayResponse)

    async def get_analysis(self, caller: Caller, request: pb.GetAnalysisRequest) -> Encoded:
        match = await self._matches.describe(request.match_id)
        if not (so_far := access.casts_now(match, caller.player_id, now_ms())):
            access.check_analysable(match, caller.player_id, now_ms())
        asking = match_pb2.AnalyseRequest(match_id=match.match_id, so_far=so_far)
        return Encoded((await self._owners.call("Analyse", asking)).analysis, pb.Analysis)

    def _allow(self, caller: Caller, match: table_pb2.Match) -> _Access:
        public = access.is_open_to_all(match, now_ms()) and not self._rules_change
        so_far = access.casts_now(match, caller.player_id, now_ms())
        if not so_far:
            access.check_replayable(match, caller.player_id, now_ms())
        allowed = _Access(match.match_id, len(match.players), public, so_far)
        if public:
            self._open.put(match.match_id, allowed)
        return allowed

    async def _page(
        self, allowed: _Access, viewer: int, step: int, limit: int
    ) -> tuple[list[_StepFrame], int, int]:
        """Frames from the one that the viewer had at `step`, the next page's step, and all the steps."""
        frames: list[_StepFrame] = []
        number, size = (step - 1) // PART_STEPS, 0
        while True:
            part = msgspec.json.decode((await self._part(allowed, viewer, number)).json, type=_Part)
            for each in part.frames:
                if each.step <= step:
                    frames, size = [each], len(each.frame)
                elif not frames or each.step > frames[-1].step:
                    if len(frames) == limit or size > PAGE_BYTES_MAX:
                        return frames, each.step, part.steps
                    frames.append(each)
                    size += len(each.frame)
            number += 1
            if number * PART_STEPS >= part.steps:
                return frames, 0, part.steps

    async def _part(self, allowed: _Access, viewer: int, number: int) -> Compressed:
        build = partial(self._build, allowed, viewer, min(number, _PART_MAX))
        return await (
            build() if allowed.so_far else self._parts.get((allowed.match_id, viewer, number), build)
        )

    async def _build(self, allowed: _Access, viewer: int, number: int) -> Compressed:
        asking = match_pb2.RecountRequest(
            match_id=allowed.match_id,
            viewer=viewer,
            step=number * PART_STEPS + 1,
            last_step=(number + 1) * PART_STEPS,
            so_far=allowed.so_far,
        )
        metrics.REPLAY_PARTS.inc()
        pages = [await self._owners.call("Recount", asking)]
        while pages[-1].next_step:
            asking.step = pages[-1].next_step
            pages.append(await self._owners.call("Recount", asking))
        frames = [
            _StepFrame(each.step, msgspec.Raw(each.frame)) for page in pages for each in page.deliveries
        ]
        json = msgspec.json.encode(_Part(frames, list(pages[0].earlier_log), pages[-1].steps))
        return await asyncio.to_thread(Compressed.of, json, pb.ReplayPart)
