"""Series' streams, and what is read from their events."""

import asyncio
import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from farside.league.core.lookups import FindRating
from farside.league.players.directory import Players
from farside.league.series import records as rec
from farside.league.series.ratings import Ratings, boxed_ratings, rating_in
from farside.league.series.results import Summary, summary_of
from farside.league.series.state import Series, evolve
from farside.league.series.table import Row, season_table, team_table
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime.cache import BoundedCache, SharedCache
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.archive import Damaged, Unusable
from farside.store.connection import Command, Store
from farside.store.league import series as stored
from farside.store.league import tournaments as due
from farside.store.league.aggregates import Aggregates
from farside.store.league.results import pool_of
from farside.store.merges import survivors
from farside.store.players import revision as players_revision
from farside.v1.table_pb2 import Player

SERIES_ID = re.compile(r"s[0-9a-f]{16}")
CACHED_SUMMARIES_MAX = 5_000
CACHED_SEASONS_BYTES_MAX = 32 << 20
BYTES_A_RESULT = 200


def _derive(series: Series | None, records: Sequence[rec.Record]) -> list[Command]:
    first = records[0]
    if series is None:
        assert isinstance(first.change, rec.Created)
        series_id, created_ms, before = first.change.series_id, first.at_ms, set[str]()
    else:
        series_id, created_ms, before = series.series_id, series.created_ms, {"", *series.directors}
    plans = [each.change.plan for each in records if isinstance(each.change, rec.Created | rec.PlanChanged)]
    after = {"", *plans[-1].directors} if plans else before
    return [due.due_now(series_id), *stored.relist(series_id, created_ms, before, after)]


class SeriesStore:
    """A Series is shared and changes in place, so read all that you need of one between two awaits."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.streams: Aggregates[Series | None, rec.Record] = Aggregates(
            store, stored.KIND, rec.Record, lambda _: None, evolve, _derive
        )

    async def find(self, series_id: str) -> Series | None:
        return await self.streams.get(series_id) if SERIES_ID.fullmatch(series_id) else None

    async def get(self, series_id: str) -> Series:
        if (series := await self.find(series_id)) is None:
            raise Refusal("not_found", f"There is no series {series_id[:40]!r}.")
        return series

    async def change(
        self,
        series_id: str,
        decide: Callable[[Series], Sequence[rec.Change]],
        by: str = "",
        request: str = "",
    ) -> Series:
        def stamped(series: Series | None) -> list[rec.Record]:
            assert series
            changes, now = () if request in series.requests else decide(series), now_ms()
            return [rec.Record(now, cast(rec.AnyChange, change), by, request) for change in changes]

        return cast(Series, await self.streams.change(series_id, stamped))

    async def rebuild(self) -> None:
        """After the tournaments', which clears the due times that they share."""
        await stored.clear(self._store)
        await self.streams.rebuild()


class Season(NamedTuple):
    events: list[Summary]
    """Those that count in the table, earliest first."""
    rows: list[Row]
    ratings: Ratings
    players: dict[str, Player]
    teams: list[Row]
    team_of: dict[str, str]
    """The team that each player last played for."""


def _size_of(season: Season) -> int:
    return BYTES_A_RESULT * (
        len(season.players) + sum(len(row.results) for row in (*season.rows, *season.teams))
    )


@dataclass(eq=False)
class Seasons:
    """Nothing here is stored. It follows from the events as they stand, so a correction shows at once."""

    _store: Store
    _players: Players
    _tournaments: Tournaments

    def __post_init__(self) -> None:
        self._summaries: BoundedCache[str, Summary] = BoundedCache(CACHED_SUMMARIES_MAX)
        self._seasons: SharedCache[str, Season] = SharedCache(CACHED_SEASONS_BYTES_MAX, _size_of, 3_600)

    async def summaries(self, event_ids: Iterable[str]) -> dict[str, Summary]:
        """Earliest first. One that hasn't been made yet is left out."""
        found = []
        for event_id, version in (await self._tournaments.streams.versions(list(event_ids))).items():
            known = self._summaries.get(event_id)
            if version:
                found.append(known if known and known.version >= version else await self._read(event_id))
        found.sort(key=lambda each: (each.starts_ms or each.created_ms, each.event_id))
        return {each.event_id: each for each in found}

    async def _read(self, event_id: str) -> Summary:
        try:
            state = await self._tournaments.get(event_id)
        except (Damaged, Unusable):
            return Summary(event_id)
        # Readers who came together have all waited for the same state.
        known = self._summaries.get(event_id)
        if known is None or known.version < state.version:
            self._summaries.put(event_id, known := summary_of(state))
        return known

    async def stamp(self, series: Series, events: dict[str, Summary]) -> str:
        """Changes with all that a Season depends on, and with the finalists."""
        played = [(each.event_id, each.version) for each in _played(events)]
        finals = [(each.is_open, each.finalists) for each in events.values() if each.finalists]
        basis = series.series_id, series.plan.points, series.plan.best, played, finals
        return hashlib.blake2s(
            repr((basis, await players_revision(self._store))).encode(), digest_size=8
        ).hexdigest()

    async def season(self, series: Series, events: dict[str, Summary]) -> Season:
        plan, played = series.plan, _played(events)
        finals = {each.event_id for each in series.events.values() if each.final}
        counted = [each for each in played if each.places and each.event_id not in finals]

        async def work_out() -> Season:
            people = {each.player_id for event in counted for each in event.places}
            people.update(each for event in played for table in event.tables for each in table.players)
            merged = await survivors(self._store, people)
            rows = await asyncio.to_thread(season_table, counted, plan.points, plan.best, merged)
            ratings = await asyncio.to_thread(boxed_ratings, played, merged)
            teams = await asyncio.to_thread(team_table, counted, plan.points, plan.best)
            team_of = {merged.get(who, who): team for event in counted for who, team in event.team_players}
            return Season(counted, rows, ratings, await self.named(merged.values()), teams, team_of)

        return await self._seasons.get(await self.stamp(series, events), work_out)

    async def whole_season(self, series: Series) -> Season:
        """For what mustn't pass for complete when it is not."""
        events = await self.summaries(series.events)
        if any(each.status == "unavailable" for each in events.values()):
            raise Refusal(
                "unavailable", "Some of this series' events are in the archive, which can't give them now."
            )
        return await self.season(series, events)

    async def named(self, player_ids: Iterable[str]) -> dict[str, Player]:
        players = {each: Player(player_id=each) for each in player_ids}
        await self._players.fill_in(list(players.values()))
        return players


async def seed_rating(
    hosted: FindRating, series_store: SeriesStore, seasons: Seasons, player_id: str, state: State
) -> int | None:
    """What a newcomer to an event is seeded by. In a boxed game, that is their rating in its series."""
    game, boxed_game = state.settings.game, state.settings.boxed_game
    if not boxed_game:
        return await hosted(player_id, pool_of(game, state.game.variant))
    if (series := await series_store.find(state.series_id)) is None:
        return None
    season = await seasons.season(series, await seasons.summaries(series.events))
    return rating_in(season.ratings, boxed_game, player_id)


def _played(events: dict[str, Summary]) -> list[Summary]:
    return [each for each in events.values() if each.places or each.tables]
