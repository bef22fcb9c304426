"""What a tournament does by itself: registration, no-shows, caps, delays and shared deals."""

import pytest

from farside.league.tournaments.machine import desk, entry, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.service.orders import create_request
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament


def statuses(hall):
    return [entrant.status for entrant in hall.state.entrants]


def test_entry_by_code_ignores_case_and_a_closed_event_takes_nobody():
    hall = Tournament(start=False, code="Orbit")
    with pytest.raises(Refusal, match="entry code"):
        hall.enter("a", "Comet")
    hall.enter("a", " orbit ")
    assert statuses(hall) == ["entered"]
    with pytest.raises(Refusal, match="Only a director"):
        Tournament(start=False, registration="closed").enter("a")


def test_the_waiting_list_fills_a_freed_place_in_order():
    hall = Tournament(4, start=False, cap=2)
    hall.act(1, entry.leave)
    hall.enter("p1")
    hall.act(2, entry.leave)

    assert statuses(hall) == ["waiting", "withdrawn", "entered", "entered"]


def test_the_scheduled_start_leaves_out_who_has_not_checked_in_and_takes_who_waits():
    hall = Tournament(4, start=False, cap=2, check_in=True, check_in_s=600, starts_ms=2_000_000)
    with pytest.raises(Refusal, match="isn't open yet"):
        hall.act(1, entry.check_in)
    hall.wait(400)
    assert hall.step(1).action == "check_in"
    hall.act(1, entry.check_in)
    hall.act(4, entry.check_in)

    hall.wait(600)

    assert statuses(hall) == ["entered", "absent", "waiting", "entered"]
    assert sorted(hall.tables()[0]) == [1, 4]


def test_a_scheduled_start_with_too_few_waits_for_one_more():
    hall = Tournament(1, start=False, starts_ms=1_001_000)
    hall.wait(5)
    assert (hall.state.status, hall.state.stalled) == ("registration", "It starts once 2 players are here.")

    hall.enter("p2")

    assert hall.step(1).action == "play"


def test_a_no_show_forfeits_and_the_rest_of_the_table_plays():
    hall = Tournament(4, table_size=4, no_show_s=60, stages=[{"format": "rotation", "rounds": 3}])
    for _ in range(2):
        for number in (1, 2, 3):
            hall.act(number, entry.take_seat)
        assert not hall.live()
        hall.wait(60)
        assert sorted(hall.live()[0].entrants) == [1, 2, 3]
        hall.play_round()

    assert hall.places() == [(1, 1, 6), (2, 2, 4), (3, 3, 2), (4, 4, 0)]
    assert "P4 was withdrawn for not showing up." in hall.log()
    assert sorted(hall.tables()[0]) == [1, 2, 3]


def test_the_only_one_to_come_wins_by_forfeit_with_no_match():
    hall = Tournament(2, no_show_s=60)
    hall.act(2, entry.take_seat)
    hall.wait(60)

    assert hall.places() == [(2, 1, 1), (1, 2, 0)]
    assert not hall.ordered("create")


def test_a_break_holds_the_next_round_as_a_draft():
    hall = Tournament(4, break_s=120)
    hall.play_round()
    hall.wait(119)
    assert (len(hall.state.rounds), hall.state.draft.number) == (1, 2)
    hall.wait(1)
    assert len(hall.state.rounds) == 2


def test_the_cap_warns_and_then_calls_off_only_the_slow_table():
    hall = Tournament(4, terms={"time_cap_s": 600, "warning_s": 60}, stages=[{"rounds": 1, "matches": 2}])
    slow = hall.live()[1]
    for _ in range(2):
        hall.finish(hall.live()[0])
    hall.wait(539)
    assert not hall.step(slow.entrants[0]).warned
    hall.wait(1)
    assert hall.step(slow.entrants[0]).warned

    hall.wait(60)
    assert [order.match_id for order in hall.ordered("call_off")] == [slow.match_id]
    hall.finish(slow)

    assert hall.state.status == "finished"
    assert hall.state.rounds[0].tables[1].outcome.note == "Ranked as it stood at the time cap."


def test_nothing_shown_changes_until_the_delay_is_out():
    hall = Tournament(4, terms={"delay_s": 300})
    hall.store([ev.WebhookSet("https://example.org/", "secret")])
    before = hall.everything_shown()

    for leg in hall.live():
        hall.finish(leg)
    hall.wait(299)

    assert hall.everything_shown() == before
    assert not hall.ordered("announce")
    hall.wait(1)
    assert [order.topic for order in hall.ordered("announce")] == [
        "result",
        "result",
        "round_finished",
        "round_started",
    ]


def test_duplicate_tables_share_a_deal_and_stay_dark_until_all_have_finished():
    hall = Tournament(4, duplicate=True, release="director")
    hall.direct(desk.release, 0)
    first, second = hall.live()
    before = hall.everything_shown()
    hall.finish(first)
    assert (hall.everything_shown(), hall.ordered("open")) == (before, [])

    hall.finish(second)
    assert [order.match_id for order in hall.ordered("open")] == [first.match_id, second.match_id]
    hall.direct(desk.replay, 0, 1)
    hall.play_round()
    hall.direct(desk.release, 0)

    asked = [create_request(hall.state, match_id) for match_id in hall.state.legs]
    assert [request.closed for request in asked] == [True, True, False, True, True]
    assert asked[0].seed == asked[1].seed != asked[3].seed == asked[4].seed
    assert asked[2].seed == b""


def test_a_match_that_cannot_start_waits_for_the_director_or_the_cap():
    hall = Tournament(2, terms={"time_cap_s": 60})
    hall.store([ev.MatchRefused(hall.live()[0].match_id, "No such option.")])
    hall.wait(59)
    assert "waiting for a director" in hall.step(1).advice

    hall.wait(1)

    assert hall.state.rounds[0].tables[0].outcome.void


def sit_out(hall, seconds):
    outage = ev.Interrupted(hall.now, hall.now + seconds * 1000)
    hall.now = outage.ended_ms
    for _ in range(2):
        hall.store(scheduler.make_up_for(hall.state, outage))
    hall.settle()


def test_an_outage_costs_nobody_their_seat_or_time_before_the_cap():
    hall = Tournament(2, no_show_s=60, terms={"time_cap_s": 600})
    hall.wait(50)
    sit_out(hall, 3_600)
    assert (hall.step(1).action, hall.step(1).deadline_ms) == ("take_seat", hall.now + 10_000)
    assert hall.state.rounds[0].ends_ms == hall.now + 550_000
    assert hall.log()[-1] == "The server was away for 1 hour, so deadlines were put back."

    hall.direct(desk.pause, 0, pausing=True)
    sit_out(hall, 100)
    hall.direct(desk.pause, 0, pausing=False)
    assert not scheduler.make_up_for(hall.state, ev.Interrupted(hall.now - 100_000, hall.now))
    assert hall.state.rounds[0].ends_ms == hall.now + 550_000


def test_a_start_that_fell_in_an_outage_leaves_time_to_check_in():
    hall = Tournament(3, start=False, check_in=True, starts_ms=1_060_000)
    for number in (1, 2):
        hall.act(number, entry.check_in)
    sit_out(hall, 600)
    hall.wait(119)
    hall.act(3, entry.check_in)
    hall.wait(1)
    assert (hall.state.status, statuses(hall)) == ("running", ["entered"] * 3)
