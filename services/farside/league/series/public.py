"""SeriesService: what anyone may read."""

import asyncio
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial

from farside.league.players.directory import Players
from farside.league.series import dates, views
from farside.league.series.feed import feed_of
from farside.league.series.repository import Seasons, SeriesStore
from farside.league.series.rule_words import in_words
from farside.league.series.state import Series
from farside.league.tournaments.machine.checks import one_of, require
from farside.league.tournaments.views.paging import ROWS_DEFAULT, ROWS_MAX, Page
from farside.runtime.callers import Caller
from farside.runtime.inputs import page_limit
from farside.runtime.process import now_ms
from farside.store.connection import Store
from farside.store.league import deliveries
from farside.store.league import series as stored
from farside.store.league.player_index import RENAMED_TOPIC
from farside.store.league.pubsub import PubSub
from farside.store.league.rates import RateLimit
from farside.text import NAME_CHARACTERS_MAX, is_found
from farside.v1 import series_pb2 as pb
from farside.v1.events_pb2 import ExportEventResponse

LOOKED_AT_PER_PAGE_MAX = 200
PREVIEWS_A_MINUTE_MAX = 120
PAUSE_S = 0.25
"""A change is several records in quick succession, which a watcher is told as one."""
_MEDIA_TYPES = {"csv": "text/csv", "json": "application/json", "ics": "text/calendar"}


@dataclass(eq=False)
class SeriesCalls:
    _store: Store
    _pubsub: PubSub
    _players: Players
    _series: SeriesStore
    _seasons: Seasons
    _public_url: str

    def __post_init__(self) -> None:
        self._previews = RateLimit(self._store, "previews of dates", PREVIEWS_A_MINUTE_MAX, 60)

    async def directs(self, series: Series, player_id: str) -> bool:
        return player_id in series.directors or await self._players.is_admin(player_id)

    async def shown(self, series: Series, player_id: str) -> pb.Series:
        directs, events = await self.directs(series, player_id), await self._seasons.summaries(series.events)
        names = await self._seasons.named(views.people_in(series, events.values()))
        shown = views.whole(series, events, names, now_ms(), directs=directs)
        shown.results_stamp = await self._seasons.stamp(series, events)
        shown.webhook_trouble = await deliveries.trouble_with(self._store, shown.webhook_url)
        return shown

    async def preview_dates(self, caller: Caller, request: pb.PreviewDatesRequest) -> pb.PreviewDatesResponse:
        await self._previews.take(caller.address or caller.player_id)
        now = now_ms()
        calendar = await asyncio.to_thread(dates.settled, request.first, request.zone, request.rule, now)
        starts = [each.starts_ms for each in dates.dates_of(calendar) if each.starts_ms > now]
        return pb.PreviewDatesResponse(
            rule_text=in_words(calendar), next_starts_ms=starts[: views.NEXT_STARTS]
        )

    async def list_series(self, caller: Caller, request: pb.ListSeriesRequest) -> pb.ListSeriesResponse:
        limit, page = page_limit(request.limit, 50, 100), pb.ListSeriesResponse()
        me = caller.signed_in() if request.mine else caller.player_id
        is_token = re.fullmatch(r"([0-9]{1,15}\.s[0-9a-f]{16})?", request.page)
        require(is_token, "page must be the next_page of an earlier answer.")
        found = await stored.page(
            self._store, me if request.mine else "", request.page, LOOKED_AT_PER_PAGE_MAX + 1
        )
        for index, (_, series_id) in enumerate(found):
            if len(page.series) == limit or index == LOOKED_AT_PER_PAGE_MAX:
                page.next_page = found[index - 1][0]
                break
            series, now = await self._series.get(series_id), now_ms()
            if me in series.directors or not series.plan.settings.unlisted:
                upcoming = [each.event_id for each in series.events.values() if each.starts_ms > now]
                events, names = (
                    await self._seasons.summaries(upcoming),
                    await self._seasons.named(series.directors),
                )
                page.series.append(views.brief_of(series, events, names, now))
                page.series[-1].you_direct = me in series.directors
        return page

    async def get_series(self, caller: Caller, request: pb.SeriesRequest) -> pb.Series:
        return await self.shown(await self._series.get(request.series_id), caller.player_id)

    async def watch_series(self, caller: Caller, request: pb.SeriesRequest) -> AsyncIterator[pb.Series]:
        told = None
        with self._pubsub.listening(stored.topic(request.series_id), RENAMED_TOPIC) as listener:
            while True:
                if (shown := await self.get_series(caller, request)) != told:
                    yield (told := shown)
                # A date passes without any record.
                await listener.notified((shown.dates[0].starts_ms - now_ms()) / 1000 if shown.dates else None)
                await asyncio.sleep(PAUSE_S)
                listener.clear()

    async def get_season_table(self, caller: Caller, request: pb.GetSeasonTableRequest) -> pb.SeasonTable:
        page, most = _page(request), NAME_CHARACTERS_MAX
        require(len(request.search) <= most, f"A search has at most {most} characters.")
        series = await self._series.get(request.series_id)
        events = await self._seasons.summaries(series.events)
        season, search = await self._seasons.season(series, events), request.search.strip()
        names = season.players
        found = [row for row in season.rows if not search or is_found(search, names[row.player_id].name)]
        rows, paging = page.of(found, lambda _: ())
        columns = zip(season.events, views.labels_of(series, season.events), strict=True)
        shown = partial(views.row_of, season=season, marks=views.final_marks(season.rows, events.values()))
        return pb.SeasonTable(
            events=[views.event_of(series, each, names, label) for each, label in columns],
            rows=map(shown, rows),
            teams=views.teams_of(season),
            paging=paging,
            you=next((shown(row) for row in season.rows if row.player_id == caller.player_id), None),
            unavailable=sum(each.status == "unavailable" for each in events.values()),
        )

    async def get_series_ratings(self, _: Caller, request: pb.GetSeriesRatingsRequest) -> pb.SeriesRatings:
        limit, series = _page(request).limit, await self._series.get(request.series_id)
        season = await self._seasons.whole_season(series)
        return views.ratings_of(season.ratings, season.players, slice(request.offset, request.offset + limit))

    async def export_series(self, _: Caller, request: pb.ExportSeriesRequest) -> ExportEventResponse:
        what = one_of(request.what, ("table", "teams", "ratings", "calendar"), "what")
        kind = one_of(request.format, ("ics",) if what == "calendar" else ("csv", "json"), "format")
        series = await self._series.get(request.series_id)
        if what == "calendar":
            content = feed_of(
                series, await self._seasons.summaries(series.events), now_ms(), self._public_url
            )
        elif what == "table":
            content = views.table_file(await self._seasons.whole_season(series), kind)
        elif what == "teams":
            content = views.teams_file(await self._seasons.whole_season(series), kind)
        else:
            season = await self._seasons.whole_season(series)
            content = views.ratings_file(season.ratings, season.players, kind)
        file_name = f"{series.series_id}-{what}.{kind}"
        return ExportEventResponse(
            file_name=file_name, media_type=_MEDIA_TYPES[kind], content=content.decode()
        )


def _page(request: pb.GetSeasonTableRequest | pb.GetSeriesRatingsRequest) -> Page:
    require(request.offset >= 0, "offset can't be negative.")
    return Page(page_limit(request.limit, ROWS_DEFAULT, ROWS_MAX), request.offset)
