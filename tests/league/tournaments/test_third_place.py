"""A knockout's match for third place."""

import pytest

from farside.league.tournaments.machine import desk, entry
from farside.league.tournaments.machine.settings import GameInfo
from farside.league.tournaments.views import bracket, rounds, summary
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import GAME, Tournament, settings_of

# Both have two semi-finals, with the winner of each going on.
SHAPES = pytest.mark.parametrize("size", [2, 4])


def knockout(size=2, players=0, **plan):
    stages = [{"format": "knockout", "advance": 1, "third_place": True} | plan]
    return Tournament(players or 2 * size, table_size=size, stages=stages)


def meetings(tournament):
    return [(table.pairing.label, set(table.entrants)) for table in tournament.state.round(0).tables]


def ranks(tournament):
    return {entrant: rank for entrant, rank, _ in tournament.places() if entrant <= 4}


def rule(tournament, number, table, *order, forfeits=()):
    """Those in `order` come first, and then the rest by seed."""
    seats = tournament.state.round(number).table(table).entrants
    order = [*order, *sorted(set(seats) - set(order))]
    tournament.direct(
        desk.set_result, number, table, [0 if e in forfeits else order.index(e) + 1 for e in seats], []
    )


def drawn(tournament):
    (side,) = bracket.bracket_of(tournament.named(), tournament.state.stage(0))
    return [(each.note, [slot.entrant.entrant for slot in each.slots]) for each in side.columns[-1].tables]


@SHAPES
def test_it_is_played_beside_the_final_and_decides_the_podium(size):
    tournament = knockout(size)
    assert drawn(tournament) == [("", [0, 0]), ("Third place", [0, 0])]
    tournament.play_round()
    assert meetings(tournament) == [("Final", {1, 2}), ("Third place", {3, 4})]
    assert [(note, set(seats)) for note, seats in drawn(tournament)] == [
        ("", {1, 2}),
        ("Third place", {3, 4}),
    ]
    rule(tournament, 2, 1)
    assert (tournament.state.status, tournament.step(4).action) == ("running", "play")
    rule(tournament, 2, 2, 4)

    assert ranks(tournament) == {1: 1, 2: 2, 4: 3, 3: 4}
    named, last = tournament.named(), tournament.state.round(2)
    assert [row.entrant.entrant for row in summary.public_event(named).podium.groups[0].rows] == [1, 2, 4]
    shown = rounds.round_of(named, last)
    assert (shown.name, [(t.final, t.third_place) for t in shown.tables]) == (
        "Final and third place",
        [(True, False), (False, True)],
    )
    assert {seat.remark for table in shown.tables for seat in table.seats} == {
        "wins",
        "takes third place",
        "",
    }
    rule(tournament, 2, 2, 3)
    assert ranks(tournament) == {1: 1, 2: 2, 3: 3, 4: 4}


def test_it_is_off_by_default():
    tournament = Tournament(4, stages=[{"format": "knockout"}])
    tournament.play_out()
    assert ranks(tournament) == {1: 1, 2: 2, 3: 3, 4: 3}


def test_the_first_semi_final_loser_is_not_out():
    tournament = knockout()
    rule(tournament, 1, 1)
    assert tournament.step(4).action == "wait"


@SHAPES
def test_a_corrected_semi_final_reseats_both_tables_until_either_has_begun(size):
    tournament = knockout(size)
    tournament.play_round()
    rule(tournament, 1, 1, 4)
    assert meetings(tournament) == [("Final", {4, 2}), ("Third place", {1, 3})]

    rule(tournament, 2, 2)
    rule(tournament, 1, 1, 1)
    assert meetings(tournament) == [("Final", {4, 2}), ("Third place", {1, 3})]
    tournament.play_out()
    assert ranks(tournament) == {2: 1, 4: 2, 1: 3, 3: 4}


def test_a_runner_up_who_is_corrected_away_after_the_match_keeps_its_result():
    tournament = knockout(4)
    tournament.play_out()
    rule(tournament, 1, 1, 1, 5)
    assert ranks(tournament) == {1: 1, 2: 2, 3: 3, 4: 4}
    assert "that stands" in rounds.round_of(tournament.named(), tournament.state.round(1)).tables[0].note


def test_whoever_forfeits_a_semi_final_does_not_play_for_third_unless_that_is_corrected():
    tournament = knockout()
    rule(tournament, 1, 2, forfeits=[3])
    rule(tournament, 1, 1)
    assert meetings(tournament) == [("Final", {1, 2})]
    assert ranks(tournament) | {1: 0, 2: 0} == {1: 0, 2: 0, 4: 3, 3: 4}
    assert drawn(tournament)[1][0] == "Third place, not played"
    rule(tournament, 1, 2)
    assert meetings(tournament) == [("Final", {1, 2}), ("Third place", {3, 4})]


@SHAPES
@pytest.mark.parametrize(("forfeits", "places"), [([3], {3: 4, 4: 3}), ([3, 4], {3: 4, 4: 4})])
def test_nobody_takes_third_place_by_their_own_forfeit(size, forfeits, places):
    tournament = knockout(size)
    tournament.play_round()
    rule(tournament, 2, 2, forfeits=forfeits)
    tournament.play_out()
    assert ranks(tournament) == {1: 1, 2: 2} | places


@SHAPES
def test_it_is_played_although_a_finalist_has_left(size):
    tournament = knockout(size)
    rule(tournament, 1, 1)
    tournament.act(1, entry.leave)
    rule(tournament, 1, 2)
    assert meetings(tournament) == [("Third place", {3, 4})]
    tournament.play_out()
    assert ranks(tournament) == {2: 1, 1: 2, 3: 3, 4: 4}


def test_an_early_end_leaves_third_place_shared():
    tournament = knockout()
    tournament.play_round()
    rule(tournament, 2, 1)
    tournament.direct(desk.end)
    assert ranks(tournament) == {1: 1, 2: 2, 3: 3, 4: 3}


def test_so_does_an_end_before_the_final_is_released():
    tournament = Tournament(4, release="director", stages=[{"format": "knockout", "third_place": True}])
    tournament.direct(desk.release, 0)
    tournament.play_round()
    before = tournament.everything_shown()
    tournament.direct(desk.end)
    assert before != tournament.everything_shown() == tournament.everything_shown(tournament.rebuilt())


@pytest.mark.parametrize(("size", "players", "advance"), [(2, 3, 1), (4, 8, 2), (3, 9, 1)])
def test_there_is_none_where_third_place_is_decided_anyway(size, players, advance):
    tournament = knockout(size, players, advance=advance)
    tournament.play_out()
    assert [label for label, _ in meetings(tournament)] == ["Final"]
    assert ranks(tournament)[3] == 3


@pytest.mark.parametrize(
    ("game", "kind", "why"),
    [
        (GAME, "swiss", "Only a knockout"),
        (GAME, "double_elimination", "losers' final decides third place"),
        (GameInfo("Probe", 3, 4), "knockout", "final seats at least 3"),
    ],
)
def test_it_is_refused_where_it_can_have_no_meaning(game, kind, why):
    with pytest.raises(Refusal, match=why):
        settings_of(game, stages=[{"format": kind, "third_place": True}])
