"""A series as it stands, and the fold of its records."""

import hashlib
from dataclasses import dataclass, field
from itertools import count

from farside.league.series import records as rec
from farside.league.tournaments.machine.settings import DAY_MS


@dataclass(slots=True)
class Member:
    """One of a series' events. One that was added, and a final, have no date."""

    event_id: str
    uid: str
    """Its name in a calendar, which it keeps when it is moved."""
    date: str = ""
    starts_ms: int = 0
    cancelled: str = ""
    """Why the series cancelled it."""
    final: rec.Final | None = None


@dataclass(slots=True)
class Series:
    series_id: str
    plan: rec.Plan
    created_ms: int
    from_ms: int
    """When its calendar last began to run. No date before that is made up for."""
    status: str = "running"
    note: str = ""
    version: int = 0
    changed_ms: int = 0
    events: dict[str, Member] = field(default_factory=dict)
    removed: dict[str, Member] = field(default_factory=dict)
    skipped: set[str] = field(default_factory=set)
    made: int = 0
    """How many events it has ever made."""
    behind: dict[str, int] = field(default_factory=dict)
    """The events that have yet to take in a change, and its version."""
    requests: dict[str, str] = field(default_factory=dict)
    """The requests that were carried out, and the event that each concerned."""
    news: dict[str, int] = field(default_factory=dict)
    """What its channel has yet to be told of, and its version: "calendar", "venue", "status" or a date."""
    posted: rec.Posted = field(default_factory=rec.Posted)
    posted_ms: int = 0
    tables_posted: int = 0

    @property
    def directors(self) -> tuple[str, ...]:
        return self.plan.directors

    def by_date(self) -> dict[str, Member]:
        """The events that hold a date. One that the series has cancelled holds none."""
        return {each.date: each for each in self.events.values() if each.date and not each.cancelled}

    def event_id(self, ahead: int = 0) -> str:
        """Of the next event that it makes, or of a later one."""
        return "e" + hashlib.sha256(f"{self.series_id}/{self.made + ahead}".encode()).hexdigest()[:16]

    def uid_of(self, date: str) -> str:
        """The same before a date has its event and after, unless another took that name away with it."""
        moved = {each.uid for each in self.events.values() if each.date != date}
        return next(uid for n in count() if (uid := f"{self.series_id}-{date}-{n}") not in moved)


def evolve(series: Series | None, record: rec.Record) -> Series:
    change, now = record.change, record.at_ms
    if series is None:
        assert isinstance(change, rec.Created)
        series = Series(change.series_id, change.plan, now, now)
    series.version, series.changed_ms = series.version + 1, now
    _evolve_channel(series, change)
    match change:
        case rec.PlanChanged():
            if change.plan.calendar != series.plan.calendar:
                series.from_ms = now
            if change.plan.name != series.plan.name:
                series.behind |= dict.fromkeys(series.events, series.version)
            series.plan = change.plan
            recent = (each for each in series.events.values() if each.final or each.starts_ms > now - DAY_MS)
            series.behind |= {each.event_id: series.version for each in recent}
        case rec.StatusSet():
            series.status, series.note, series.from_ms = change.status, change.note, now
        case rec.DateSkipped():
            series.skipped.add(change.date)
        case rec.DateRestored():
            series.skipped.discard(change.date)
        case rec.EventsUpdated():
            for event_id in change.event_ids:
                if series.behind.get(event_id, 0) <= change.version:
                    series.behind.pop(event_id, None)
        case _:
            _evolve_events(series, change)
    if event_id := getattr(change, "event_id", ""):
        series.behind[event_id] = series.version
    if record.request:
        series.requests[record.request] = event_id
    return series


def _evolve_channel(series: Series, change: rec.Change) -> None:
    """Before the change itself is taken in."""
    old, news = series.plan, list[str]()
    match change:
        case rec.PlanChanged(plan=plan) if plan.webhook != old.webhook:
            series.news, series.posted = {}, rec.Posted()
        case rec.PlanChanged(plan=plan):
            news += ["calendar"] * (plan.calendar != old.calendar)
            news += ["venue"] * (plan.settings.venue != old.settings.venue)
        case rec.StatusSet():
            news.append("status")
        case rec.DateSkipped() | rec.DateRestored():
            news.append(change.date)
        case rec.Posted():
            series.news = {what: version for what, version in series.news.items() if version > change.version}
            series.tables_posted += (change.table, change.events) != (
                series.posted.table,
                series.posted.events,
            )
            series.posted, series.posted_ms = change, series.changed_ms
    if old.webhook[2]:
        series.news |= dict.fromkeys(news, series.version)


def _evolve_events(series: Series, change: rec.Change) -> None:
    events = series.events
    match change:
        case rec.EventPlanned():
            uid = series.uid_of(change.date)
            # It takes the place of the one that was cancelled for this date.
            for old in [each for each in events.values() if each.uid == uid]:
                series.removed[old.event_id] = events.pop(old.event_id)
            events[change.event_id] = Member(change.event_id, uid, change.date, change.starts_ms)
            series.made += 1
        case rec.FinalPlanned():
            events[change.event_id] = Member(change.event_id, change.event_id, final=change.final)
            series.made += 1
        case rec.EventMoved():
            events[change.event_id].date, events[change.event_id].starts_ms = change.date, change.starts_ms
        case rec.EventCancelled():
            events[change.event_id].cancelled = change.cause
        case rec.EventRemoved():
            series.removed[change.event_id] = member = events.pop(change.event_id)
            if member.date and not member.cancelled:
                series.skipped.add(member.date)
        case rec.EventAdded():
            plain = Member(change.event_id, change.event_id)
            member = series.removed.pop(change.event_id, plain)
            if member.cancelled or (member.date and member.date not in series.skipped):
                member = plain
            series.skipped.discard(member.date)
            events[change.event_id] = member
