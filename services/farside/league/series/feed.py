"""A series as an iCalendar feed. A date keeps its UID when its event is made, moved or cancelled."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from farside.league.series import schedule
from farside.league.series.orders import event_name
from farside.league.series.results import Summary
from farside.league.series.state import Member, Series

PLANNED_DATES_MAX = 26
EDITS_MAX = 99
REFRESH = timedelta(hours=1)


class _Entry(NamedTuple):
    starts_ms: int
    uid: str
    name: str
    description: str
    path: str
    cancelled: bool
    venue: str
    edits: int = 0
    edited_ms: int = 0


def feed_of(series: Series, events: schedule.Summaries, now: int, public_url: str) -> bytes:
    """Times are in UTC, which every calendar reads alike and which no change of a zone's rules can move."""
    import icalendar

    plan, calendar = series.plan, icalendar.Calendar()
    calendar.add("prodid", "-//Farside//Series//EN")
    calendar.add("version", "2.0")
    for name in ("name", "x-wr-calname"):
        calendar.add(name, icalendar.vText(plan.name))
    calendar.add("refresh-interval", icalendar.vDuration(REFRESH), {"VALUE": "DURATION"})
    for entry in sorted(_entries(series, events, now)):
        event, url = icalendar.Event(), public_url and public_url.rstrip("/") + entry.path
        event.add("uid", f"{entry.uid}@farside")
        event.add("dtstamp", _time(max(entry.edited_ms, series.changed_ms)))
        # A calendar takes a change only with a higher number. An event's edits go with it if it is replaced.
        event.add("sequence", series.version * (EDITS_MAX + 1) + min(entry.edits, EDITS_MAX))
        event.add("dtstart", _time(entry.starts_ms))
        event.add("dtend", _time(entry.starts_ms) + timedelta(seconds=round(plan.duration_s)))
        event.add("summary", entry.name)
        event.add("description", _paragraphs(entry.description, url))
        event.add("status", "CANCELLED" if entry.cancelled else "CONFIRMED")
        if entry.venue:
            event.add("location", entry.venue)
        if url:
            event.add("url", url)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _time(ms: int) -> datetime:
    return datetime.fromtimestamp(ms // 1000, UTC)


def _entries(series: Series, events: schedule.Summaries, now: int) -> list[_Entry]:
    entries = {
        each.uid: _of_event(series, each, events.get(each.event_id)) for each in series.events.values()
    }
    taken = series.by_date()
    for date, starts_ms in schedule.coming(series, now)[:PLANNED_DATES_MAX]:
        uid, is_off = series.uid_of(date), date in series.skipped or series.status != "running"
        # A date that is on again takes the place of its cancelled event, until it has a new one.
        if date not in taken and not (is_off and uid in entries):
            entries[uid] = _of_date(series, starts_ms, uid, is_off)
    return [each for each in entries.values() if each.starts_ms]


def _of_event(series: Series, member: Member, event: Summary | None) -> _Entry:
    if event is None or event.status == "unavailable":
        return _of_date(series, member.starts_ms, member.uid, bool(member.cancelled))
    about, path = _paragraphs(event.game_title, event.description), f"/events/{event.event_id}"
    starts_ms, is_off = event.starts_ms or member.starts_ms, event.status == "cancelled"
    return _Entry(
        starts_ms, member.uid, event.name, about, path, is_off, event.venue, event.edits, event.edited_ms
    )


def _of_date(series: Series, starts_ms: int, uid: str, is_off: bool) -> _Entry:
    about = _paragraphs(series.plan.game.title, series.plan.settings.description)
    name, path = event_name(series, starts_ms), f"/series/{series.series_id}"
    return _Entry(starts_ms, uid, name, about, path, is_off, series.plan.settings.venue)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
