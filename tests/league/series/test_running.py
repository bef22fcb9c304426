"""A series and its events as pure machines, driven as the service drives them, with the time made up."""

from datetime import datetime
from zoneinfo import ZoneInfo

import icalendar
import msgspec
import pytest
from msgspec.structs import replace

from farside.league.series import dates, orders, schedule, views
from farside.league.series import records as rec
from farside.league.series.feed import feed_of
from farside.league.series.posts import news_post
from farside.league.series.results import Summary, summary_of
from farside.league.series.state import evolve
from farside.league.tournaments.machine import boxed, desk
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import GAME, Tournament, settings_of

PARIS = ZoneInfo("Europe/Paris")


def at(text):
    return round(datetime.fromisoformat(f"2027-{text}").replace(tzinfo=PARIS).timestamp() * 1000)


class Club:
    def __init__(self, rule="FREQ=WEEKLY;COUNT=30", name="Club night", **settings):
        self.now, self.series, self.events = at("10-18T12:00"), None, {}
        calendar = dates.settled("2027-10-20T19:30", "Europe/Paris", rule, self.now)
        plan = rec.Plan(
            name, replace(settings_of(**settings), name=""), GAME, calendar, 2, 7_200, (1.0,), 0, ("dir",)
        )
        self.store([rec.Created("s" + "0" * 16, plan)])
        self.settle()

    def store(self, changes):
        for change in changes:
            stored = msgspec.json.encode(rec.Record(self.now, change))
            self.series = evolve(self.series, msgspec.json.decode(stored, type=rec.Record))

    def summaries(self):
        return {each: summary_of(self.events[each].state) for each in self.series.events}

    def settle(self):
        series = self.series
        while True:
            for event_id in series.behind:
                if event_id not in self.events:
                    event = self.events[event_id] = Tournament(start=False)
                    event.state, event.now = None, self.now
                    event.store(orders.creation(series, series.events[event_id], "secret"))
                self.events[event_id].store(orders.update(series, self.events[event_id].state))
                assert not orders.update(series, self.events[event_id].state)
            self.store([rec.EventsUpdated(tuple(series.behind), series.version)] if series.behind else [])
            for event in self.events.values():
                event.now = self.now
                event.settle()
            if not (changes := schedule.tick(series, self.summaries(), self.now)):
                return
            self.store(changes)

    def wait_until(self, text):
        """It ticks only at the times that it asks to be woken."""
        while (wake_ms := schedule.wake_ms(self.series, self.summaries(), self.now)) and wake_ms <= at(text):
            self.now = wake_ms
            self.settle()
        self.now = at(text)
        assert not schedule.tick(self.series, self.summaries(), self.now), "It overslept."

    def return_at(self, text):
        self.now = at(text)
        self.settle()

    def direct(self, decide, *first, then=(), **options):
        self.store(decide(self.series, *first, self.summaries(), self.now, *then, **options))
        self.settle()

    def change(self, **changes):
        calendar = {name: changes.pop(name) for name in ("first", "rule") if name in changes}
        plan = self.series.plan
        self.direct(schedule.replan, replace(plan, calendar=replace(plan.calendar, **calendar), **changes))

    def made(self, status=None):
        """When each event starts, in the order in which they were made."""
        starts = [
            each.state.settings.starts_ms
            for each in self.events.values()
            if status in (None, each.state.status)
        ]
        return [f"{datetime.fromtimestamp(ms / 1000, PARIS):%m-%dT%H:%M}" for ms in starts]

    def event(self, index):
        return list(self.events.values())[index]

    def feed(self):
        text = feed_of(self.series, self.summaries(), self.now, "https://club.example")
        entries = icalendar.Calendar.from_ical(text).walk("VEVENT")
        assert len({each["uid"] for each in entries}) == len(entries)
        return entries


def test_each_date_gets_one_event_ahead_of_its_time():
    club = Club()
    assert club.made() == ["10-20T19:30", "10-27T19:30"]
    assert club.event(0).state.settings.name == "Club night, 20 Oct 2027"
    club.wait_until("10-27T19:29")
    assert club.made() == ["10-20T19:30", "10-27T19:30", "11-03T19:30"]
    assert club.event(0).log()[-1] == "The event is cancelled. Too few players came."


@pytest.mark.parametrize(
    ("back", "made"),
    [
        ("11-10T20:00", ["11-10T19:30", "11-17T19:30", "11-24T19:30"]),
        ("11-11T09:00", ["11-17T19:30", "11-24T19:30"]),
    ],
)
def test_after_a_long_outage_only_a_date_that_can_still_be_played_is_made_up_for(back, made):
    club = Club()
    club.return_at(back)
    assert club.made()[2:] == made


def test_a_change_moves_upcoming_events_with_their_entrants_and_their_names_in_a_calendar():
    club = Club()
    club.event(0).enter("ann")
    before = club.feed()
    club.change(first="2027-10-20T20:00")
    assert club.made() == ["10-20T20:00", "10-27T20:00"]
    assert [each["uid"] for each in club.feed()] == [each["uid"] for each in before]

    club.change(first="2027-10-21T20:00")
    assert club.made() == ["10-21T20:00", "10-28T20:00"]
    moved = club.feed()[0]
    assert (moved["uid"], moved["summary"]) == (before[0]["uid"], "Club night, 21 Oct 2027")
    assert (moved.start.timestamp() * 1000, moved["sequence"] > before[0]["sequence"]) == (
        at("10-21T20:00"),
        True,
    )
    assert list(club.event(0).state.by_player) == ["ann"]

    club.change(rule="FREQ=WEEKLY;BYDAY=WE,TH", first="2027-10-20T20:00")
    assert club.made()[2:] == ["10-20T20:00"]
    assert club.feed()[1]["uid"] == before[0]["uid"]
    club.change(rule="FREQ=WEEKLY;BYDAY=WE,TH;COUNT=2")
    assert club.made("cancelled") == ["10-28T20:00"]


def test_a_later_hour_doesnt_repeat_an_evening_that_has_begun():
    club = Club()
    club.wait_until("10-20T19:45")
    club.change(first="2027-10-20T20:00")
    assert club.made() == ["10-20T19:30", "10-27T20:00", "11-03T20:00"]


def test_what_an_events_own_desk_changed_outlasts_a_change_to_the_series():
    club = Club()
    special = club.event(0)
    special.direct(desk.update, replace(special.state.settings, cap=6, starts_ms=at("10-22T18:00")), GAME)
    special.store(desk.set_directors(["dir", "deputy"]))
    club.change(settings=replace(club.series.plan.settings, description="Bring snacks"), directors=("heir",))
    shown = [
        (e.state.settings.cap, e.state.settings.description, e.state.directors) for e in club.events.values()
    ]
    assert shown == [(6, "Bring snacks", ("heir", "deputy")), (0, "Bring snacks", ("heir",))]
    assert views.coming_dates(club.series, club.summaries(), club.now)[0].starts_ms == at("10-22T18:00")


def test_an_event_keeps_its_own_variant_and_table_sizes_when_its_series_changes():
    club = Club()
    hosted, other = club.event(0), club.event(1)
    quick = replace(GAME, variant="quick")
    hosted.direct(desk.update, replace(hosted.state.settings, options={"rounds": 2}), quick)
    other.direct(desk.update, replace(other.state.settings, rated=True), GAME)
    club.change(settings=replace(club.series.plan.settings, cap=8))
    assert (hosted.state.settings.cap, hosted.state.game) == (8, quick)

    settings, catan = boxed.described(replace(club.series.plan.settings, game="", boxed_game="Catan"))
    club.change(settings=settings, game=catan)
    assert (other.state.game, other.state.settings.rated) == (catan, False)
    other.direct(desk.update, *boxed.described(replace(other.state.settings, max_table_size=5)))
    club.change(settings=replace(settings, cap=12))
    assert [(e.state.settings.cap, e.state.game.max_players) for e in (hosted, other)] == [(12, 2), (12, 5)]


def test_a_date_is_skipped_and_put_back_under_one_name():
    club = Club()
    uids = [each["uid"] for each in club.feed()]
    for date in ("2027-11-03", "2027-10-20"):
        club.direct(schedule.skip, date)
    assert (club.made("cancelled"), club.made("registration")) == (
        ["10-20T19:30"],
        ["10-27T19:30", "11-10T19:30"],
    )
    assert [each["status"] for each in club.feed()[:4]] == ["CANCELLED", "CONFIRMED"] * 2

    club.direct(schedule.restore, "2027-10-20")
    assert club.made("registration")[-1] == "10-20T19:30"
    assert (club.feed()[0]["status"], [each["uid"] for each in club.feed()]) == ("CONFIRMED", uids)
    with pytest.raises(Refusal, match="The nearest is 2027-10-27"):
        club.direct(schedule.skip, "2027-10-21")


def test_a_date_that_is_put_back_is_on_again_before_it_has_an_event():
    club = Club()
    club.direct(schedule.skip, "2027-10-27")
    club.change(ahead=1)
    club.direct(schedule.restore, "2027-10-27")
    assert ("10-27T19:30" in club.made("registration"), club.feed()[1]["status"]) == (False, "CONFIRMED")


def test_a_date_that_was_cancelled_at_its_desk_stays_so_until_it_is_put_back():
    club = Club()
    club.event(0).direct(desk.end)
    club.settle()
    assert (club.made("registration"), club.feed()[0]["status"]) == (["10-27T19:30"], "CANCELLED")
    club.direct(schedule.restore, "2027-10-20")
    assert club.made("registration") == ["10-27T19:30", "10-20T19:30"]


@pytest.mark.parametrize(("keep_events", "left"), [(False, 0), (True, 2)])
def test_a_pause_makes_nothing_and_isnt_made_up_for(keep_events, left):
    club = Club()
    club.direct(schedule.stop, then=["paused"], keep_events=keep_events)
    assert (
        [each["status"] for each in club.feed()].count("CONFIRMED") == len(club.made("registration")) == left
    )
    club.wait_until("11-10T20:00")
    club.store(schedule.resume(club.series))
    club.settle()
    assert club.made()[2:] == ["11-17T19:30", "11-24T19:30"]


def test_an_event_that_is_taken_out_goes_on_alone_and_can_come_back():
    club = Club()
    state = club.event(0).state
    club.store([rec.EventRemoved(state.event_id)])
    club.settle()
    assert (state.series_id, state.status, club.made()[1:]) == (
        "",
        "registration",
        ["10-27T19:30", "11-03T19:30"],
    )
    club.store(schedule.add(club.series, state.event_id))
    club.settle()
    assert (state.series_id, len(club.made()), club.series.skipped) == (club.series.series_id, 3, set())


@pytest.mark.parametrize("stage", [{"format": "swiss"}, {"format": "arena", "duration_s": 600}])
def test_a_series_that_nobody_plays_pauses_itself(stage):
    club = Club("FREQ=DAILY;COUNT=40", stages=[stage])
    club.wait_until("11-25T12:00")
    assert (club.series.status, club.series.note) == ("paused", "Its last 12 events had too few players.")
    assert (len(club.made()), club.made("registration")) == (14, [])
    assert schedule.wake_ms(club.series, club.summaries(), club.now) is None


def test_names_stay_text_in_the_feed():
    name = r"Ünï;code, <b>\ END:VEVENT " + "長" * 40
    club = Club(name=name)
    club.change(settings=replace(club.series.plan.settings, description="One\nEND:VEVENT\nBEGIN:VEVENT"))
    entries = club.feed()
    assert (len(entries), entries[0]["summary"]) == (26, f"{name}, 20 Oct 2027")
    assert entries[0]["description"].startswith(
        "Probe\n\nOne\nEND:VEVENT\nBEGIN:VEVENT\n\nhttps://club.example/events/e"
    )
    text = feed_of(club.series, club.summaries(), club.now, "")
    assert max(map(len, text.split(b"\r\n"))) <= 75
    assert rb"X-WR-CALNAME:" + r"Ünï\;code\, <b>\\ END".encode() in text


def test_a_date_that_is_played_early_opens_the_next_and_keeps_its_own_column():
    club = Club(in_person=True)
    for name in ("ann", "bo"):
        club.event(1).enter(name)
    club.event(1).direct(desk.start)
    club.settle()
    assert club.made("registration") == ["10-20T19:30", "11-03T19:30"]
    events = [summary_of(club.event(1).state), Summary("1", name="Cup"), Summary("2", name="Cup")]
    assert views.labels_of(club.series, events) == ["27 Oct", "Cup (1)", "Cup (2)"]


def test_its_events_follow_its_name_even_when_they_are_over():
    club = Club()
    club.event(0).direct(desk.end)
    club.wait_until("10-25T12:00")
    log = club.event(0).log()
    club.change(name="Winter league")
    assert {each.state.series.name for each in club.events.values()} == {"Winter league"}
    assert club.event(0).log() == log


def test_the_feed_has_the_venue_also_for_dates_with_no_event_yet():
    assert {str(each["location"]) for each in Club(venue="Red Lion, Ely").feed()} == {"Red Lion, Ely"}
    assert "location" not in Club().feed()[0]


def test_its_channel_is_told_of_each_change_to_its_dates():
    club = Club()

    def told():
        found = [news_post(club.series, what, club.summaries(), club.now) for what in club.series.news]
        club.store([rec.Posted(club.series.version)])
        return [(post.title.removeprefix("Club night: "), post.lines, post.moment[1]) for post in found]

    club.direct(schedule.skip, "2027-11-10")
    club.change(webhook=("https://hooks.example/1", "secret", "discord"))
    assert told() == []
    club.direct(schedule.skip, "2027-10-20")
    assert told() == [("20 Oct 2027 is skipped", [], at("10-27T19:30"))]
    club.change(first="2027-10-20T20:00")
    rule = "Every Wednesday at 20:00, Europe/Paris time, for 30 dates."
    assert told() == [("the dates have changed", [rule], at("10-27T20:00"))]
    club.direct(schedule.restore, "2027-10-20")
    assert told() == [("20 Oct 2027 is on again", [], at("10-20T20:00"))]
    club.direct(schedule.stop, then=["paused"])
    assert told() == [("it is paused", [], 0)]
