"""What a series' channel is told: changes to its dates, and the season table whenever its top changes."""

import hashlib
from dataclasses import dataclass

from farside.league.core.channels import Post
from farside.league.series import records as rec
from farside.league.series import schedule, views
from farside.league.series.dates import dates_of
from farside.league.series.repository import Season, Seasons, SeriesStore
from farside.league.series.results import LastPost
from farside.league.series.rule_words import day_in_words, in_words
from farside.league.series.state import Series
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.poster import Poster
from farside.league.tournaments.views.posts import STANDINGS_ROWS_MAX, place_line
from farside.runtime.process import now_ms
from farside.text import counted, isolated

_STATUSES = {"paused": "it is paused", "ended": "it has ended", "running": "it is on again"}


def news_post(series: Series, what: str, events: schedule.Summaries, now: int) -> Post:
    """For a key of `Series.news`."""
    plan, calendar = series.plan, series.plan.calendar
    if what == "calendar":
        title, line = "the dates have changed", f"{in_words(calendar)}."
    elif what == "venue":
        title, line = "the venue has changed", plan.settings.venue or "It is still to be named."
    elif what == "status":
        title, line = _STATUSES[series.status], series.note
    else:
        starts = (calendar.local(each.starts_ms) for each in dates_of(calendar) if each.name == what)
        day = next((day_in_words(at) + f" {at:%H:%M}" * calendar.has_several_a_day for at in starts), what)
        title, line = f"{day} is {'skipped' if what in series.skipped else 'on again'}", ""
    coming = (each for each in views.coming_dates(series, events, now) if each.status in views.TO_COME)
    moment = "Next", next((each.starts_ms for each in coming), 0)
    return Post(f"{plan.name}: {title}", [line] * bool(line), f"/series/{series.series_id}", moment)


def season_post(series: Series, season: Season, *, corrected: bool) -> Post:
    top, more = season.rows[:STANDINGS_ROWS_MAX], len(season.rows) - STANDINGS_ROWS_MAX
    lines = [place_line(row.rank, isolated(season.players[row.player_id].name), row.points) for row in top]
    lines += [f"…and {more} more."] * (more > 0)
    if teams := season.teams[:STANDINGS_ROWS_MAX]:
        lines += ["", "Teams", *(place_line(row.rank, isolated(row.player_id), row.points) for row in teams)]
    what = f"the {'corrected ' * corrected}season after {counted(len(season.events), 'event')}"
    return Post(f"{series.plan.name}: {what}", lines, f"/series/{series.series_id}")


def _digests(season: Season) -> tuple[str, str]:
    """Of the top of its table, and of which events it is over."""
    top = [row[:3] for rows in (season.rows, season.teams) for row in rows[:STANDINGS_ROWS_MAX]]
    table, events = (
        hashlib.blake2s(repr(each).encode(), digest_size=8).hexdigest()
        for each in (top, sorted(event.event_id for event in season.events))
    )
    return table, events


@dataclass(eq=False)
class SeriesPoster:
    _poster: Poster
    _series: SeriesStore
    _seasons: Seasons

    async def for_event(self, state: State, corrected: bool) -> list[Post]:
        """The table, for an event that has a channel of its own."""
        series = await self._series.find(state.series_id)
        if series is None or (series.plan.webhook[2] and series.plan.webhook[0] == state.webhook[0]):
            return []
        season = await self._season(series, await self._seasons.summaries(series.events))
        return [season_post(series, season, corrected=corrected)] if season else []

    async def post_due(self, series: Series) -> None:
        url, _, service = series.plan.webhook
        if not service:
            return
        events = await self._seasons.summaries(series.events)
        season = await self._season(series, events)
        told, version, now = series.posted, series.version, now_ms()
        # A repeat of the same news, after a crash or by another instance, has the same ids.
        due = {f"{what}-{at}": news_post(series, what, events, now) for what, at in series.news.items()}
        digests = told.table, told.events
        # An event's podium goes first, and wakes the series once it has been queued.
        if season and _digests(season) != digests and not any(each.has_posts_due for each in season.events):
            digests = _digests(season)
            post = season_post(series, season, corrected=digests[1] == told.events)
            due[f"table-{series.tables_posted}-{'-'.join(digests)}"] = post
        if not due or series.plan.webhook[0] != url:
            return
        earlier = (each.last_post for each in events.values() if each.last_post.url == url)
        last = max([LastPost(series.posted_ms, told.delivery), *earlier]).delivery
        for name, post in due.items():
            last = await self._poster.queue(url, service, f"{series.series_id}/post/{name}", [post], last)
        posted = [rec.Posted(version, *digests, last)]
        await self._series.change(series.series_id, lambda latest: posted if latest.posted == told else [])

    async def _season(self, series: Series, events: schedule.Summaries) -> Season | None:
        """Nothing while the archive can't give every event, since the table would be wrong."""
        if any(each.status == "unavailable" for each in events.values()):
            return None
        season = await self._seasons.season(series, dict(events))
        return season if season.rows else None
