"""The ratings as they stand: the checkpoint of the archived results, and a fold of those after it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from farside.league.ratings import archived
from farside.league.ratings.model import AllRatings
from farside.runtime.refusals import Refusal
from farside.store import merges
from farside.store.connection import Store
from farside.store.league import old_results
from farside.store.league.results import Finished, Record, ResultStream

RATED_AT_A_STRETCH_MAX = 50
LOOK_UP_S_MAX = 2
CORRECTION_S_MAX = 4


class LiveRatings:
    """After `catch_up`, read `ratings` before the next await: another call may then change them."""

    def __init__(self, store: Store, stream: ResultStream) -> None:
        self._store, self._stream = store, stream
        self.ratings = AllRatings()
        self.is_settled = False
        self.can_correct = False
        """Whether this instance is able to rate archived matches again."""
        self._is_loaded = False
        self._lock = asyncio.Lock()
        self._reloaded = asyncio.Event()

    async def current(self) -> AllRatings:
        """It waits a little for the correction of an archived match to take effect."""
        await self.follow_merges()
        if self.ratings.is_behind and self.can_correct:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._reloaded.wait(), CORRECTION_S_MAX)
            await self.catch_up()
        return self.ratings

    async def follow_merges(self) -> None:
        """As `catch_up`, but it starts again if players have been merged."""
        if await merges.count(self._store) != len(self.ratings.survivors):
            async with self._lock:
                self._is_loaded &= await merges.count(self._store) == len(self.ratings.survivors)
        await self.catch_up()

    async def catch_up(self) -> None:
        async with self._lock:
            while not (self._is_loaded and await self._fold(self.ratings)):
                await self._load()
            self.is_settled = True

    async def refresh(self) -> None:
        """Starts again from the checkpoint if that has been corrected, or would free half of what is held."""
        reached, ratings = await old_results.checkpoint(self._store), self.ratings
        kept = max(1, ratings.position - reached.position, len(ratings.totals.standings))
        frees_half = reached.position - ratings.base.position >= kept
        if frees_half or reached.generation != ratings.base.generation or ratings.unsure:
            self._is_loaded = False
            await self.catch_up()

    async def _load(self) -> None:
        self._is_loaded = False
        fresh = AllRatings()
        fresh.survivors = await merges.every(self._store)
        fresh.begin_at(*await old_results.checkpoint_with_totals(self._store))
        if await self._fold(fresh):
            self.ratings, self._is_loaded = fresh, True
            reloaded, self._reloaded = self._reloaded, asyncio.Event()
            reloaded.set()

    async def _fold(self, ratings: AllRatings) -> bool:
        """False if these ratings can't be carried on."""
        records: list[Record] = []
        while page := await self._stream.read_recent(ratings.position + len(records)):
            records += page
        if page is None or any(
            isinstance(each, Finished) and ratings.is_unsure_of_new(each.match_id) for each in records
        ):
            return False
        await self._recall(ratings, ratings.perhaps_archived(records))
        for record in records:
            self.is_settled &= ratings is not self.ratings
            ratings.take(record)
        # A correction can set a long history rolling, and other calls must not wait for that.
        while not ratings.settle(RATED_AT_A_STRETCH_MAX):  # noqa: ASYNC110
            await asyncio.sleep(0)
        return True

    async def _recall(self, ratings: AllRatings, match_ids: Sequence[str]) -> None:
        """With the archive down, these matches wait and all others are rated."""
        if not match_ids:
            return
        try:
            async with asyncio.timeout(LOOK_UP_S_MAX):
                ratings.verdicts |= await archived.verdicts(self._store, match_ids, ratings.base.position)
        except (Refusal, TimeoutError):
            ratings.unsure.update(match_ids)
