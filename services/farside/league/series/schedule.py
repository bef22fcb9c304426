"""What a series decides about its dates, by itself and at a director's word."""

from collections.abc import Iterator, Mapping

from farside.league.series import records as rec
from farside.league.series.dates import DATES_MAX, Date, dates_of
from farside.league.series.results import Summary
from farside.league.series.state import Member, Series
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.settings import DAY_MS
from farside.runtime.refusals import Refusal

EVENTS_MAX = DATES_MAX
MADE_MAX = 2 * EVENTS_MAX
"""With those that were cancelled and made again."""
LATE_MS_MAX = 6 * 3_600_000
"""A date that passed in an outage, with no event made for it, still gets one for this long."""
UNPLAYED_IN_A_ROW_MAX = 12
TOO_FEW = "Too few players came."
FULL = f"A series has at most {EVENTS_MAX} events. Start a new one."

Summaries = Mapping[str, Summary]


def coming(series: Series, now: int) -> list[Date]:
    """Those of its rule's dates that are still to come, skipped or not."""
    return [date for date in dates_of(series.plan.calendar) if date.starts_ms > now]


def has_room(series: Series, more: int = 1) -> bool:
    return len(series.events) + more <= EVENTS_MAX and series.made + more <= MADE_MAX


def tick(series: Series, events: Summaries, now: int) -> list[rec.Change]:
    """What is due. `events` needs only those of `recent`."""
    unplayed = [
        rec.EventCancelled(each.event_id, TOO_FEW)
        for each in series.by_date().values()
        if (event := events.get(each.event_id)) and _is_stalled(event) and event.starts_ms + DAY_MS <= now
    ]
    if unplayed or series.status != "running":
        return [*unplayed]
    if not (wanted := _without_events(series, events, now)):
        return []
    if _is_deserted(series, events, now):
        return stop(
            series, events, now, "paused", f"Its last {UNPLAYED_IN_A_ROW_MAX} events had too few players."
        )
    if not has_room(series, len(wanted)):
        return [rec.StatusSet("ended", FULL)]
    return [rec.EventPlanned(series.event_id(index), *date) for index, date in enumerate(wanted)]


def recent(series: Series, now: int) -> list[str]:
    """The events whose state bears on `tick`."""
    dated = sorted((each for each in series.events.values() if each.date), key=lambda each: -each.starts_ms)
    passed = [each for each in dated if each.starts_ms <= now - 2 * DAY_MS]
    return [each.event_id for each in dated[: len(dated) - len(passed) + UNPLAYED_IN_A_ROW_MAX]]


def wake_ms(series: Series, events: Summaries, now: int) -> int | None:
    """The next time at which `tick` might give something."""
    times = [date.starts_ms for date in coming(series, now)[:1] if series.status == "running"]
    times += [each.starts_ms + DAY_MS for each in events.values() if each.is_open]
    return min((time for time in times if time > now), default=None)


def _without_events(series: Series, events: Summaries, now: int) -> list[Date]:
    taken, since = series.by_date(), max(series.from_ms, now - LATE_MS_MAX)
    dates = [date for date in dates_of(series.plan.calendar) if date.name not in series.skipped]
    late = [date for date in dates if since < date.starts_ms <= now][-1:]
    # One that was played early is no longer open for entries, so the next takes its turn.
    begun = {
        name
        for name, each in taken.items()
        if (event := events.get(each.event_id)) and event.status in ("running", "finished")
    }
    ahead = [date for date in dates if date.starts_ms > now and date.name not in begun][: series.plan.ahead]
    return [date for date in (*late, *ahead) if date.name not in taken]


def _is_stalled(event: Summary) -> bool:
    return event.is_open and event.is_stalled


def _is_unplayed(event: Summary) -> bool:
    """An arena starts and ends whether anyone comes or not."""
    return _is_stalled(event) or (event.status in ("finished", "cancelled") and not event.places)


def _is_deserted(series: Series, events: Summaries, now: int) -> bool:
    held = [each for each in series.events.values() if each.cancelled in ("", TOO_FEW)]
    # The latest may still be waiting for its players.
    passed = sorted(
        (each for each in held if series.from_ms < each.starts_ms <= now), key=lambda e: e.starts_ms
    )
    last = passed[-UNPLAYED_IN_A_ROW_MAX - 1 : -1]
    return len(last) == UNPLAYED_IN_A_ROW_MAX and all(
        each.cancelled or (each.event_id in events and _is_unplayed(events[each.event_id])) for each in last
    )


def _upcoming(series: Series, events: Summaries, now: int) -> Iterator[Member]:
    """The events that it has made ahead, and that nobody has started or ended. Earliest first."""
    for member in sorted(series.by_date().values(), key=lambda each: each.starts_ms):
        event = events.get(member.event_id)
        if member.starts_ms > now if event is None else event.is_open and not 0 < event.starts_ms <= now:
            yield member


# What directors do.


def replan(series: Series, plan: rec.Plan, events: Summaries, now: int) -> list[rec.Change]:
    """An upcoming event keeps its day if the new rule has it, or else moves to the first free date."""
    changes: list[rec.Change] = [rec.PlanChanged(plan)]
    if plan.calendar == series.plan.calendar:
        return changes if plan != series.plan else []
    dates, taken = (
        {date.name: date for date in dates_of(plan.calendar)},
        series.by_date().keys() | series.skipped,
    )
    free = (date for date in dates.values() if date.starts_ms > now and date.name not in taken)
    for member in _upcoming(series, events, now):
        date = dates.get(member.date) or next(free, None)
        if date is None:
            changes.append(rec.EventCancelled(member.event_id, "The series no longer has this date."))
        elif date != (member.date, member.starts_ms) and date.starts_ms > now:
            changes.append(rec.EventMoved(member.event_id, *date))
    return changes


def stop(
    series: Series, events: Summaries, now: int, status: str, note: str = "", *, keep_events: bool = False
) -> list[rec.Change]:
    upcoming = () if keep_events else _upcoming(series, events, now)
    cancelled = [rec.EventCancelled(each.event_id, f"The series was {status}.") for each in upcoming]
    return [*cancelled, *([] if status == series.status else [rec.StatusSet(status, note)])]


def resume(series: Series) -> list[rec.Change]:
    require(has_room(series), FULL, "too_many")
    return [] if series.status == "running" else [rec.StatusSet("running")]


def skip(series: Series, name: str, events: Summaries, now: int) -> list[rec.Change]:
    member = _holder(series, name, now)
    event = member and events.get(member.event_id)
    begun = event and event.status in ("running", "finished")
    require(not begun, "That date's event has started. End it at its desk instead.", "conflict")
    cancelled = [rec.EventCancelled(member.event_id, "This date was skipped.")] if member else []
    return [*cancelled, *([] if name in series.skipped else [rec.DateSkipped(name)])]


def restore(series: Series, name: str, events: Summaries, now: int) -> list[rec.Change]:
    member = _holder(series, name, now)
    if member and (event := events.get(member.event_id)) and event.status == "cancelled":
        return [rec.EventCancelled(member.event_id, "It was cancelled at its desk.")]
    return [rec.DateRestored(name)] if name in series.skipped else []


def _holder(series: Series, name: str, now: int) -> Member | None:
    names = [date.name for date in coming(series, now)]
    if name not in names:
        after = next((each for each in names if each > name), names[-1] if names else "")
        hint = f" The nearest is {after}." if after else ""
        raise Refusal("not_found", f"{name[:40]!r} isn't one of this series' coming dates.{hint}")
    return series.by_date().get(name)


def add(series: Series, event_id: str) -> list[rec.Change]:
    if event_id in series.events:
        return []
    require(len(series.events) < EVENTS_MAX, FULL, "too_many")
    return [rec.EventAdded(event_id)]


def plan_final(series: Series, final: rec.Final, events: Summaries) -> list[rec.Change]:
    for member in (each for each in series.events.values() if each.final):
        event = events.get(member.event_id)
        require(
            event and event.status in ("finished", "cancelled"),
            "This series has a final already. Change it at its desk, or end it there first.",
            "conflict",
        )
    require(has_room(series), FULL, "too_many")
    return [rec.FinalPlanned(series.event_id(), final)]
