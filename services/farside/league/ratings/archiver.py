"""Moves old results to the archive, and rates archived matches again when one of them is corrected.

One instance at a time does it, in steps. A step writes the archive first, and then moves the checkpoint and
trims the stream in one write. If it is cut short, the next step does the same work again.
"""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import compress, takewhile

import msgspec

from farside.league.ratings import archived
from farside.league.ratings.archived import Counted, ScoreTable
from farside.league.ratings.live import LiveRatings
from farside.league.ratings.model import (
    UNRATED,
    RatingModel,
    SeatChange,
    Verdict,
    as_merged,
    is_rated,
    people_in,
)
from farside.runtime import rest
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.store.archive import Damaged, Record, archive_of
from farside.store.connection import Store
from farside.store.league import old_results, results
from farside.store.league.old_results import Checkpoint, Entry, Standing, Totals
from farside.store.league.results import READ_RECORDS_MAX, ResultStream, Ruled, TableResult, time_of

ARCHIVED_PER_STEP_MAX = 5_000
RETRY_MS = 2_000
PAUSE_MS_MAX = 60_000

Rulings = Mapping[str, Sequence[tuple[int, Ruled]]]
"""Those that are still in Redis, by match and with their positions."""


class ResultArchiver:
    def __init__(self, store: Store, stream: ResultStream, live: LiveRatings, after_s: float) -> None:
        self._store, self._stream, self._live, self._after_ms = store, stream, live, round(after_s * 1000)
        self._archived = self._merges = 0
        live.can_correct = True
        self._due_ms = self._retry_ms = 0

    async def tend(self) -> None:
        """It asks nothing of the store until something is due."""
        ratings, now = self._live.ratings, now_ms()
        has_old = ratings.position > self._archived and now >= self._due_ms
        if now < self._retry_ms or not (
            has_old or ratings.is_behind or ratings.base.is_stale or ratings.unsure
        ):
            return
        try:
            await archive_of(self._store).check()
            await self.step()
            await self._live.refresh()
        except Exception:
            self._retry_ms, self._live.can_correct = now_ms() + RETRY_MS, False
            raise
        self._live.can_correct = True

    async def step(self) -> None:
        holder = secrets.token_hex(8)
        if not await old_results.take_lease(self._store, holder):
            return
        renewing = spawn(self._keep_lease(holder))
        try:
            await self._step(holder)
        finally:
            renewing.cancel()
            with suppress(Refusal):
                await old_results.drop_lease(self._store, holder)

    async def _keep_lease(self, holder: str) -> None:
        while True:
            await asyncio.sleep(old_results.LEASE_MS / 4_000)
            with suppress(Refusal):
                await old_results.renew_lease(self._store, holder)

    async def _step(self, holder: str) -> None:
        before = await old_results.checkpoint(self._store)
        await self._stream.show_rulings()
        await self._live.follow_merges()
        survivors = self._live.ratings.survivors
        end, rulings = self._live.ratings.position, defaultdict[str, list[tuple[int, Ruled]]](list)
        for position, ruling in self._live.ratings.rulings:
            rulings[ruling.match_id].append((position, ruling))
        old, due_ms = await self._old_records(before.position, end)
        first = 1 if before.is_stale else await self._first_corrected(before, rulings)
        merged = await self._still_rated(survivors)
        first = min([first, *[await archived.first_turn(self._store, *each) for each in merged]])
        upto = before.position + len(old)
        if first <= upto:
            entries = [
                Entry(at, each.match_id, msgspec.json.encode(each))
                for at, each in enumerate(old, before.position + 1)
            ]
            for start in range(0, len(entries), READ_RECORDS_MAX):
                await old_results.put(self._store, entries[start : start + READ_RECORDS_MAX])
            try:
                rating = await _Rating(self._store, holder, before, first, upto, rulings, survivors).run()
            except Damaged:
                # Starting from the first needs no earlier rating, and replaces the damaged one.
                first = 1
                rating = await _Rating(self._store, holder, before, first, upto, rulings, survivors).run()
            reached = Checkpoint(
                position=upto,
                newest_ms=max(before.newest_ms, *map(time_of, old), 0),
                corrected=end,
                generation=before.generation + (first <= before.position),
                awaited=frozenset(rating.awaited),
            )
            commands = old_results.to_store(reached, await rating.totals(merged), from_scratch=first == 1)
            await old_results.as_holder(self._store, holder, commands + results.trimming(old, upto))
        self._archived, self._due_ms, self._merges = upto, due_ms, len(survivors)

    async def _still_rated(self, survivors: Mapping[str, str]) -> list[tuple[str, str]]:
        """Each pool in which the checkpoint has a rating for a merged record, with that record."""
        if self._merges == len(survivors) and not self._live.ratings.is_behind:
            return []
        asked = [(pool, player) for pool in self._live.ratings.games for player in survivors]
        return list(compress(asked, await old_results.standings_of(self._store, asked)))

    async def _old_records(self, after: int, end: int) -> tuple[list[results.Record], int]:
        """Those to archive now, and when to look again."""
        now, old = now_ms(), list[results.Record]()
        soonest_ms = now + min(PAUSE_MS_MAX, self._after_ms // 10)
        end = min(end, await self._stream.consumed())
        while (position := after + len(old)) < end:
            if len(old) >= ARCHIVED_PER_STEP_MAX:
                rest.stir()
                return old, now
            page = (await self._stream.read(position))[: end - position]
            old += (taken := list(takewhile(lambda each: time_of(each) + self._after_ms <= now, page)))
            if len(taken) < len(page):
                return old, max(soonest_ms, time_of(page[len(taken)]) + self._after_ms)
        return old, soonest_ms

    async def _first_corrected(self, before: Checkpoint, rulings: Rulings) -> int:
        """The earliest turn of an archived match with a new ruling, or else the first that isn't archived."""
        ruled = [match_id for match_id, given in rulings.items() if given[-1][0] > before.corrected]
        found = await archived.verdicts(self._store, ruled, before.position)
        return min((each.turn for each in found.values() if each.turn), default=before.position + 1)


class _Rating:
    """One pass over the archived matches from the turn `first` on. It holds a page of them at a time."""

    def __init__(
        self,
        store: Store,
        holder: str,
        before: Checkpoint,
        first: int,
        upto: int,
        rulings: Rulings,
        survivors: Mapping[str, str],
    ) -> None:
        self._survivors = survivors
        self._store, self._holder, self._before = store, holder, before
        self._first, self._upto, self._rulings = first, upto, rulings
        self._model = RatingModel()
        self._standings: dict[tuple[str, str], Standing] = {}
        self._tables: set[ScoreTable] = set()
        self.awaited = set(before.awaited)

    async def run(self) -> "_Rating":
        for after in range(self._first - 1, self._upto, READ_RECORDS_MAX):
            await self._rate_page(after, min(self._upto, after + READ_RECORDS_MAX))
        return self

    async def totals(self, merged: Sequence[tuple[str, str]]) -> Totals:
        self._standings |= dict.fromkeys(merged, UNRATED)
        count = archive_of(self._store).count
        return Totals(
            self._standings, {each.name: await count(archived.KIND, each.list_name) for each in self._tables}
        )

    async def _rate_page(self, after: int, upto: int) -> None:
        listed = await old_results.listed(self._store, after, upto)
        lost = await archived.with_turns(self._store, after, upto) if len(listed) < upto - after else set()
        match_ids = sorted({match_id for _, match_id in listed} | lost)
        verdicts = await archived.verdicts(self._store, match_ids, self._upto)
        self.awaited -= verdicts.keys()
        self.awaited |= {i for i, each in verdicts.items() if each.is_ruled and not each.is_over}
        for match_id, verdict in verdicts.items():
            for position, ruling in self._rulings.get(match_id, ()):
                if position > self._upto:
                    verdict.take(position, ruling)
        due = {
            i: each
            for i, each in sorted(verdicts.items(), key=lambda e: e[1].turn)
            if after < each.turn <= upto
        }
        outcomes = (
            as_merged(each, self._survivors) for verdict in due.values() for each in verdict.ever_counted
        )
        await self._load([each for each in outcomes if each])

        archive, changed = archive_of(self._store), list[Record]()
        stored = await archive.get_many(archived.KIND, list(due))
        for match_id, verdict in due.items():
            record = archived.record_of(match_id, self._count(verdict), was := stored.get(match_id))
            if not (isinstance(was, Record) and was.body == record.body):
                changed.append(record)
            await asyncio.sleep(0)
        # Read before this and compared after it, so an instance that has lost the lease overwrites nothing.
        await old_results.renew_lease(self._store, self._holder)
        await archive.put(changed, if_unchanged=True)
        await archive.mend([each for each in changed if isinstance(stored.get(each.key), Damaged)])

    async def _load(self, outcomes: Sequence[TableResult]) -> None:
        """Notes all that these outcomes bear on, and finds how their players stood before the pass."""
        self._tables.update(ScoreTable.of(each) for each in outcomes if not is_rated(each))
        players = {
            (each.pool, player) for each in filter(is_rated, outcomes) for player, _ in people_in(each)
        }
        new = list(players - self._standings.keys())
        if self._first == 1:
            found: Sequence[Standing | None] = [None] * len(new)
        elif self._first > self._before.position:
            found = await old_results.standings_of(self._store, new)
        else:
            found = [await archived.standing_before(self._store, *each, self._first) for each in new]
        self._standings.update((who, standing or UNRATED) for who, standing in zip(new, found, strict=True))

    def _count(self, verdict: Verdict) -> Counted:
        if not ((outcome := as_merged(verdict.counted, self._survivors)) and is_rated(outcome)):
            return Counted(verdict.turn, outcome, {}, verdict.positions)
        people, seats = people_in(outcome), {}
        before = [self._standings[outcome.pool, player] for player, _ in people]
        after = self._model.rate(before, [rank for _, rank in people], outcome.sides)
        for (player, rank), old, new in zip(people, before, after, strict=True):
            self._standings[outcome.pool, player], seats[player] = new, SeatChange(rank, old.mu, new)
        return Counted(verdict.turn, outcome, seats, verdict.positions)
