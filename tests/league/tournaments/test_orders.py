"""An order is given against what the director saw, and its consequences are told beforehand."""

import pytest

from farside.league.tournaments.machine import claims, desk, editing, entry, stamps
from farside.league.tournaments.views.consequences import consequences
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament

KNOCKOUT = [{"format": "knockout"}]


def table_stamp(tournament, table=1):
    played = tournament.state.rounds[-1]
    return stamps.of_table(tournament.state, played, played.table(table))


def preview(tournament, decide, *arguments, **options):
    told = consequences(
        tournament.named(tournament.rebuilt()),
        lambda state: decide(state, *arguments, **options),
        tournament.now,
    )
    return list(told.changes), list(told.stays)


def draft_of(tournament):
    return [table.entrants for table in tournament.state.draft.tables]


def reversed_ranks(tournament, number, table):
    return tournament.state.round(number).table(table).outcome.ranks[::-1]


def repair(tournament):
    tournament.direct(desk.take_back, 1, moved=False)
    tournament.direct(editing.swap, 1, [1, 2])
    tournament.direct(desk.release, 1)


@pytest.mark.parametrize(
    "change",
    [
        repair,
        lambda tournament: tournament.direct(desk.take_back, 1, moved=False),
        lambda tournament: tournament.finish(tournament.live()[0]),
        lambda tournament: tournament.direct(desk.replay, 1, 1),
        lambda tournament: tournament.about(1, entry.substitute, entry.Newcomer("zed")),
    ],
)
def test_a_table_that_has_changed_refuses_the_form_that_was_opened_on_it(change):
    tournament = Tournament(4)
    seen = table_stamp(tournament)
    change(tournament)
    with pytest.raises(Refusal, match="Table 1 has changed since you saw it"):
        stamps.check_table(tournament.state, seen, 1, 1)


def test_other_tables_and_delayed_results_leave_a_stamp_alone():
    tournament = Tournament(4, terms={"delay_s": 60})
    seen = table_stamp(tournament)
    tournament.finish(tournament.live()[0])
    tournament.direct(desk.set_result, 1, 2, [1, 2], [])
    assert table_stamp(tournament) == seen != table_stamp(tournament, 2)


def test_a_draft_is_released_only_as_it_was_seen():
    tournament = Tournament(4, release="director")
    seen = stamps.of_round(tournament.state, tournament.state.draft)
    stamps.check_draft(tournament.state, seen)
    tournament.direct(editing.swap, 1, [1, 2])
    with pytest.raises(Refusal, match="The draft has been changed"):
        stamps.check_draft(tournament.state, seen)


def with_a_swap_in_round_two():
    tournament = Tournament(8, release="director")
    tournament.direct(desk.release, 1)
    tournament.play_round()
    tournament.direct(editing.swap, 2, [draft_of(tournament)[0][0], draft_of(tournament)[1][0]])
    return tournament


def test_a_swap_outlasts_a_corrected_score():
    tournament = with_a_swap_in_round_two()
    swapped, ranks = draft_of(tournament), tournament.state.round(1).table(1).outcome.ranks
    changes, stays = preview(tournament, desk.set_result, 1, 1, ranks, [9, 3])
    assert [each[:13] for each in changes] == ["Places change"]
    assert "The draft of Swiss, round 2 stays as it is, with your changes to it." in stays
    for scores in ([9, 3], [1, 30], [0, 0]):
        tournament.direct(desk.set_result, 1, 1, ranks, scores)
        assert (draft_of(tournament), list(tournament.state.round(1).table(1).outcome.scores)) == (
            swapped,
            scores,
        )
    assert tournament.log()[-1].endswith("were kept.")


def test_a_swap_that_a_correction_undoes_is_said_to_go():
    tournament = with_a_swap_in_round_two()
    changes, _ = preview(tournament, desk.set_result, 1, 1, reversed_ranks(tournament, 1, 1), [])
    assert changes[-1] == "The changes that were made to that draft by hand are lost."
    tournament.direct(desk.set_result, 1, 1, reversed_ranks(tournament, 1, 1), [])
    assert tournament.log()[-1].endswith("were lost.")
    (met,) = (seats for seats in draft_of(tournament) if 5 in seats)
    assert "P{} v P{}".format(*met) in changes[-2]


def test_a_knockout_correction_says_who_goes_through_instead():
    tournament = Tournament(4, stages=KNOCKOUT, release="director")
    tournament.direct(desk.release, 1)
    tournament.play_round()
    changes, _ = preview(tournament, desk.set_result, 1, 1, reversed_ranks(tournament, 1, 1), [])
    assert changes[0] == "Going through: P4, instead of P1."
    assert changes[1].startswith("The draft of Final is paired afresh: ")


def test_a_correction_says_which_title_changes_and_which_stays():
    tournament = Tournament(4, stages=KNOCKOUT, rated=True)
    tournament.play_out()
    changes, stays = preview(tournament, desk.set_result, 1, 1, reversed_ranks(tournament, 1, 1), [])
    assert "P4 can't be put back in it" in changes[0]
    assert changes[1:] == ["Ratings are worked out again with this result."]
    assert stays == ["Final keeps its pairings and results.", "The title stays with P1."]
    changes, _ = preview(tournament, desk.set_result, 2, 1, reversed_ranks(tournament, 2, 1), [])
    assert "The title goes to P2, instead of P1." in changes


def test_a_withdrawal_a_take_back_and_an_ending_say_what_they_stop():
    tournament = Tournament(4)
    leave = preview(tournament, lambda state: entry.leave(state, state.entrant(1)))
    assert leave[0] == ["P1 loses the match in play at table 1 (P1 v P3)."]
    assert "Swiss, round 1 is taken back" in preview(tournament, desk.take_back, 1, moved=False)[0][0]
    changes, _ = preview(tournament, desk.end)
    assert changes[0].startswith("What is still in play is void: P1 v P3 and ")
    assert changes[1:] == ["The event is cancelled."]


def test_a_preview_tells_nothing_of_a_delayed_result():
    tournament = Tournament(2, terms={"delay_s": 60}, rated=True)
    unknowing = preview(tournament, desk.end)
    tournament.finish(tournament.live()[0])
    assert preview(tournament, desk.end) == unknowing


def test_the_desk_grants_or_refuses_a_place_that_it_listed():
    tournament = Tournament(1, start=False)
    tournament.direct(entry.add, [entry.Newcomer("slip", None, True)])
    with pytest.raises(Refusal, match="Only a place that the desk listed"):
        claims.claim(tournament.state, "ada", tournament.state.entrant(1))
    for player in ("ada", "eve", "mal"):
        tournament.store(claims.claim(tournament.state, player, tournament.state.entrant(2)), by=player)
    tournament.direct(claims.answer, "eve", 2, grant=False)
    with pytest.raises(Refusal, match="The desk has refused"):
        claims.claim(tournament.state, "eve", tournament.state.entrant(2))
    tournament.direct(claims.answer, "ada", 2, grant=True)
    assert ([each.player_id for each in tournament.state.entrants], claims.waiting(tournament.state)) == (
        ["p1", "ada"],
        [],
    )
    assert tournament.log()[-2:] == [
        "A request for the place of ADA was refused.",
        "ADA took the place of SLIP.",
    ]
