"""The director's desk, on the pure machine."""

import pytest

from farside.league.tournaments.machine import desk, editing, entry, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.entry import Newcomer
from farside.league.tournaments.machine.settings import RoundTerms
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import GAME, Tournament, settings_of


def points(tournament):
    return {entrant: points for entrant, _, points in tournament.places()}


def test_a_ruling_outranks_a_later_result():
    tournament = Tournament(2)
    (match,) = tournament.live()
    tournament.direct(desk.set_result, 0, 1, [2, 1], [])

    assert scheduler.hear(tournament.state, ev.MatchHeard(match.match_id, (1, 2), (9, 0), 0)) == []
    assert tournament.places()[0] == (match.entrants[1], 1, 1)
    assert [order.kind for order in tournament.orders] == ["create", "rule", "call_off"]


def test_a_ruling_outranks_a_result_that_waits_out_its_delay():
    tournament = Tournament(2, terms={"delay_s": 60})
    (match,) = tournament.live()
    tournament.finish(match, [1, 2])
    tournament.direct(desk.set_result, 0, 1, [2, 1], [])
    tournament.wait(60)

    assert tournament.places()[0][0] == match.entrants[1]


def test_ratings_are_told_of_every_ruling_even_after_a_replay():
    tournament = Tournament(2)
    tournament.play_round()
    tournament.direct(desk.replay, 0, 1)
    tournament.play_round()
    tournament.direct(desk.set_result, 0, 1, [2, 1], [])
    tournament.direct(desk.set_result, 0, 1, [1, 1], [])
    tournament.direct(desk.void_result, 0, 1)

    first, second = tournament.state.matches
    told = [(order.match_id, order.ruling.ranks) for order in tournament.ordered("rule")]
    assert told == [(first, ()), (second, (2, 1)), (second, (1, 1)), (second, ())]
    assert points(tournament) == {1: 0, 2: 0}


def test_a_correction_pairs_the_draft_again_and_can_change_the_cut():
    tournament = Tournament(4, release="director", stages=[{"rounds": 1}, {"format": "knockout", "cut": 2}])
    tournament.direct(desk.release, 0)
    tournament.play_round()
    assert set(tournament.state.draft.table_of) == {1, 2}

    tournament.direct(desk.set_result, 1, 1, [1 + (entrant == 1) for entrant in tournament.tables()[0]], [])

    assert set(tournament.state.draft.table_of) == {2, 3}
    assert tournament.log()[-1].endswith("Corrected by a director. The next round was paired afresh.")


def test_a_correction_does_not_redraw_a_table_at_which_somebody_has_moved():
    tournament = Tournament(4, stages=[{"format": "knockout"}])
    tournament.play_round()
    tournament.direct(
        desk.set_result,
        1,
        1,
        [1 + (entrant == 1) for entrant in tournament.tables(1)[0]],
        [],
        tournament.state.matches,
    )
    assert sorted(tournament.tables()[0]) == [1, 2]

    tournament.direct(desk.take_back, 0, moved=False)

    assert set(tournament.state.draft.table_of) == {2, 4}


def test_a_round_is_taken_back_only_before_it_has_begun_and_then_waits_for_the_director():
    tournament = Tournament(4)
    matches = tournament.live()
    with pytest.raises(Refusal, match="has begun"):
        tournament.direct(desk.take_back, 0, moved=True)

    tournament.direct(desk.take_back, 0, moved=False)
    tournament.wait(3_600)
    assert [order.match_id for order in tournament.ordered("call_off")] == [
        match.match_id for match in matches
    ]
    assert not tournament.state.rounds

    tournament.direct(desk.release, 0)
    tournament.finish(tournament.live()[0])
    assert len(tournament.state.matches) == 4
    with pytest.raises(Refusal, match="has begun"):
        tournament.direct(desk.take_back, 0, moved=False)


def test_a_late_entrant_and_a_requested_bye_in_a_swiss():
    tournament = Tournament(4, stages=[{"rounds": 2}])
    with pytest.raises(Refusal, match="late entry"):
        tournament.enter("p5")
    tournament.direct(entry.add, [Newcomer("p5")])
    tournament.about(1, entry.grant_bye, 0, "half")
    tournament.play_out()

    assert tournament.tables(2)[-1] == (1,)
    assert points(tournament)[1] == 1.5
    assert 5 in tournament.state.rounds[1].table_of


def test_a_late_entrant_takes_the_idle_slot_of_an_odd_round_robin():
    tournament = Tournament(3, stages=[{"format": "round_robin"}])
    tournament.direct(entry.add, [Newcomer("p4")])
    with pytest.raises(Refusal, match="Substitute"):
        tournament.direct(entry.add, [Newcomer("p5")])
    tournament.play_out()

    pairs = [
        frozenset(table) for number in (1, 2, 3) for table in tournament.tables(number) if len(table) == 2
    ]
    assert len(pairs) == len(set(pairs)) == 5


def test_a_withdrawal_resigns_the_match_and_forfeits_the_fixtures_left():
    tournament = Tournament(4, stages=[{"format": "round_robin"}])
    match = tournament.live()[0]
    tournament.about(4, entry.leave)
    tournament.play_out()

    assert [(o.match_id, o.seat) for o in tournament.ordered("resign")] == [
        (match.match_id, match.entrants.index(4))
    ]
    assert points(tournament) == {1: 3, 2: 2, 3: 1, 4: 0}
    assert len(tournament.state.matches) == 4


def test_someone_whom_a_director_withdrew_cannot_just_enter_again():
    tournament = Tournament(2, start=False)
    tournament.about(1, entry.leave)
    with pytest.raises(Refusal, match="only one can let you back"):
        tournament.enter("p1")


def test_a_substitute_keeps_the_points_and_plays_from_the_next_match():
    tournament = Tournament(4)
    tournament.about(1, entry.substitute, Newcomer("sub"))
    assert tournament.step(1).action == "wait"
    tournament.play_round()

    assert points(tournament)[1] == 1
    assert "sub" in tournament.state.matches[tournament.step(1).match_id].players
    assert "SUB took the place of P1." in tournament.log()


def test_a_director_cannot_get_a_link_for_someone_who_did_not_ask_to_play():
    tournament = Tournament(2, start=False)
    tournament.direct(entry.add, [Newcomer("stranger")])
    tournament.act(2, entry.leave)
    tournament.direct(entry.add, [Newcomer("p2")])

    tournament.about(1, entry.reissue_link)
    for number in (2, 3):
        with pytest.raises(Refusal, match="can't speak for them"):
            tournament.about(number, entry.reissue_link)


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
    tournament = Tournament(5, release="director")
    tournament.direct(editing.reseat, 0, [(5, 1), (3, 4), (2,)])
    tournament.direct(editing.swap, 0, [1, 2])
    tournament.direct(desk.release, 1)

    assert tournament.tables() == [(5, 2), (3, 4), (1,)]


def test_a_swap_before_a_bracket_begins_changes_the_whole_bracket():
    tournament = Tournament(4, release="director", stages=[{"format": "knockout"}])
    with pytest.raises(Refusal, match="later rounds depend"):
        tournament.direct(editing.reseat, 0, [(1, 2), (3, 4)])
    tournament.direct(editing.swap, 0, [2, 4])
    tournament.direct(desk.release, 0)
    tournament.play_round()

    assert set(tournament.state.draft.table_of) == {1, 3}


def test_a_pause_stops_the_cap_and_added_time_moves_it():
    tournament = Tournament(4, terms={"time_cap_s": 100}, clock={"bank_s": 60})
    first, second = (match.match_id for match in tournament.live())
    tournament.direct(desk.pause, 2, pausing=True)
    tournament.direct(desk.pause, 0, pausing=True)
    tournament.wait(1_000)
    tournament.direct(desk.pause, 0, pausing=False)
    tournament.direct(desk.add_time, 50, 0, 0)
    tournament.direct(desk.add_time, 5, 1, 0)
    tournament.direct(desk.add_time, 7, 0, tournament.tables()[0][1])
    tournament.wait(149)

    assert [order[:5] for order in tournament.orders[2:]] == [
        ("pause", second, None, 0, 0),
        ("pause", first, None, 0, 0),
        ("unpause", first, None, 0, 0),
        ("add_time", first, None, 5_000, 1),
        ("add_time", first, 1, 7_000, 2),
    ]
    tournament.wait(1)
    assert len(tournament.ordered("call_off")) == 2


def test_a_round_has_its_own_terms_and_no_entrant_is_a_caster():
    tournament = Tournament(4, stages=[{"rounds": 2}])
    with pytest.raises(Refusal, match="no entrant"):
        tournament.direct(desk.set_terms, 0, RoundTerms(casters=("p1",)))
    tournament.direct(desk.set_terms, 0, RoundTerms(delay_s=90, casters=("voice",)))
    with pytest.raises(Refusal, match="can't play"):
        tournament.direct(entry.add, [Newcomer("voice")])
    tournament.play_round()

    assert [match.terms.delay_s for match in tournament.state.matches.values()] == [0, 0, 90, 90]


def test_tables_played_in_person_make_no_match():
    tournament = Tournament(2, in_person=True, rated=True)
    assert tournament.step(1)[:3] == ("play", "Play at table 1 (Swiss).", "")
    tournament.direct(desk.set_result, 0, 1, [1, 2], [30, 20])

    assert tournament.state.status == "finished"
    assert [(order.kind, order.players) for order in tournament.orders] == [("rule", ("p1", "p2"))]


def test_after_the_start_only_what_is_still_to_come_can_change():
    tournament = Tournament(4)
    tournament.direct(
        desk.update, settings_of(name="Renamed", stages=[{}, {"format": "knockout", "cut": 2}]), GAME
    )
    with pytest.raises(Refusal, match="can't change: tiebreaks"):
        tournament.direct(desk.update, settings_of(tiebreaks=["wins"]), GAME)
    with pytest.raises(Refusal, match="has begun"):
        tournament.direct(desk.update, settings_of(stages=[{"format": "knockout"}]), GAME)
    tournament.play_out()

    assert tournament.state.rounds[-1].name == "Final"


@pytest.mark.parametrize(("rounds", "status"), [(0, "cancelled"), (1, "finished")])
def test_ending_early_calls_off_what_is_in_play(rounds, status):
    tournament = Tournament(4)
    for _ in range(rounds):
        tournament.play_round()
    tournament.direct(desk.end)

    assert (tournament.state.status, len(tournament.ordered("call_off"))) == (status, 2)
    assert tournament.everything_shown()[0].status == status
