"""How many unfinished matches a player, and an address, may have started.

Only matches that they asked for count. If all that they sit in did, a stranger could use up their share.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from farside.gateway import access
from farside.gateway.quotas import REMEMBERED_CLIENTS_MAX, over_limit, scaled
from farside.runtime import rpc
from farside.runtime.cache import BoundedCache
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import matches
from farside.store.connection import Store

OPEN_MATCHES_PER_PLAYER_MAX = 200
OPEN_MATCHES_PER_ADDRESS_MAX = 2_000
COUNTED_S = 86_400
"""Abandoned matches and unanswered invitations must not shut a club out for ever."""
REVIEW_EVERY_S_MIN = 1.0


class _Started:
    __slots__ = ("reviewed_at", "when")

    def __init__(self) -> None:
        self.when: dict[str, float] = {}
        self.reviewed_at = float("-inf")


class OpenMatches:
    def __init__(self, store: Store, scale: float) -> None:
        self._store = store
        self._scale = scale
        self._by_holder: BoundedCache[str, _Started] = BoundedCache(REMEMBERED_CLIENTS_MAX)

    @asynccontextmanager
    async def opening(self, caller: Caller, match_id: str) -> AsyncIterator[None]:
        """Counts the match before it is made, so that many calls at once gain nothing."""
        shares = (
            (caller.player_id, "player", OPEN_MATCHES_PER_PLAYER_MAX),
            (caller.address, "address", OPEN_MATCHES_PER_ADDRESS_MAX),
        )
        counted = []
        try:
            for holder, kind, most in shares if caller.address else ():
                if (started := self._by_holder.get(holder)) is None:
                    self._by_holder.put(holder, started := _Started())
                if match_id not in started.when:
                    await self._make_room(started, kind, scaled(most, self._scale))
                    started.when[match_id] = monotonic()
                    counted.append(started)
            yield
        except Refusal as refusal:
            for started in counted if refusal.code != "unavailable" else ():
                started.when.pop(match_id, None)
            raise

    async def _make_room(self, started: _Started, kind: str, most: int) -> None:
        if len(started.when) >= most and monotonic() - started.reviewed_at >= REVIEW_EVERY_S_MIN:
            await self._forget_ended(started)
        if len(started.when) >= most:
            raise over_limit(
                "open_matches", f"One {kind} may have started at most {most} unfinished matches. Finish one."
            )

    async def _forget_ended(self, started: _Started) -> None:
        now = started.reviewed_at = monotonic()
        when = dict(started.when)
        found = await matches.read_summaries(self._store, list(when))
        for (match_id, at), match in zip(when.items(), found, strict=True):
            if match is None:
                ended = now - at > rpc.CALL_SECONDS_MAX
            else:
                # As a stranger sees it, or this count would give the end of a delayed match away.
                status = (
                    match.status
                    if match.status == "cancelled"
                    else access.as_seen_by(match, "", now_ms()).status
                )
                ended = status in ("finished", "cancelled") or 0 < match.lapses_ms <= now_ms()
            if ended or now - at > COUNTED_S:
                started.when.pop(match_id, None)
