"""The director's desk, on the pure machine."""

import pytest

from farside.league.tournaments.machine import desk, editing, entry, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.entry import Newcomer
from farside.league.tournaments.machine.settings import RoundTerms
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import GAME, Tournament, settings_of


def points(hall):
    return {entrant: points for entrant, _, points in hall.places()}


def test_a_ruling_outranks_a_later_result():
    hall = Tournament(2)
    (leg,) = hall.live()
    hall.direct(desk.set_result, 0, 1, [2, 1], [])

    assert scheduler.hear(hall.state, ev.MatchHeard(leg.match_id, (1, 2), (9, 0), 0)) == []
    assert hall.places()[0] == (leg.entrants[1], 1, 1)
    assert [order.kind for order in hall.orders] == ["create", "rule", "call_off"]


def test_a_ruling_outranks_a_result_that_waits_out_its_delay():
    hall = Tournament(2, terms={"delay_s": 60})
    (leg,) = hall.live()
    hall.finish(leg, [1, 2])
    hall.direct(desk.set_result, 0, 1, [2, 1], [])
    hall.wait(60)

    assert hall.places()[0][0] == leg.entrants[1]


def test_ratings_are_told_of_every_ruling_even_after_a_replay():
    hall = Tournament(2)
    hall.play_round()
    hall.direct(desk.replay, 0, 1)
    hall.play_round()
    hall.direct(desk.set_result, 0, 1, [2, 1], [])
    hall.direct(desk.set_result, 0, 1, [1, 1], [])
    hall.direct(desk.void_result, 0, 1)

    first, second = hall.state.legs
    told = [(order.match_id, order.ruling.ranks) for order in hall.ordered("rule")]
    assert told == [(first, ()), (second, (2, 1)), (second, (1, 1)), (second, ())]
    assert points(hall) == {1: 0, 2: 0}


def test_a_correction_pairs_the_draft_again_and_can_change_the_cut():
    hall = Tournament(4, release="director", stages=[{"rounds": 1}, {"format": "knockout", "cut": 2}])
    hall.direct(desk.release, 0)
    hall.play_round()
    assert set(hall.state.draft.table_of) == {1, 2}

    hall.direct(desk.set_result, 1, 1, [1 + (entrant == 1) for entrant in hall.tables()[0]], [])

    assert set(hall.state.draft.table_of) == {2, 3}
    assert hall.log()[-1].endswith("Corrected by a director. The next round was paired afresh.")


def test_a_correction_does_not_redraw_a_table_at_which_somebody_has_moved():
    hall = Tournament(4, stages=[{"format": "knockout"}])
    hall.play_round()
    hall.direct(
        desk.set_result, 1, 1, [1 + (entrant == 1) for entrant in hall.tables(1)[0]], [], hall.state.legs
    )
    assert sorted(hall.tables()[0]) == [1, 2]

    hall.direct(desk.take_back, 0, moved=False)

    assert set(hall.state.draft.table_of) == {2, 4}


def test_a_round_is_taken_back_only_before_it_has_begun_and_then_waits_for_the_director():
    hall = Tournament(4)
    legs = hall.live()
    with pytest.raises(Refusal, match="has begun"):
        hall.direct(desk.take_back, 0, moved=True)

    hall.direct(desk.take_back, 0, moved=False)
    hall.wait(3_600)
    assert [order.match_id for order in hall.ordered("call_off")] == [leg.match_id for leg in legs]
    assert not hall.state.rounds

    hall.direct(desk.release, 0)
    hall.finish(hall.live()[0])
    assert len(hall.state.legs) == 4
    with pytest.raises(Refusal, match="has begun"):
        hall.direct(desk.take_back, 0, moved=False)


def test_a_late_entrant_and_a_requested_bye_in_a_swiss():
    hall = Tournament(4, stages=[{"rounds": 2}])
    with pytest.raises(Refusal, match="late entry"):
        hall.enter("p5")
    hall.direct(entry.add, [Newcomer("p5")])
    hall.about(1, entry.grant_bye, 0, "half")
    hall.play_out()

    assert hall.tables(2)[-1] == (1,)
    assert points(hall)[1] == 1.5
    assert 5 in hall.state.rounds[1].table_of


def test_a_late_entrant_takes_the_idle_slot_of_an_odd_round_robin():
    hall = Tournament(3, stages=[{"format": "round_robin"}])
    hall.direct(entry.add, [Newcomer("p4")])
    with pytest.raises(Refusal, match="Substitute"):
        hall.direct(entry.add, [Newcomer("p5")])
    hall.play_out()

    pairs = [frozenset(table) for number in (1, 2, 3) for table in hall.tables(number) if len(table) == 2]
    assert len(pairs) == len(set(pairs)) == 5


def test_a_withdrawal_resigns_the_match_and_forfeits_the_fixtures_left():
    hall = Tournament(4, stages=[{"format": "round_robin"}])
    leg = hall.live()[0]
    hall.about(4, entry.leave)
    hall.play_out()

    assert [(o.match_id, o.seat) for o in hall.ordered("resign")] == [(leg.match_id, leg.entrants.index(4))]
    assert points(hall) == {1: 3, 2: 2, 3: 1, 4: 0}
    assert len(hall.state.legs) == 4


def test_someone_whom_a_director_withdrew_cannot_just_enter_again():
    hall = Tournament(2, start=False)
    hall.about(1, entry.leave)
    with pytest.raises(Refusal, match="only one can let you back"):
        hall.enter("p1")


def test_a_substitute_keeps_the_points_and_plays_from_the_next_match():
    hall = Tournament(4)
    hall.about(1, entry.substitute, Newcomer("sub"))
    assert hall.step(1).action == "wait"
    hall.play_round()

    assert points(hall)[1] == 1
    assert "sub" in hall.state.legs[hall.step(1).match_id].players
    assert "SUB took the place of P1." in hall.log()


def test_a_director_cannot_get_a_link_for_someone_who_did_not_ask_to_play():
    hall = Tournament(2, start=False)
    hall.direct(entry.add, [Newcomer("stranger")])
    hall.act(2, entry.leave)
    hall.direct(entry.add, [Newcomer("p2")])

    hall.about(1, entry.reissue_link)
    for number in (2, 3):
        with pytest.raises(Refusal, match="can't speak for them"):
            hall.about(number, entry.reissue_link)


@pytest.mark.parametrize(
    ("tables", "reason"),
    [
        ([(1, 2), (3, 4)], "5 must be seated once, not 0"),
        ([(1, 2), (3, 4), (5, 1)], "1 must be seated once, not 2"),
        ([(1, 2), (3, 4), (5, 9)], "9 isn't in this round"),
        ([(1,), (2,), (3,), (4,), (5,)], "at least one table"),
    ],
)
def test_edited_pairings_must_seat_everyone_once(tables, reason):
    with pytest.raises(Refusal, match=reason):
        Tournament(5, release="director").direct(editing.reseat, 0, tables)


def test_edited_pairings_are_the_ones_released():
    hall = Tournament(5, release="director")
    hall.direct(editing.reseat, 0, [(5, 1), (3, 4), (2,)])
    hall.direct(editing.swap, 0, [1, 2])
    hall.direct(desk.release, 1)

    assert hall.tables() == [(5, 2), (3, 4), (1,)]


def test_a_swap_before_a_bracket_begins_changes_the_whole_bracket():
    hall = Tournament(4, release="director", stages=[{"format": "knockout"}])
    with pytest.raises(Refusal, match="later rounds depend"):
        hall.direct(editing.reseat, 0, [(1, 2), (3, 4)])
    hall.direct(editing.swap, 0, [2, 4])
    hall.direct(desk.release, 0)
    hall.play_round()

    assert set(hall.state.draft.table_of) == {1, 3}


def test_a_pause_stops_the_cap_and_added_time_moves_it():
    hall = Tournament(4, terms={"time_cap_s": 100}, clock={"bank_s": 60})
    first, second = (leg.match_id for leg in hall.live())
    hall.direct(desk.pause, 2, pausing=True)
    hall.direct(desk.pause, 0, pausing=True)
    hall.wait(1_000)
    hall.direct(desk.pause, 0, pausing=False)
    hall.direct(desk.add_time, 50, 0, 0)
    hall.direct(desk.add_time, 5, 1, 0)
    hall.direct(desk.add_time, 7, 0, hall.tables()[0][1])
    hall.wait(149)

    assert [order[:5] for order in hall.orders[2:]] == [
        ("pause", second, None, 0, 0),
        ("pause", first, None, 0, 0),
        ("unpause", first, None, 0, 0),
        ("add_time", first, None, 5_000, 1),
        ("add_time", first, 1, 7_000, 2),
    ]
    hall.wait(1)
    assert len(hall.ordered("call_off")) == 2


def test_a_round_has_its_own_terms_and_no_entrant_is_a_caster():
    hall = Tournament(4, stages=[{"rounds": 2}])
    with pytest.raises(Refusal, match="no entrant"):
        hall.direct(desk.set_terms, 0, RoundTerms(casters=("p1",)))
    hall.direct(desk.set_terms, 0, RoundTerms(delay_s=90, casters=("voice",)))
    with pytest.raises(Refusal, match="can't play"):
        hall.direct(entry.add, [Newcomer("voice")])
    hall.play_round()

    assert [leg.terms.delay_s for leg in hall.state.legs.values()] == [0, 0, 90, 90]


def test_tables_played_in_person_make_no_match():
    hall = Tournament(2, in_person=True, rated=True)
    assert hall.step(1)[:3] == ("play", "Play at table 1 (Swiss).", "")
    hall.direct(desk.set_result, 0, 1, [1, 2], [30, 20])

    assert hall.state.status == "finished"
    assert [(order.kind, order.players) for order in hall.orders] == [("rule", ("p1", "p2"))]


def test_after_the_start_only_what_is_still_to_come_can_change():
    hall = Tournament(4)
    hall.direct(desk.update, settings_of(name="Renamed", stages=[{}, {"format": "knockout", "cut": 2}]), GAME)
    with pytest.raises(Refusal, match="can't change: tiebreaks"):
        hall.direct(desk.update, settings_of(tiebreaks=["wins"]), GAME)
    with pytest.raises(Refusal, match="has begun"):
        hall.direct(desk.update, settings_of(stages=[{"format": "knockout"}]), GAME)
    hall.play_out()

    assert hall.state.rounds[-1].name == "Final"


@pytest.mark.parametrize(("rounds", "status"), [(0, "cancelled"), (1, "finished")])
def test_ending_early_calls_off_what_is_in_play(rounds, status):
    hall = Tournament(4)
    for _ in range(rounds):
        hall.play_round()
    hall.direct(desk.end)

    assert (hall.state.status, len(hall.ordered("call_off"))) == (status, 2)
    assert hall.everything_shown()[0].status == status
