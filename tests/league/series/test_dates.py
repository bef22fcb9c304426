"""Calendar rules: their dates, their wording, and those that are refused."""

from datetime import UTC, datetime
from itertools import islice

import pytest
from dateutil.rrule import rrulestr

from farside.league.series import dates
from farside.league.series.rule_words import in_words
from farside.runtime.refusals import Refusal

NOW = round(datetime(2027, 1, 1, tzinfo=UTC).timestamp() * 1000)


def calendar(rule, first="2027-10-20T19:30", zone="Europe/Paris"):
    return dates.settled(first, zone, rule, NOW)


def in_utc(*asked, count=3):
    found = dates.dates_of(calendar(*asked))[:count]
    return [f"{datetime.fromtimestamp(each.starts_ms / 1000, UTC):%m-%d %H:%M}" for each in found]


def test_a_date_keeps_its_local_hour_when_the_clocks_change():
    assert in_utc("FREQ=WEEKLY") == ["10-20 17:30", "10-27 17:30", "11-03 18:30"]
    assert in_utc("FREQ=WEEKLY", "2027-09-29T19:30", "australia/sydney")[:2] == ["09-29 09:30", "10-06 08:30"]


def test_an_hour_that_is_skipped_or_repeated_gives_one_date():
    assert in_utc("FREQ=DAILY", "2027-03-27T02:30") == ["03-27 01:30", "03-28 01:30", "03-29 00:30"]
    assert in_utc("FREQ=DAILY", "2027-10-30T02:30") == ["10-30 00:30", "10-31 00:30", "11-01 01:30"]
    assert in_utc("FREQ=HOURLY", "2027-03-28T01:30") == ["03-28 00:30", "03-28 01:30", "03-28 02:30"]


@pytest.mark.parametrize(
    ("end", "count"),
    [("COUNT=3", 3), ("UNTIL=20271103", 3), ("UNTIL=20271103T183000Z", 3), ("UNTIL=20271103T183000", 2)],
)
def test_a_rule_ends(end, count):
    assert len(in_utc(f"rrule:freq=weekly;{end}", count=9)) == count


@pytest.mark.parametrize("rule", ["FREQ=MONTHLY;BYDAY=-1FR", "FREQ=YEARLY;BYWEEKNO=1,53;BYDAY=TH"])
def test_the_dates_are_dateutils_own_from_any_year(rule):
    for year in (*range(2027, 2032), 2056, 2079):
        found = dates.dates_of(calendar(f"{rule};COUNT=20", f"{year}-01-01T12:00"))
        wanted = islice(rrulestr(rule, dtstart=datetime(year, 1, 1, 12)), 20)
        assert [each.name for each in found] == [f"{each:%Y-%m-%d}" for each in wanted]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        (("FREQ=WEEKLY", "2027-10-20T19:30", "Mars/Olympus"), "no time zone 'Mars/Olympus'"),
        (("FREQ=WEEKLY", "2027-10-20T19:30", ""), "needs a time zone"),
        (("FREQ=WEEKLY", "2027-10-20T19:30+02:00"), "local date and time"),
        (("FREQ=WEEKLY", "2027-02-30T19:30"), "local date and time"),
        (("FREQ=WEEKLY", "9999-01-01T19:30"), "from 2000 to 2079"),
        (("",), "needs a rule"),
        (("every wednesday",), "how often"),
        (("FREQ=SECONDLY",), "too often"),
        (("FREQ=DAILY;BYMINUTE=0,1",), "too often"),
        (("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30",), "never fires"),
        (("FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30",), "never fires"),
        (("FREQ=HOURLY;INTERVAL=2;BYHOUR=2",), "never fires"),
        (("FREQ=MONTHLY;BYDAY=53MO",), "never fires"),
        (("FREQ=WEEKLY;UNTIL=20270101",), "never fires"),
        (("FREQ=WEEKLY;UNTIL=20271341",), "no calendar has"),
        (("FREQ=WEEKLY;COUNT=2", "2020-01-01T19:30"), "last date was 2020-01-08"),
        (("FREQ=HOURLY;BYSETPOS=2",), "only for a monthly or yearly"),
        (("FREQ=DAILY;INTERVAL=0",), "INTERVAL can't be '0'"),
        (("FREQ=DAILY;FREQ=WEEKLY",), "twice"),
        (("FREQ=DAILY\nEXRULE:FREQ=DAILY",), "FREQ can't be"),
        (("FREQ=DAILY;BYEASTER=0",), "no part 'BYEASTER'"),
        (("FREQ=DAILY;BYDAY=" + "MO," * 70,), "at most 200 characters"),
    ],
)
def test_a_calendar_that_cant_run_is_refused_with_its_cause(asked, cause):
    with pytest.raises(Refusal, match=cause):
        calendar(*asked)


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("FREQ=WEEKLY", "Every Wednesday at 19:30, Europe/Paris time"),
        (
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=FR,MO",
            "Every 2 weeks on Monday and Friday at 19:30, Europe/Paris time",
        ),
        ("FREQ=MONTHLY;BYDAY=-1WE", "The last Wednesday of every month at 19:30, Europe/Paris time"),
        ("FREQ=DAILY;COUNT=5", "Every day at 19:30, Europe/Paris time, for 5 dates"),
        (
            "FREQ=MONTHLY;UNTIL=20280101",
            "Every month on day 20 at 19:30, Europe/Paris time, until 20 Dec 2027",
        ),
        (
            "FREQ=YEARLY;BYMONTH=3",
            "By the rule FREQ=YEARLY;BYMONTH=3, from 20 Oct 2027 at 19:30, Europe/Paris time",
        ),
    ],
)
def test_a_rule_in_words(rule, words):
    assert in_words(calendar(rule)) == words
