"""A calendar rule in words."""

import re
from datetime import datetime

from farside.league.series.dates import Calendar, dates_of
from farside.text import counted, listed

_DAYS = {day[:2].upper(): f"{day}day" for day in ("Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun")}
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_WEEKS = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last"}
_UNITS = {"HOURLY": "hour", "DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}


def day_and_month(day: datetime) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}"


def day_in_words(day: datetime) -> str:
    return f"{day_and_month(day)} {day.year}"


def in_words(calendar: Calendar) -> str:
    """A rule that has no plain wording is quoted."""
    if not (dates := dates_of(calendar)):
        return "No fixed dates"
    parts, first = calendar.parts, datetime.fromisoformat(calendar.first)
    count, until = parts.pop("COUNT", ""), parts.pop("UNTIL", "")
    zone = f"{calendar.zone.replace('_', ' ')} time"
    if not (often := _how_often(parts, first)):
        return f"By the rule {calendar.rule}, from {day_in_words(first)} at {first:%H:%M}, {zone}"
    text = f"{often} {'from' if calendar.has_several_a_day else 'at'} {first:%H:%M}, {zone}"
    if until:
        return f"{text}, until {day_in_words(calendar.local(dates[-1].starts_ms))}"
    return f"{text}, for {counted(int(count), 'date')}" if count else text


def _how_often(parts: dict[str, str], first: datetime) -> str:
    unit, interval = _UNITS[parts.pop("FREQ")], int(parts.pop("INTERVAL", "1"))
    every = unit if interval == 1 else f"{interval} {unit}s"
    days = parts.pop("BYDAY", "")
    if parts:
        return ""
    if unit == "week":
        chosen = days.split(",") if days else [list(_DAYS)[first.weekday()]]
        names = listed([name for day, name in _DAYS.items() if any(each.endswith(day) for each in chosen)])
        return f"Every {names}" if interval == 1 else f"Every {every} on {names}"
    if unit == "month" and (nth := re.fullmatch(r"\+?(-1|[1-5])(\w\w)", days)):
        return f"The {_WEEKS[nth[1]]} {_DAYS[nth[2]]} of every {every}"
    on = {"month": f" on day {first.day}", "year": f" on {first.day} {_MONTHS[first.month - 1]}"}
    return "" if days else f"Every {every}{on.get(unit, '')}"
