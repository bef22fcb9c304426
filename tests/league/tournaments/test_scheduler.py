"""What a tournament does by itself: registration, no-shows, caps, delays and shared deals."""

import pytest

from farside.league.tournaments.machine import desk, entry, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.service.effects import create_request
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament


def statuses(tournament):
    return [entrant.status for entrant in tournament.state.entrants]


def test_entry_by_code_ignores_case_and_a_closed_event_takes_nobody():
    tournament = Tournament(start=False, code="Orbit")
    with pytest.raises(Refusal, match="entry code"):
        tournament.enter("a", "Comet")
    tournament.enter("a", " orbit ")
    assert statuses(tournament) == ["entered"]
    with pytest.raises(Refusal, match="Only a director"):
        Tournament(start=False, registration="closed").enter("a")


def test_the_waiting_list_fills_a_freed_place_in_order():
    tournament = Tournament(4, start=False, cap=2)
    tournament.act(1, entry.leave)
    tournament.enter("p1")
    tournament.act(2, entry.leave)

    assert statuses(tournament) == ["waiting", "withdrawn", "entered", "entered"]


def test_the_scheduled_start_leaves_out_who_has_not_checked_in_and_takes_who_waits():
    tournament = Tournament(4, start=False, cap=2, check_in=True, check_in_s=600, starts_ms=2_000_000)
    with pytest.raises(Refusal, match="isn't open yet"):
        tournament.act(1, entry.check_in)
    tournament.wait(400)
    assert tournament.step(1).action == "check_in"
    tournament.act(1, entry.check_in)
    tournament.act(4, entry.check_in)

    tournament.wait(600)

    assert statuses(tournament) == ["entered", "absent", "waiting", "entered"]
    assert sorted(tournament.tables()[0]) == [1, 4]


def test_a_scheduled_start_with_too_few_waits_for_one_more():
    tournament = Tournament(1, start=False, starts_ms=1_001_000)
    tournament.wait(5)
    assert (tournament.state.status, tournament.state.stalled) == (
        "registration",
        "It starts once 2 players are here.",
    )

    tournament.enter("p2")

    assert tournament.step(1).action == "play"


def test_a_no_show_forfeits_and_the_rest_of_the_table_plays():
    tournament = Tournament(4, table_size=4, no_show_s=60, stages=[{"format": "rotation", "rounds": 3}])
    for _ in range(2):
        for number in (1, 2, 3):
            tournament.act(number, entry.take_seat)
        assert not tournament.live()
        tournament.wait(60)
        assert sorted(tournament.live()[0].entrants) == [1, 2, 3]
        tournament.play_round()

    assert tournament.places() == [(1, 1, 6), (2, 2, 4), (3, 3, 2), (4, 4, 0)]
    assert "P4 was withdrawn for not showing up." in tournament.log()
    assert sorted(tournament.tables()[0]) == [1, 2, 3]


def test_the_only_one_to_come_wins_by_forfeit_with_no_match():
    tournament = Tournament(2, no_show_s=60)
    tournament.act(2, entry.take_seat)
    tournament.wait(60)

    assert tournament.places() == [(2, 1, 1), (1, 2, 0)]
    assert not tournament.ordered("create")


def test_a_break_holds_the_next_round_as_a_draft():
    tournament = Tournament(4, break_s=120)
    tournament.play_round()
    tournament.wait(119)
    assert (len(tournament.state.rounds), tournament.state.draft.number) == (1, 2)
    tournament.wait(1)
    assert len(tournament.state.rounds) == 2


def test_the_cap_warns_and_then_calls_off_only_the_slow_table():
    tournament = Tournament(
        4, terms={"time_cap_s": 600, "warning_s": 60}, stages=[{"rounds": 1, "matches": 2}]
    )
    slow = tournament.live()[1]
    for _ in range(2):
        tournament.finish(tournament.live()[0])
    tournament.wait(539)
    assert not tournament.step(slow.entrants[0]).warned
    tournament.wait(1)
    assert tournament.step(slow.entrants[0]).warned

    tournament.wait(60)
    assert [order.match_id for order in tournament.ordered("call_off")] == [slow.match_id]
    tournament.finish(slow)

    assert tournament.state.status == "finished"
    assert tournament.state.rounds[0].tables[1].outcome.note == "Ranked as it stood at the time cap."


def test_nothing_shown_changes_until_the_delay_is_out():
    tournament = Tournament(4, terms={"delay_s": 300})
    tournament.store([ev.WebhookSet("https://example.org/", "secret")])
    before = tournament.everything_shown()

    for match in tournament.live():
        tournament.finish(match)
    tournament.wait(299)

    assert tournament.everything_shown() == before
    assert not tournament.ordered("announce")
    tournament.wait(1)
    assert [order.topic for order in tournament.ordered("announce")] == [
        "result",
        "result",
        "round_finished",
        "round_started",
    ]


def test_duplicate_tables_share_a_deal_and_stay_dark_until_all_have_finished():
    tournament = Tournament(4, duplicate=True, release="director")
    tournament.direct(desk.release, 0)
    first, second = tournament.live()
    before = tournament.everything_shown()
    tournament.finish(first)
    assert (tournament.everything_shown(), tournament.ordered("open")) == (before, [])

    tournament.finish(second)
    assert [order.match_id for order in tournament.ordered("open")] == [first.match_id, second.match_id]
    tournament.direct(desk.replay, 0, 1)
    tournament.play_round()
    tournament.direct(desk.release, 0)

    asked = [create_request(tournament.state, match_id) for match_id in tournament.state.matches]
    assert [request.closed for request in asked] == [True, True, False, True, True]
    assert asked[0].seed == asked[1].seed != asked[3].seed == asked[4].seed
    assert asked[2].seed == b""


def test_a_match_that_cannot_start_waits_for_the_director_or_the_cap():
    tournament = Tournament(2, terms={"time_cap_s": 60})
    tournament.store([ev.MatchRefused(tournament.live()[0].match_id, "No such option.")])
    tournament.wait(59)
    assert "waiting for a director" in tournament.step(1).advice

    tournament.wait(1)

    assert tournament.state.rounds[0].tables[0].outcome.void


def sit_out(tournament, seconds):
    outage = ev.Interrupted(tournament.now, tournament.now + seconds * 1000)
    tournament.now = outage.ended_ms
    for _ in range(2):
        tournament.store(scheduler.make_up_for(tournament.state, outage))
    tournament.settle()


def test_an_outage_costs_nobody_their_seat_or_time_before_the_cap():
    tournament = Tournament(2, no_show_s=60, terms={"time_cap_s": 600})
    tournament.wait(50)
    sit_out(tournament, 3_600)
    assert (tournament.step(1).action, tournament.step(1).deadline_ms) == (
        "take_seat",
        tournament.now + 10_000,
    )
    assert tournament.state.rounds[0].ends_ms == tournament.now + 550_000
    assert tournament.log()[-1] == "The server was away for 1 hour, so deadlines were put back."

    tournament.direct(desk.pause, 0, pausing=True)
    sit_out(tournament, 100)
    tournament.direct(desk.pause, 0, pausing=False)
    assert not scheduler.make_up_for(
        tournament.state, ev.Interrupted(tournament.now - 100_000, tournament.now)
    )
    assert tournament.state.rounds[0].ends_ms == tournament.now + 550_000


def test_a_start_that_fell_in_an_outage_leaves_time_to_check_in():
    tournament = Tournament(3, start=False, check_in=True, starts_ms=1_060_000)
    for number in (1, 2):
        tournament.act(number, entry.check_in)
    sit_out(tournament, 600)
    tournament.wait(119)
    tournament.act(3, entry.check_in)
    tournament.wait(1)
    assert (tournament.state.status, statuses(tournament)) == ("running", ["entered"] * 3)
