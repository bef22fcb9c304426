"""A director disqualifies someone, or enters a wrong result, and then thinks better of it."""

import pytest

from farside.league.tournaments.machine import desk, entry
from farside.league.tournaments.views import news, rounds, standings, summary
from farside.runtime.refusals import Refusal
from tests.league.tournaments.test_orders import KNOCKOUT, preview
from tests.support.tournament_machine import Tournament

P1 = [entry.Newcomer("p1")]
TOP_TWO = [{"format": "swiss", "rounds": 1}, {"format": "knockout", "cut": 2}]


def disqualify(state, number):
    return entry.disqualify(state.entrant(number))


def table(tournament, number):
    return rounds.round_of(tournament.named(), tournament.state.rounds[-1]).tables[number - 1]


def test_a_disqualified_player_neither_goes_through_nor_plays_again_until_let_in():
    tournament = Tournament(4, stages=KNOCKOUT, in_person=True)
    assert (
        "They can be let back in only until the next round starts." in preview(tournament, disqualify, 1)[0]
    )
    tournament.direct(disqualify, 1)
    with pytest.raises(Refusal, match="send a disqualified player through"):
        tournament.direct(desk.set_result, 1, 1, [1, 2], [])
    with pytest.raises(Refusal, match="Let them in first"):
        tournament.direct(desk.replay, 1, 1)

    assert preview(tournament, entry.add, P1)[0] == [
        "P1 is back, but their loss at Semi-final, table 1 stands unless it is corrected or played again."
    ]
    tournament.direct(entry.add, P1)
    tournament.direct(desk.replay, 1, 1)
    for number in (1, 2):
        tournament.direct(desk.set_result, 1, number, [1, 2], [])
    assert tournament.tables() == [(1, 2)]
    assert tournament.rebuilt() == tournament.state


def test_a_title_with_no_final_is_announced_and_letting_the_finalist_in_brings_the_final_back():
    tournament = Tournament(4, stages=KNOCKOUT, in_person=True)
    tournament.direct(desk.set_result, 1, 1, [1, 2], [])
    assert table(tournament, 2).note == ""
    tournament.direct(disqualify, 1)
    seat = table(tournament, 1).seats[0]
    assert (seat.advances, seat.remark) == (False, "since disqualified")
    assert table(tournament, 2).note == "Nobody else is left to play, so this table can decide the knockout."
    changes, _ = preview(tournament, desk.set_result, 1, 2, [1, 2], [])
    assert "There is no final, as nobody else is left to play it." in changes

    tournament.direct(desk.set_result, 1, 2, [1, 2], [])
    assert tournament.step(2).advice == "The event is finished. You won!"
    assert {"The title is taken from P2.", "The event goes on again."} <= {
        *preview(tournament, entry.add, P1)[0]
    }
    tournament.direct(entry.add, P1)
    assert (tournament.state.status, tournament.tables()) == ("running", [(1, 2)])


def test_the_way_back_into_a_knockout_closes_with_the_next_round_and_opens_with_its_take_back():
    tournament = Tournament(4, stages=KNOCKOUT, in_person=True)
    tournament.direct(desk.set_result, 1, 2, [1, 2], [])
    assert any("Final then starts by itself" in each for each in preview(tournament, disqualify, 1)[0])
    tournament.act(1, entry.leave)
    assert tournament.step(1).advice == "You are no longer in this event."
    with pytest.raises(Refusal, match="gone on without them, to Final"):
        tournament.direct(entry.add, P1)

    tournament.direct(desk.take_back, 0, moved=False)
    assert tournament.step(1).advice == "You are no longer in this event. A director can let you back in."
    tournament.direct(entry.add, P1)
    assert tournament.state.entrant(1).is_in


def test_someone_forgiven_after_the_end_is_not_left_as_withdrawn_and_hears_only_the_latest():
    tournament = Tournament(2, stages=[{"format": "swiss", "rounds": 1}], in_person=True)
    tournament.direct(disqualify, 1)
    tournament.direct(entry.add, P1)
    for ranks in ([2, 1], [1, 2]):
        tournament.direct(desk.set_result, 1, 1, ranks, [])

    (group,) = standings.standings_of(tournament.named(), tournament.state.stage(1)).groups
    assert [row.entrant.status for row in group.rows] == ["entered", "entered"]
    assert [each.text for each in news.news_for(tournament.named(), "p1")] == [
        "You beat P2 (Swiss). Corrected by a director.",
        "P1 was let in.",
    ]


def test_a_correction_across_a_cut_says_who_would_qualify_and_how_to_seat_them():
    tournament = Tournament(4, stages=TOP_TWO, in_person=True)
    for number in (1, 2):
        tournament.direct(desk.set_result, 1, number, [1, 2], [])
    winner, loser = tournament.tables(1)[1]
    assert (
        f"P{loser} would now qualify instead of P{winner}. "
        "But Final has begun, so it keeps its players, unless you then take back Final."
    ) in preview(tournament, desk.set_result, 1, 2, [2, 1], [])[0]
    assert tournament.step(loser).advice == "You have no more tables in this event."

    tournament.direct(desk.set_result, 1, 2, [2, 1], [])
    assert "before your place was corrected" in tournament.step(loser).advice
    tournament.direct(desk.take_back, 0, moved=False)
    assert loser in tournament.state.draft.table_of


def test_a_take_back_in_person_names_the_result_in_its_way():
    tournament = Tournament(4, in_person=True)
    tournament.direct(desk.set_result, 1, 2, [1, 2], [])
    with pytest.raises(Refusal, match=r"with a result at table 2\. .* played again"):
        tournament.direct(desk.take_back, 0, moved=False)
    tournament.direct(desk.replay, 1, 2)
    tournament.direct(desk.take_back, 0, moved=False)
    assert not tournament.state.rounds


def test_a_table_says_when_its_match_waits_for_someone_who_was_replaced():
    tournament = Tournament(2)
    tournament.about(1, entry.substitute, entry.Newcomer("dev"))
    assert "began before DEV took over the place" in table(tournament, 1).note
    tournament.direct(desk.replay, 1, 1)
    assert (table(tournament, 1).note, tournament.step(1).action) == ("", "play")


def test_one_word_of_a_listed_name_finds_its_place():
    tournament = Tournament(start=False)
    tournament.direct(entry.add, [entry.Newcomer(each, vouched=True) for each in ("dev patel", "devi rao")])
    named = tournament.named()
    shown = summary.for_reader(named, summary.public_event(named), "new", directs=False, name="Dev")
    assert [each.player.name for each in shown.namesakes] == ["DEV PATEL"]
