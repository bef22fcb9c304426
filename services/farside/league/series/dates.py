"""The dates of a calendar rule. It runs in local time, so a date keeps its hour when the clocks change."""

import re
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice, pairwise, takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo

from msgspec import Struct

from farside.league.tournaments.machine.checks import require, zone_named
from farside.runtime.refusals import Refusal

DATES_MAX = 1_000
YEARS_MAX = 20
FIRST_YEARS = range(2000, 2080)
GAP_S_MIN = 3_600
RULE_CHARACTERS_MAX = 200

_TOO_OFTEN = "That rule fires too often. A series' dates must be at least an hour apart."
_FIRST = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?", re.ASCII)
_FREQUENCIES = ("HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY")
_DAY = "(MO|TU|WE|TH|FR|SA|SU)"
_PARTS = {
    "FREQ": "|".join(_FREQUENCIES),
    "INTERVAL": "[1-9][0-9]{0,2}",
    "COUNT": "[1-9][0-9]{0,5}",
    "UNTIL": "[0-9]{8}(T[0-9]{6}Z?)?",
    "WKST": _DAY,
    "BYSECOND": "[0-5]?[0-9]",
    "BYMINUTE": "[0-5]?[0-9]",
}
_LISTS = {
    "BYHOUR": "[01]?[0-9]|2[0-3]",
    "BYDAY": f"([+-]?[1-9][0-9]?)?{_DAY}",
    "BYMONTH": "0?[1-9]|1[0-2]",
    "BYMONTHDAY": "[+-]?(0?[1-9]|[12][0-9]|3[01])",
    "BYYEARDAY": "[+-]?[1-9][0-9]{0,2}",
    "BYWEEKNO": "[+-]?[1-9][0-9]?",
    "BYSETPOS": "[+-]?[1-9][0-9]{0,2}",
}


class Calendar(Struct, frozen=True, omit_defaults=True):
    """This is a stored format. With no rule, it has no dates."""

    first: str = ""
    zone: str = ""
    rule: str = ""

    @property
    def parts(self) -> dict[str, str]:
        return {name: value for name, _, value in (part.partition("=") for part in self.rule.split(";"))}

    @property
    def has_several_a_day(self) -> bool:
        return self.parts.get("FREQ") == "HOURLY" or "," in self.parts.get("BYHOUR", "")

    def local(self, ms: int) -> datetime:
        return datetime.fromtimestamp(ms / 1000, ZoneInfo(self.zone or "UTC"))


class Date(NamedTuple):
    name: str
    """Its local day, where that is enough, so that it is the same date after its hour has been changed."""
    starts_ms: int


def settled(first: str, zone: str, rule: str, now: int) -> Calendar:
    """Refuses, with the reason, a calendar that a series can't run by."""
    first, rule, zone = (
        first.strip(),
        rule.strip().upper().removeprefix("RRULE:").strip(";"),
        zone_named(zone),
    )
    if not (first or rule):
        return Calendar(zone=zone)
    require(zone, "A series needs a time zone. Give an IANA name, such as Europe/Paris or UTC.")
    calendar = Calendar(_first(first), zone, rule)
    _check_rule(calendar)
    dates = dates_of(calendar)
    require(
        dates, f"That rule never fires: it has no date in the {YEARS_MAX} years from {calendar.first[:10]}."
    )
    last = calendar.local(dates[-1].starts_ms)
    limit = f" A series has at most {DATES_MAX} dates, so give a later first one." * (len(dates) == DATES_MAX)
    require(
        dates[-1].starts_ms > now, f"That rule never fires again: its last date was {last:%Y-%m-%d}.{limit}"
    )
    return calendar


def _first(text: str) -> str:
    fault = f"first must be a local date and time, such as 2027-10-20T19:30, and not {text[:40]!r}."
    require(_FIRST.fullmatch(text), fault)
    try:
        first = datetime.fromisoformat(text)
    except ValueError:
        raise Refusal("bad_request", fault) from None
    require(first.year in FIRST_YEARS, f"The first date must be from {FIRST_YEARS[0]} to {FIRST_YEARS[-1]}.")
    return _in_minutes(first)


def _in_minutes(local: datetime) -> str:
    return local.isoformat(timespec="seconds" if local.second else "minutes")


def _in_days(local: datetime) -> str:
    return local.date().isoformat()


def _check_rule(calendar: Calendar) -> None:
    require(calendar.rule, "A series with a first date needs a rule, such as FREQ=WEEKLY.")
    require(
        len(calendar.rule) <= RULE_CHARACTERS_MAX, f"A rule has at most {RULE_CHARACTERS_MAX} characters."
    )
    parts = calendar.parts
    require("FREQ" in parts, "A rule must say how often it repeats, as FREQ=WEEKLY does.")
    require(parts["FREQ"] not in ("SECONDLY", "MINUTELY"), _TOO_OFTEN)
    require("," not in parts.get("BYSECOND", "") + parts.get("BYMINUTE", ""), _TOO_OFTEN)
    require(len(parts) == calendar.rule.count(";") + 1, "The rule gives one of its parts twice.")
    for name, value in parts.items():
        require(name in _PARTS | _LISTS, f"A rule has no part {name[:40]!r}.")
        pattern = _PARTS.get(name) or f"({_LISTS[name]})(,({_LISTS[name]}))*"
        require(re.fullmatch(pattern, value), f"The rule's {name} can't be {value[:40]!r}.")
    require(not {"COUNT", "UNTIL"} <= parts.keys(), "A rule ends by COUNT or by UNTIL, and not by both.")
    # It is tried for every period, which with short ones is costly if it never matches.
    long_periods = parts["FREQ"] in ("MONTHLY", "YEARLY")
    require(long_periods or "BYSETPOS" not in parts, "BYSETPOS is only for a monthly or yearly rule.")


@lru_cache(maxsize=128)
def dates_of(calendar: Calendar) -> tuple[Date, ...]:
    """All of them, earliest first."""
    if not calendar.rule:
        return ()
    zone, name = ZoneInfo(calendar.zone), _in_minutes if calendar.has_several_a_day else _in_days
    try:
        until, times = _until(calendar), _local_times(calendar)
    except (ValueError, IndexError, OverflowError):
        raise Refusal("bad_request", "That rule never fires: it names a date that no calendar has.") from None
    require(all((b - a).total_seconds() >= GAP_S_MIN for a, b in pairwise(times)), _TOO_OFTEN)
    # An hour that the clocks skip falls on the next, which an hourly rule has too.
    by_start = {round(each.replace(tzinfo=zone).timestamp() * 1000): each for each in times}
    return tuple(Date(name(each), ms) for ms, each in sorted(by_start.items()) if ms <= until)


def _until(calendar: Calendar) -> float:
    if not (text := calendar.parts.get("UNTIL")):
        return float("inf")
    last = datetime.fromisoformat(text if "T" in text else f"{text}T235959")
    return last.replace(tzinfo=UTC if last.tzinfo else ZoneInfo(calendar.zone)).timestamp() * 1000


def _local_times(calendar: Calendar) -> list[datetime]:
    """dateutil looks for a rule's next date until the year 9999, which can take minutes if there is none.

    So the rule is run in the last years before that which have the same weekdays and leap years.
    """
    from dateutil.rrule import rrulestr

    first = datetime.fromisoformat(calendar.first)
    shift = _shift(first.year)
    rule = ";".join(f"{name}={value}" for name, value in calendar.parts.items() if name != "UNTIL")
    found = rrulestr(rule, dtstart=first.replace(year=first.year + shift))
    within = takewhile(lambda each: each.year < first.year + shift + YEARS_MAX, found)
    return [each.replace(year=each.year - shift) for each in islice(within, DATES_MAX)]


def _shift(year: int) -> int:
    """Between two turns of a century, years whose leap years and first of March agree go on agreeing."""
    weekday = datetime(year, 3, 1).weekday()
    late = range(9_998 - YEARS_MAX, 9_900, -1)
    return next(y for y in late if y % 4 == year % 4 and datetime(y, 3, 1).weekday() == weekday) - year
