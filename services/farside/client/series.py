"""The calls of series.proto."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import BoxedRatings, Dates, Event, SeasonTable, Series, WebhookTrial

SERIES_PAGE_MAX = 100


class SeriesCalls(BaseClient):
    async def create_series(
        self,
        /,
        name: str,
        settings: Mapping[str, Any],
        *,
        first: str = "",
        zone: str = "",
        rule: str = "",
        **more: Any,
    ) -> Series:
        """Become the director of a new series. `more` are the other fields of CreateSeriesRequest."""
        calendar: dict[str, Any] = {"first": first, "zone": zone, "rule": rule}
        return typed(
            await self.call("CreateSeries", name=name, settings=dict(settings), **calendar, **more), Series
        )

    async def preview_dates(self, first: str, zone: str, rule: str) -> Dates:
        """A rule in words, and its next eight dates."""
        return typed(await self.call("PreviewDates", first=first, zone=zone, rule=rule), Dates)

    async def list_series(self, *, mine: bool = False, limit: int = 50) -> list[Series]:
        """The newest `limit` series."""
        return typed(
            await self._paged("ListSeries", "series", limit, SERIES_PAGE_MAX, mine=mine), list[Series]
        )

    async def get_series(self, series_id: str) -> Series:
        return typed(await self.call("GetSeries", series_id=series_id), Series)

    async def watch_series(self, series_id: str) -> AsyncGenerator[Series, None]:
        """The series now and at each change. It resumes after a break."""
        async with aclosing(self._resumed("WatchSeries", series_id=series_id)) as updates:
            async for update in updates:
                yield typed(update, Series)

    async def get_season_table(
        self, series_id: str, *, limit: int = 100, offset: int = 0, search: str = ""
    ) -> SeasonTable:
        answer = await self.call(
            "GetSeasonTable", series_id=series_id, limit=limit, offset=offset, search=search
        )
        return typed(answer, SeasonTable)

    async def get_series_ratings(
        self, series_id: str, *, limit: int = 100, offset: int = 0
    ) -> list[BoxedRatings]:
        """For each boxed game that has been played in the series."""
        answer = await self.call("GetSeriesRatings", series_id=series_id, limit=limit, offset=offset)
        return typed(answer["games"], list[BoxedRatings])

    async def export_series(self, series_id: str, what: str = "table", kind: str = "") -> str:
        """The "table", the "teams" or the "ratings" as "csv" or "json", or the "calendar"."""
        return str((await self.call("ExportSeries", series_id=series_id, what=what, format=kind))["content"])

    async def update_series(self, /, series_id: str, **changes: Any) -> Series:
        """`changes` are fields of UpdateSeriesRequest. The others stay as they are."""
        return typed(await self.call("UpdateSeries", series_id=series_id, **changes), Series)

    async def try_series_webhook(self, series_id: str) -> WebhookTrial:
        """Sends a test, and says whether it arrived."""
        return typed(await self.call("TrySeriesWebhook", series_id=series_id), WebhookTrial)

    async def pause_series(self, series_id: str, *, keep_events: bool = False) -> Series:
        """The events that were made ahead are cancelled, unless they are kept."""
        return typed(await self.call("PauseSeries", series_id=series_id, keep_events=keep_events), Series)

    async def resume_series(self, series_id: str) -> Series:
        return typed(await self.call("ResumeSeries", series_id=series_id), Series)

    async def end_series(self, series_id: str, *, keep_events: bool = False) -> Series:
        """The events that were made ahead are cancelled, unless they are kept."""
        return typed(await self.call("EndSeries", series_id=series_id, keep_events=keep_events), Series)

    async def skip_date(self, series_id: str, date: str, *, restore: bool = False) -> Series:
        """`date` is a local day, such as "2027-12-29"."""
        return typed(await self.call("SkipDate", series_id=series_id, date=date, restore=restore), Series)

    async def add_to_series(self, series_id: str, event_id: str) -> Series:
        return typed(await self.call("AddToSeries", series_id=series_id, event_id=event_id), Series)

    async def remove_from_series(self, series_id: str, event_id: str) -> Series:
        return typed(await self.call("RemoveFromSeries", series_id=series_id, event_id=event_id), Series)

    async def create_final(
        self,
        series_id: str,
        players: int = 8,
        *,
        starts_ms: int = 0,
        settings: Mapping[str, Any] | None = None,
    ) -> Event:
        """An event for the top of the season table, which is a knockout unless `settings` are given."""
        asked: dict[str, Any] = {
            "players": players,
            "starts_ms": starts_ms,
            "settings": settings and dict(settings),
        }
        return typed(await self.call("CreateFinal", series_id=series_id, **asked), Event)

    async def copy_event(self, event_id: str, *, name: str = "", starts_ms: int = 0) -> Event:
        """Become the director of a new event with the same settings."""
        return typed(await self.call("CopyEvent", event_id=event_id, name=name, starts_ms=starts_ms), Event)
