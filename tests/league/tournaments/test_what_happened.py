"""The past stays as it was, a title is won by play, and whatever decided it is named."""

import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from farside.league.tournaments.machine import desk, entry
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.entry import Newcomer
from farside.league.tournaments.machine.settings import GameInfo
from farside.league.tournaments.views import explanations, exports, places, rounds, standings, summary
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament, settings_of

KNOCKOUT = [{"format": "knockout"}]


def headline(hall):
    return summary.public_event(hall.named()).headline


def table(hall, number, at=1):
    return rounds.round_of(hall.named(), hall.state.round(number)).tables[at - 1]


def remarks(shown):
    return {seat.entrant.player.name: seat.remark for seat in shown.seats}


def table_of_places(hall, stage=0):
    return standings.standings_of(hall.named(), hall.state.stage(stage))


def placed(hall, stage=0):
    rows = table_of_places(hall, stage).groups[0].rows
    return [(row.entrant.player.name, row.rank) for row in rows if row.placed]


def rule(hall, number, at, ranks, moved=()):
    """`ranks` is by entrant."""
    hall.direct(desk.set_result, number, at, [ranks[e] for e in hall.tables(number)[at - 1]], [], moved)


def disqualify(hall, number):
    hall.direct(lambda state: entry.disqualify(state.entrant(number)))


def test_an_unplayed_season_is_dropped():
    hall = Tournament(2, league={})
    hall.play_round()
    assert len(hall.state.stages) == 2
    hall.direct(desk.end)

    assert (len(hall.state.stages), headline(hall)) == (1, "Won by P1.")
    assert hall.ordered("rule")[-1].shown.kind == "event_ended"


def test_a_stored_league_that_was_ended_in_an_unplayed_season_goes_to_its_last_champion():
    hall = Tournament(2, league={})
    hall.play_round()
    void = ev.TableOutcome((0, 0), (0, 0), void=True, note="The event was ended.")
    hall.store(
        [ev.TableRuled(2, 1, void), ev.RoundFinished(2), ev.StageFinished(2), ev.Ended("finished")], desk=True
    )

    assert (headline(hall), list(table_of_places(hall, 2).stage.winners)) == ("Won by P1.", [])


def test_a_substitute_takes_over_neither_a_season_nor_its_ratings():
    hall = Tournament(2, league={}, in_person=True, rated=True)
    rule(hall, 1, 1, {1: 1, 2: 2})
    hall.about(1, entry.substitute, Newcomer("zed"))
    rule(hall, 1, 1, {1: 1, 2: 2})

    assert [each.player.name for each in table_of_places(hall, 1).stage.winners] == ["P1"]
    assert (set(remarks(table(hall, 1))), set(remarks(table(hall, 2)))) == ({"P1", "P2"}, {"ZED", "P2"})
    assert set(hall.ordered("rule")[-1].players) == {"p1", "p2"}
    assert "ZED" not in hall.log()[-1]
    for what in ("standings", "pairings"):
        assert {row["name"] for row in json.loads(exports.export(hall.named(), what, "json", 1).content)} == {
            "P1",
            "P2",
        }
    assert "against P1" in explanations.explanation_of(hall.named(), hall.state.entrant(2), 1).standing[1]


def test_a_substitute_who_comes_during_the_final_is_not_its_champion():
    hall = Tournament(2, stages=KNOCKOUT)
    hall.about(1, entry.substitute, Newcomer("zed"))
    hall.play_out()

    assert (headline(hall), places.place_of(hall.named(), hall.state.entrant(1)).rank) == ("Won by P1.", 0)


@pytest.mark.parametrize(
    ("kind", "tables"), [("knockout", [[2, 4]]), ("double_elimination", [[1, 3], [2, 4]])]
)
def test_a_corrected_knockout_table_seats_its_winner_at_an_unplayed_one(kind, tables):
    hall = Tournament(4, stages=[{"format": kind}])
    hall.play_round()
    rule(hall, 1, 1, {1: 2, 4: 1})

    assert sorted(sorted(leg.entrants) for leg in hall.live()) == tables
    assert remarks(table(hall, 1)) == {"P1": "", "P4": "through"}
    assert hall.ordered("rule")[-1].shown.kind == "reseated"
    hall.play_out()
    assert hall.state.status == "finished"


def test_a_correction_that_comes_too_late_says_who_stays_in():
    hall = Tournament(4, stages=KNOCKOUT)
    hall.play_round()
    rule(hall, 1, 1, {1: 2, 4: 1}, moved=hall.state.legs)

    assert table(hall, 1).note.endswith("The bracket had already gone on with P1, and that stands.")


@pytest.mark.parametrize("kind", ["knockout", "double_elimination"])
def test_two_forfeits_that_are_ruled_two_rounds_later_say_who_played_on(kind):
    hall = Tournament(8, stages=[{"format": kind}])
    hall.play_round()
    hall.play_round()
    rule(hall, 1, 1, {1: 0, 8: 0})

    assert (
        table(hall, 1).note
        == "Corrected by a director. The bracket had already gone on with P1, and that stands."
    )


def test_a_larger_table_hands_over_just_the_one_seat():
    hall = Tournament(16, table_size=4, stages=KNOCKOUT)
    hall.play_round()
    first, before = sorted(hall.tables(1)[0]), hall.tables()
    rule(hall, 1, 1, dict(zip(first, [1, 3, 2, 4], strict=True)))

    assert hall.tables() == [tuple(first[2] if e == first[1] else e for e in seats) for seats in before]


@pytest.mark.parametrize(("tied", "matches"), [("score", 1), ("replay", 4)])
def test_a_tied_final_of_four_has_one_winner_and_says_why(tied, matches):
    hall = Tournament(4, table_size=4, stages=[{"format": "knockout", "tied": tied}])
    while live := hall.live():
        hall.finish(live[0], [1 if e < 3 else e for e in live[0].entrants], [9] * 4)

    assert (len(hall.state.legs), headline(hall)) == (matches, "Won by P1, as the better seed.")
    assert remarks(table(hall, 1)) == {"P1": "wins", "P2": "", "P3": "", "P4": ""}
    assert hall.ordered("rule")[-1].shown.tie_break == "The tie went to the better seed."


def test_a_tie_that_a_director_enters_is_played_again_and_stays_rated():
    hall = Tournament(2, in_person=True, stages=[{"format": "knockout", "tied": "replay"}])
    rule(hall, 1, 1, {1: 1, 2: 1})
    assert table(hall, 1).status == "playing"
    rule(hall, 1, 1, {1: 2, 2: 1})

    assert headline(hall) == "Won by P2."
    assert len({order.match_id for order in hall.ordered("rule") if not order.ruling.void}) == 2


def test_the_tie_break_of_a_title_a_cut_and_a_promotion_is_named():
    def drawn(players, **settings):
        hall = Tournament(players, **settings)
        for leg in hall.live():
            hall.finish(leg, [1, 1], [-entrant * (entrant < 3) for entrant in leg.entrants])
        return list(table_of_places(hall, 1).notes)

    assert drawn(2) == ["P1 took first place ahead of P2 on game score."]
    assert drawn(4, tiebreaks=["wins"], stages=[{"rounds": 1}, {"format": "knockout", "cut": 2}]) == [
        "P2 made the cut ahead of P3 and P4 as the better seed."
    ]
    assert drawn(4, league={"division_size": 2})[1:] == [
        "P1 stayed up ahead of P2 on game score.",
        "P3 went up ahead of P4 as the better seed.",
    ]


@pytest.mark.parametrize("kind", ["knockout", "double_elimination"])
def test_nobody_goes_through_from_a_table_that_both_forfeit(kind):
    hall = Tournament(4, stages=[{"format": kind}])
    rule(hall, 1, 1, {1: 0, 4: 0})
    hall.play_out()

    assert table(hall, 1).note.endswith("Nobody goes through.")
    assert headline(hall) == "Won by P2."
    assert not any({1, 4} & played.table_of.keys() for played in hall.state.rounds[1:])


def test_a_walkover_title_is_played_for_once_the_other_semi_final_is_corrected():
    hall = Tournament(4, stages=KNOCKOUT)
    rule(hall, 1, 1, {1: 0, 4: 0})
    hall.play_out()
    rule(hall, 1, 1, {1: 2, 4: 1})

    assert (hall.state.status, set(hall.tables()[0])) == ("running", {2, 4})


def test_a_stored_bracket_that_went_on_from_two_forfeits_stays_as_it_was():
    hall = Tournament(4, stages=KNOCKOUT, release="director")
    hall.direct(desk.release, 0)
    both, won = ev.TableOutcome((0, 0), (0, 0), unplayed=True), ev.TableOutcome((1, 2), (0, 0))
    final = (ev.Pairing((1, hall.tables()[1][0]), label="Final", advance=1),)
    hall.store(
        [
            ev.TableRuled(1, 1, both),
            ev.TableRuled(1, 2, won),
            ev.RoundFinished(1),
            ev.RoundDrafted(2, "Final", final),
        ]
    )
    hall.direct(desk.release, 0)
    hall.play_out()

    assert headline(hall) == "Won by P1."


@pytest.mark.parametrize("ranks", [{1: 0, 2: 0}, {1: 1, 2: 0}])
def test_a_title_needs_a_game_played(ranks):
    hall = Tournament(2, stages=KNOCKOUT)
    rule(hall, 1, 1, ranks)

    assert headline(hall) == "Finished. Nobody won, as no game was played."


def test_a_knockout_that_is_ended_before_its_final_has_no_champion():
    hall = Tournament(4, stages=KNOCKOUT)
    hall.play_round()
    hall.direct(desk.end)

    assert headline(hall) == "Finished. Nobody won, as it was ended before it was decided."
    assert placed(hall) == [("P3", 3), ("P4", 3)]


def test_group_mates_meet_no_sooner_than_the_final():
    hall = Tournament(9, stages=[{"format": "round_robin", "groups": 3}, {"format": "knockout", "cut": 6}])
    hall.play_out()

    groups, knockout = hall.state.stages
    early = [each.entrants for played in knockout.rounds[:-1] for each in played.tables]
    assert all(len(set(map(groups.group_of, seats))) == len(seats) for seats in early)


def test_ending_counts_a_finished_match_and_keeps_it_dark_until_its_delay_is_out():
    hall = Tournament(2, terms={"delay_s": 6})
    hall.finish(hall.live()[0])
    hall.wait(2)
    hall.direct(desk.end)
    assert (hall.state.status, table(hall, 1).status, placed(hall)) == ("running", "playing", [])
    hall.wait(4)

    assert (table(hall, 1).status, headline(hall)) == ("finished", "Won by P1.")


def test_ending_counts_the_finished_matches_of_a_series():
    hall = Tournament(2, stages=[{"matches": 3}])
    hall.finish(hall.live()[0])
    hall.direct(desk.end)

    assert headline(hall) == "Won by P1."
    assert [order.match_id for order in hall.ordered("call_off")] == list(hall.state.legs)[1:]


def test_a_swiss_logs_a_lost_round_and_gets_it_back():
    hall = Tournament(4, release="director", stages=[{"rounds": 3}])
    hall.about(4, entry.leave)
    hall.direct(desk.release, 0)
    assert hall.log()[-1].startswith("Swiss is cut from 3 rounds to 2")
    hall.direct(entry.add, [Newcomer("p4")])

    assert table_of_places(hall).stage.rounds == 3


@pytest.mark.parametrize("kind", ["round_robin", "knockout"])
def test_a_disqualified_champion_loses_the_place_until_let_back(kind):
    hall = Tournament(4, stages=[{"format": kind}])
    hall.play_out()
    disqualify(hall, 1)
    assert (headline(hall), placed(hall)[0], len(placed(hall))) == ("Won by P2.", ("P2", 1), 3)

    hall.direct(entry.add, [Newcomer("p1")])
    assert headline(hall) == "Won by P1."


def test_a_disqualification_resigns_the_match_and_leaves_earlier_seasons():
    hall = Tournament(2, league={})
    hall.play_round()
    disqualify(hall, 1)

    assert [order.cause for order in hall.ordered("resign")] == ["disqualified"]
    assert placed(hall, 1) == [("P1", 1), ("P2", 2)]


def test_someone_who_only_forfeited_makes_no_cut():
    hall = Tournament(4, stages=[{"rounds": 1}, {"format": "knockout", "cut": 4}])
    rule(hall, 1, 1, dict.fromkeys(hall.tables()[0], 0))
    hall.play_round()

    assert set(hall.state.stages[1].groups[0]) == set(hall.tables(1)[1])


def test_the_standings_say_who_was_passed_over_at_a_cut():
    hall = Tournament(4, tiebreaks=["wins"], stages=[{"rounds": 1}, {"format": "knockout", "cut": 3}])
    rule(hall, 1, 1, {1: 0, 3: 0})
    hall.play_round()
    rows = table_of_places(hall, 1).groups[0].rows

    assert [row.entrant.entrant for row in rows if row.fate] == [2, 4]
    assert "P1 forfeited every table, and so was passed over." in table_of_places(hall, 1).notes


def test_a_forfeit_that_is_ruled_after_its_player_was_called_back_says_that_they_played_on():
    hall = Tournament(6, game=GameInfo("Trio", 3, 3), table_size=3, stages=KNOCKOUT)
    hall.play_out()
    (spare,) = set(hall.tables()[0]) - {1, 2}
    at = hall.state.rounds[0].table_of[spare]
    rule(hall, 1, at.number, {e: 0 if e == spare else 1 + (e > 2) for e in at.entrants})

    assert f"P{spare}" in table(hall, 1, at.number).note.partition("already gone on with")[2]


def test_the_standings_say_when_a_correction_came_after_the_cut():
    hall = Tournament(4, stages=[{"rounds": 1}, {"format": "knockout", "cut": 2}])
    hall.play_round()
    rule(hall, 1, 1, {1: 2, 3: 1})

    assert table_of_places(hall, 1).notes[-1] == (
        "P3 is placed above someone who fared better, but the draw that followed stands."
    )


def test_a_void_table_still_marks_who_did_not_come():
    hall = Tournament(2, no_show_s=60)
    hall.act(1, entry.take_seat)
    hall.wait(60)
    hall.direct(desk.void_result, 1, 1)

    assert remarks(table(hall, 1)) == {"P1": "", "P2": "forfeited"}


@pytest.mark.parametrize("first", ["2027-03-14T19:30", "2027-03-14T02:30", "2027-10-20T19:30"])
def test_fixtures_keep_their_local_hour(first):
    paris = ZoneInfo("Europe/Paris")
    hall = Tournament(4, start=False, zone="europe/paris", league={"fixture_days": 14})
    hall.now = round(datetime.fromisoformat(first).replace(tzinfo=paris).timestamp() * 1000)
    hall.direct(desk.start)
    planned = [each.starts_ms for each in rounds.rounds_of(hall.named(), hall.state.stages[0])]
    assert hall.state.rounds[0].ends_ms == planned[1]
    for due_ms in planned[1:]:
        hall.play_round()
        hall.wait((due_ms - hall.now) / 1000)

    assert [played.released_ms for played in hall.state.rounds] == planned
    assert datetime.fromtimestamp(planned[2] / 1000, paris).strftime("%H:%M") == first[-5:]


@pytest.mark.parametrize("zone", ["Mars/Olympus", "../../etc/passwd", "Europe"])
def test_an_unknown_zone_is_refused(zone):
    with pytest.raises(Refusal, match="There is no time zone"):
        settings_of(zone=zone)


def test_nobody_has_a_place_before_a_result_or_while_still_in_a_knockout():
    swiss, knockout = Tournament(3), Tournament(4, stages=KNOCKOUT)
    knockout.finish(knockout.live()[0])

    assert (placed(swiss), places.place_of(swiss.named(), swiss.state.entrant(1)).rank) == ([], 0)
    assert placed(knockout) == [("P4", 3)]


@pytest.mark.parametrize("size", [2, 3])
def test_a_seasons_newcomers_play_its_first_fixture(size):
    hall = Tournament(size, table_size=size, league={"division_size": size})
    for number in range(size):
        hall.enter(f"new{number}")
    hall.play_round()

    assert (hall.state.rounds[-1].stage, len(hall.live())) == (2, 2)


def test_a_round_has_one_name():
    hall = Tournament(4, league={"early": True})
    for _ in range(3):
        hall.play_round()

    assert hall.step(1).advice.endswith("(Season 2, round 1).")
    assert hall.log()[-1].startswith("Season 2, round 1 began")
    assert table(hall, 4).round_name == "Season 2, round 1"


def test_a_table_says_how_each_seat_ended():
    hall = Tournament(2)
    (leg,) = hall.live()
    heard = ev.MatchHeard(leg.match_id, (1, 2), (0, 0), 0, (), "resignation", ("played_out", "out_of_time"))
    hall.store([heard])
    hall.settle()

    shown = table(hall, 1)
    assert (shown.cause, [(s.won, s.remark) for s in shown.seats]) == (
        "out_of_time",
        [(True, ""), (False, "out of time")],
    )
    assert any(line.endswith("(out of time).") for line in hall.log())
