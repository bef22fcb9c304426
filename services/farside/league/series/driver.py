"""Runs series: stores what is due, and makes and updates their events.

Any instance may do any of it at once, since each step is an append with an expected version. The tournaments'
driver calls `step`, so that a series has no sweep of its own.
"""

import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from msgspec.structs import replace

from farside.league.players.directory import Players
from farside.league.series import orders, schedule
from farside.league.series import records as rec
from farside.league.series.posts import SeriesPoster
from farside.league.series.repository import Seasons, SeriesStore
from farside.league.series.state import Series
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.archive import Damaged, Unusable
from farside.store.connection import Store
from farside.store.league import series as lists
from farside.store.league import tournaments as stored
from farside.store.merges import survivors
from farside.store.players import blocks, refuses

RETRY_MS = 10_000
"""For an event that the archive can't give."""
RESERVES_MAX = 200
"""How far below a final's last place its field may reach."""


@dataclass(eq=False)
class SeriesDriver:
    _store: Store
    _players: Players
    _tournaments: Tournaments
    _series: SeriesStore
    _seasons: Seasons
    _poster: SeriesPoster

    async def settled(self, series_id: str) -> Series:
        while await self.step(series_id):
            continue
        return await self._series.get(series_id)

    async def step(self, series_id: str) -> bool:
        """Does the next thing that is due. Gives whether there may be more."""
        series, now = await self._series.get(series_id), now_ms()
        version = series.version
        if done := [each for each in list(series.behind) if await self._update(series, each)]:
            await self._series.change(series_id, lambda _: [rec.EventsUpdated(tuple(done), version)])
            return True
        events = await self._seasons.summaries(schedule.recent(series, now))
        decide: Callable[[Series], Sequence[rec.Change]] = partial(schedule.tick, events=events, now=now)
        plan, directors = series.plan, await self._directors(series)
        if directors and directors != plan.directors:
            decide = partial(_hand_over, plan, directors)
        elif series.status == "running" and not await self._able(list(directors)):
            decide = partial(
                schedule.stop, events=events, now=now, status="paused", note="It has no director left."
            )
        if decide(series):
            await self._series.change(series_id, decide)
            return True
        await self._poster.post_due(series)
        wake_ms = schedule.wake_ms(series, events, now)
        if not await self._seed_finals(series) or series.behind:
            wake_ms = min(wake_ms or now + RETRY_MS, now + RETRY_MS)
        await stored.set_due(
            self._store, series_id, wake_ms, self._series.streams.stream(series_id), version, ()
        )
        # An event makes its series due without changing its version, which may just have been undone.
        await self._seed_finals(series)
        await self._poster.post_due(series)
        return series.version != version

    async def wake_all_of(self, player_id: str) -> None:
        """The series that a player directs, who has been banned, deleted or merged."""
        for _, series_id in await lists.page(self._store, player_id, "", -1):
            await stored.wake(self._store, series_id)

    async def _directors(self, series: Series) -> tuple[str, ...]:
        """As they are now, after any merge or deletion."""
        directors = series.directors
        merged = await survivors(self._store, directors)
        existing = await self._players.profiles(merged.values())
        return tuple(dict.fromkeys(merged[each] for each in directors if merged[each] in existing))

    async def _able(self, player_ids: list[str]) -> set[str]:
        """Those who are neither deleted nor banned."""
        return {
            each.player_id for each in (await self._players.profiles(player_ids)).values() if not each.banned
        }

    async def _update(self, series: Series, event_id: str) -> bool:
        with suppress(Damaged, Unusable):
            if await self._tournaments.find(event_id) is None:
                member = series.events.get(event_id) or series.removed[event_id]
                made, now = orders.creation(series, member, secrets.token_hex(32)), now_ms()
                records = [ev.Record(now, cast(ev.AnyEvent, each)) for each in made]
                await self._tournaments.streams.create(event_id, records)
            state = await self._tournaments.change(event_id, partial(orders.update, series))
            if state.series_id not in ("", series.series_id):
                # Two series were given it at once, and the other was first.
                gone = [rec.EventRemoved(event_id)]
                await self._series.change(
                    series.series_id, lambda now: gone if event_id in now.events else []
                )
            return True
        return False

    async def _seed_finals(self, series: Series) -> bool:
        """False if the table can't be read whole just now."""
        finals = {each.event_id: each.final for each in series.events.values() if each.final}
        for final in (each for each in (await self._seasons.summaries(finals)).values() if each.is_open):
            events, places = await self._seasons.summaries(series.events), finals[final.event_id].players
            if any(each.status == "unavailable" for each in events.values()):
                return False
            rows = (await self._seasons.season(series, events)).rows[: places + RESERVES_MAX]
            able = await self._able([row.player_id for row in rows])
            known, state = await blocks(self._store, able), await self._tournaments.get(final.event_id)
            # Whoever has refused to be entered is seeded only if they have entered by themselves.
            able -= {
                who
                for who, theirs in known.items()
                if any(refuses(theirs, director, series.series_id) for director in series.directors)
                and not (who in state.by_player and state.by_player[who].vouched)
            }
            table = [row.player_id for row in rows if row.player_id in able]
            merged = await survivors(self._store, state.seeded)
            ranks = {row.player_id: row.rank for row in rows}
            strangers = {
                row.player_id
                for row in rows
                if all(row.player_id in events[each.event_id].strangers for each in row.results)
            }
            seed = partial(
                orders.seed, table=table, places=places, merged=merged, strangers=strangers, ranks=ranks
            )
            try:
                await self._tournaments.change(final.event_id, seed)
            except Refusal:
                return False
        return True


def _hand_over(plan: rec.Plan, directors: tuple[str, ...], series: Series) -> list[rec.Change]:
    return [rec.PlanChanged(replace(plan, directors=directors))] if series.plan == plan else []
