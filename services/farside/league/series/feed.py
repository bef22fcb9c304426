"""A series as an iCalendar feed. A date keeps its UID when its event is made, moved or cancelled."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from farside.league.series import schedule
from farside.league.series.orders import event_name
from farside.league.series.state import Series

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
        event.add("description", "\n\n".join(filter(None, (entry.description, url))))
        event.add("status", "CANCELLED" if entry.cancelled else "CONFIRMED")
        if url:
            event.add("url", url)
        calendar.add_component(event)
    return bytes(calendar.to_ical())


def _time(ms: int) -> datetime:
    return datetime.fromtimestamp(ms // 1000, UTC)


def _entries(series: Series, events: schedule.Summaries, now: int) -> Iterator[_Entry]:
    uids, plan, page = set[str](), series.plan, f"/series/{series.series_id}"
    for member in series.events.values():
        event = events.get(member.event_id)
        uids.add(member.uid)
        if event and event.starts_ms:
            about = "\n\n".join(filter(None, (event.game_title, event.description)))
            edits, is_off = (event.edits, event.edited_ms), event.status == "cancelled"
            yield _Entry(
                event.starts_ms, member.uid, event.name, about, f"/events/{event.event_id}", is_off, *edits
            )
        elif member.date:
            name = event_name(series, member.starts_ms)
            yield _Entry(member.starts_ms, member.uid, name, plan.game.title, page, bool(member.cancelled))
    about, taken = "\n\n".join(filter(None, (plan.game.title, plan.settings.description))), series.by_date()
    for date, starts_ms in schedule.coming(series, now)[:PLANNED_DATES_MAX]:
        if date not in taken and (uid := series.uid_of(date)) not in uids:
            is_off = date in series.skipped or series.status != "running"
            yield _Entry(starts_ms, uid, event_name(series, starts_ms), about, page, is_off)
