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


def headline(tournament):
    return summary.public_event(tournament.named()).headline


def table(tournament, number, at=1):
    return rounds.round_of(tournament.named(), tournament.state.round(number)).tables[at - 1]


def remarks(shown):
    return {seat.entrant.player.name: seat.remark for seat in shown.seats}


def table_of_places(tournament, stage=0):
    return standings.standings_of(tournament.named(), tournament.state.stage(stage))


def placed(tournament, stage=0):
    rows = table_of_places(tournament, stage).groups[0].rows
    return [(row.entrant.player.name, row.rank) for row in rows if row.placed]


def rule(tournament, number, at, ranks, moved=()):
    """`ranks` is by entrant."""
    tournament.direct(
        desk.set_result, number, at, [ranks[e] for e in tournament.tables(number)[at - 1]], [], moved
    )


def disqualify(tournament, number):
    tournament.direct(lambda state: entry.disqualify(state.entrant(number)))


def test_an_unplayed_season_is_dropped():
    tournament = Tournament(2, league={})
    tournament.play_round()
    assert len(tournament.state.stages) == 2
    tournament.direct(desk.end)

    assert (len(tournament.state.stages), headline(tournament)) == (1, "Won by P1.")
    assert tournament.ordered("rule")[-1].shown.kind == "event_ended"


def test_a_stored_league_that_was_ended_in_an_unplayed_season_goes_to_its_last_champion():
    tournament = Tournament(2, league={})
    tournament.play_round()
    void = ev.TableOutcome((0, 0), (0, 0), void=True, note="The event was ended.")
    tournament.store(
        [ev.TableRuled(2, 1, void), ev.RoundFinished(2), ev.StageFinished(2), ev.Ended("finished")], desk=True
    )

    assert (headline(tournament), list(table_of_places(tournament, 2).stage.winners)) == ("Won by P1.", [])


def test_a_substitute_takes_over_neither_a_season_nor_its_ratings():
    tournament = Tournament(2, league={}, in_person=True, rated=True)
    rule(tournament, 1, 1, {1: 1, 2: 2})
    tournament.about(1, entry.substitute, Newcomer("zed"))
    rule(tournament, 1, 1, {1: 1, 2: 2})

    assert [each.player.name for each in table_of_places(tournament, 1).stage.winners] == ["P1"]
    assert (set(remarks(table(tournament, 1))), set(remarks(table(tournament, 2)))) == (
        {"P1", "P2"},
        {"ZED", "P2"},
    )
    assert set(tournament.ordered("rule")[-1].players) == {"p1", "p2"}
    assert "ZED" not in tournament.log()[-1]
    for what in ("standings", "pairings"):
        assert {
            row["name"] for row in json.loads(exports.export(tournament.named(), what, "json", 1).content)
        } == {
            "P1",
            "P2",
        }
    assert (
        "against P1"
        in explanations.explanation_of(tournament.named(), tournament.state.entrant(2), 1).standing[1]
    )


def test_a_substitute_who_comes_during_the_final_is_not_its_champion():
    tournament = Tournament(2, stages=KNOCKOUT)
    tournament.about(1, entry.substitute, Newcomer("zed"))
    tournament.play_out()

    assert (headline(tournament), places.place_of(tournament.named(), tournament.state.entrant(1)).rank) == (
        "Won by P1.",
        0,
    )


@pytest.mark.parametrize(
    ("kind", "tables"), [("knockout", [[2, 4]]), ("double_elimination", [[1, 3], [2, 4]])]
)
def test_a_corrected_knockout_table_seats_its_winner_at_an_unplayed_one(kind, tables):
    tournament = Tournament(4, stages=[{"format": kind}])
    tournament.play_round()
    rule(tournament, 1, 1, {1: 2, 4: 1})

    assert sorted(sorted(match.entrants) for match in tournament.live()) == tables
    assert remarks(table(tournament, 1)) == {"P1": "", "P4": "through"}
    assert tournament.ordered("rule")[-1].shown.kind == "reseated"
    tournament.play_out()
    assert tournament.state.status == "finished"


def test_a_correction_that_comes_too_late_says_who_stays_in():
    tournament = Tournament(4, stages=KNOCKOUT)
    tournament.play_round()
    rule(tournament, 1, 1, {1: 2, 4: 1}, moved=tournament.state.matches)

    assert table(tournament, 1).note.endswith("The bracket had already gone on with P1, and that stands.")


@pytest.mark.parametrize("kind", ["knockout", "double_elimination"])
def test_two_forfeits_that_are_ruled_two_rounds_later_say_who_played_on(kind):
    tournament = Tournament(8, stages=[{"format": kind}])
    tournament.play_round()
    tournament.play_round()
    rule(tournament, 1, 1, {1: 0, 8: 0})

    assert (
        table(tournament, 1).note
        == "Corrected by a director. The bracket had already gone on with P1, and that stands."
    )


def test_a_larger_table_hands_over_just_the_one_seat():
    tournament = Tournament(16, table_size=4, stages=KNOCKOUT)
    tournament.play_round()
    first, before = sorted(tournament.tables(1)[0]), tournament.tables()
    rule(tournament, 1, 1, dict(zip(first, [1, 3, 2, 4], strict=True)))

    assert tournament.tables() == [tuple(first[2] if e == first[1] else e for e in seats) for seats in before]


@pytest.mark.parametrize(("tied", "matches"), [("score", 1), ("replay", 4)])
def test_a_tied_final_of_four_has_one_winner_and_says_why(tied, matches):
    tournament = Tournament(4, table_size=4, stages=[{"format": "knockout", "tied": tied}])
    while live := tournament.live():
        tournament.finish(live[0], [1 if e < 3 else e for e in live[0].entrants], [9] * 4)

    assert (len(tournament.state.matches), headline(tournament)) == (
        matches,
        "Won by P1, as the better seed.",
    )
    assert remarks(table(tournament, 1)) == {"P1": "wins", "P2": "", "P3": "", "P4": ""}
    assert tournament.ordered("rule")[-1].shown.tie_break == "The tie went to the better seed."


def test_a_tie_that_a_director_enters_is_played_again_and_stays_rated():
    tournament = Tournament(2, in_person=True, stages=[{"format": "knockout", "tied": "replay"}])
    rule(tournament, 1, 1, {1: 1, 2: 1})
    assert table(tournament, 1).status == "playing"
    rule(tournament, 1, 1, {1: 2, 2: 1})

    assert headline(tournament) == "Won by P2."
    assert len({order.match_id for order in tournament.ordered("rule") if not order.ruling.void}) == 2


def test_the_tie_break_of_a_title_a_cut_and_a_promotion_is_named():
    def drawn(players, **settings):
        tournament = Tournament(players, **settings)
        for match in tournament.live():
            tournament.finish(match, [1, 1], [-entrant * (entrant < 3) for entrant in match.entrants])
        return list(table_of_places(tournament, 1).notes)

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
    tournament = Tournament(4, stages=[{"format": kind}])
    rule(tournament, 1, 1, {1: 0, 4: 0})
    tournament.play_out()

    assert table(tournament, 1).note.endswith("Nobody goes through.")
    assert headline(tournament) == "Won by P2."
    assert not any({1, 4} & played.table_of.keys() for played in tournament.state.rounds[1:])


def test_a_walkover_title_is_played_for_once_the_other_semi_final_is_corrected():
    tournament = Tournament(4, stages=KNOCKOUT)
    rule(tournament, 1, 1, {1: 0, 4: 0})
    tournament.play_out()
    rule(tournament, 1, 1, {1: 2, 4: 1})

    assert (tournament.state.status, set(tournament.tables()[0])) == ("running", {2, 4})


def test_a_stored_bracket_that_went_on_from_two_forfeits_stays_as_it_was():
    tournament = Tournament(4, stages=KNOCKOUT, release="director")
    tournament.direct(desk.release, 0)
    both, won = ev.TableOutcome((0, 0), (0, 0), unplayed=True), ev.TableOutcome((1, 2), (0, 0))
    final = (ev.Pairing((1, tournament.tables()[1][0]), label="Final", advance=1),)
    tournament.store(
        [
            ev.TableRuled(1, 1, both),
            ev.TableRuled(1, 2, won),
            ev.RoundFinished(1),
            ev.RoundDrafted(2, "Final", final),
        ]
    )
    tournament.direct(desk.release, 0)
    tournament.play_out()

    assert headline(tournament) == "Won by P1."


@pytest.mark.parametrize("ranks", [{1: 0, 2: 0}, {1: 1, 2: 0}])
def test_a_title_needs_a_game_played(ranks):
    tournament = Tournament(2, stages=KNOCKOUT)
    rule(tournament, 1, 1, ranks)

    assert headline(tournament) == "Finished. Nobody won, as no game was played."


def test_a_knockout_that_is_ended_before_its_final_has_no_champion():
    tournament = Tournament(4, stages=KNOCKOUT)
    tournament.play_round()
    tournament.direct(desk.end)

    assert headline(tournament) == "Finished. Nobody won, as it was ended before it was decided."
    assert placed(tournament) == [("P3", 3), ("P4", 3)]


def test_group_mates_meet_no_sooner_than_the_final():
    tournament = Tournament(
        9, stages=[{"format": "round_robin", "groups": 3}, {"format": "knockout", "cut": 6}]
    )
    tournament.play_out()

    groups, knockout = tournament.state.stages
    early = [each.entrants for played in knockout.rounds[:-1] for each in played.tables]
    assert all(len(set(map(groups.group_of, seats))) == len(seats) for seats in early)


def test_ending_counts_a_finished_match_and_keeps_it_dark_until_its_delay_is_out():
    tournament = Tournament(2, terms={"delay_s": 6})
    tournament.finish(tournament.live()[0])
    tournament.wait(2)
    tournament.direct(desk.end)
    assert (tournament.state.status, table(tournament, 1).status, placed(tournament)) == (
        "running",
        "playing",
        [],
    )
    tournament.wait(4)

    assert (table(tournament, 1).status, headline(tournament)) == ("finished", "Won by P1.")


def test_ending_counts_the_finished_matches_of_a_series():
    tournament = Tournament(2, stages=[{"matches": 3}])
    tournament.finish(tournament.live()[0])
    tournament.direct(desk.end)

    assert headline(tournament) == "Won by P1."
    assert [order.match_id for order in tournament.ordered("call_off")] == list(tournament.state.matches)[1:]


def test_a_swiss_logs_a_lost_round_and_gets_it_back():
    tournament = Tournament(4, release="director", stages=[{"rounds": 3}])
    tournament.about(4, entry.leave)
    tournament.direct(desk.release, 0)
    assert tournament.log()[-1].startswith("Swiss is cut from 3 rounds to 2")
    tournament.direct(entry.add, [Newcomer("p4")])

    assert table_of_places(tournament).stage.rounds == 3


@pytest.mark.parametrize("kind", ["round_robin", "knockout"])
def test_a_disqualified_champion_loses_the_place_until_let_back(kind):
    tournament = Tournament(4, stages=[{"format": kind}])
    tournament.play_out()
    disqualify(tournament, 1)
    assert (headline(tournament), placed(tournament)[0], len(placed(tournament))) == (
        "Won by P2.",
        ("P2", 1),
        3,
    )

    tournament.direct(entry.add, [Newcomer("p1")])
    assert headline(tournament) == "Won by P1."


def test_a_disqualification_resigns_the_match_and_leaves_earlier_seasons():
    tournament = Tournament(2, league={})
    tournament.play_round()
    disqualify(tournament, 1)

    assert [order.cause for order in tournament.ordered("resign")] == ["disqualified"]
    assert placed(tournament, 1) == [("P1", 1), ("P2", 2)]


def test_someone_who_only_forfeited_makes_no_cut():
    tournament = Tournament(4, stages=[{"rounds": 1}, {"format": "knockout", "cut": 4}])
    rule(tournament, 1, 1, dict.fromkeys(tournament.tables()[0], 0))
    tournament.play_round()

    assert set(tournament.state.stages[1].groups[0]) == set(tournament.tables(1)[1])


def test_the_standings_say_who_was_passed_over_at_a_cut():
    tournament = Tournament(4, tiebreaks=["wins"], stages=[{"rounds": 1}, {"format": "knockout", "cut": 3}])
    rule(tournament, 1, 1, {1: 0, 3: 0})
    tournament.play_round()
    rows = table_of_places(tournament, 1).groups[0].rows

    assert [row.entrant.entrant for row in rows if row.fate] == [2, 4]
    assert "P1 forfeited every table, and so was passed over." in table_of_places(tournament, 1).notes


def test_a_forfeit_that_is_ruled_after_its_player_was_called_back_says_that_they_played_on():
    tournament = Tournament(6, game=GameInfo("Trio", 3, 3), table_size=3, stages=KNOCKOUT)
    tournament.play_out()
    (spare,) = set(tournament.tables()[0]) - {1, 2}
    at = tournament.state.rounds[0].table_of[spare]
    rule(tournament, 1, at.number, {e: 0 if e == spare else 1 + (e > 2) for e in at.entrants})

    assert f"P{spare}" in table(tournament, 1, at.number).note.partition("already gone on with")[2]


def test_the_standings_say_when_a_correction_came_after_the_cut():
    tournament = Tournament(4, stages=[{"rounds": 1}, {"format": "knockout", "cut": 2}])
    tournament.play_round()
    rule(tournament, 1, 1, {1: 2, 3: 1})

    assert table_of_places(tournament, 1).notes[-1] == (
        "P3 is placed above someone who fared better, but the draw that followed stands."
    )


def test_a_void_table_still_marks_who_did_not_come():
    tournament = Tournament(2, no_show_s=60)
    tournament.act(1, entry.take_seat)
    tournament.wait(60)
    tournament.direct(desk.void_result, 1, 1)

    assert remarks(table(tournament, 1)) == {"P1": "", "P2": "forfeited"}


@pytest.mark.parametrize("first", ["2027-03-14T19:30", "2027-03-14T02:30", "2027-10-20T19:30"])
def test_fixtures_keep_their_local_hour(first):
    paris = ZoneInfo("Europe/Paris")
    tournament = Tournament(4, start=False, zone="europe/paris", league={"fixture_days": 14})
    tournament.now = round(datetime.fromisoformat(first).replace(tzinfo=paris).timestamp() * 1000)
    tournament.direct(desk.start)
    planned = [each.starts_ms for each in rounds.rounds_of(tournament.named(), tournament.state.stages[0])]
    assert tournament.state.rounds[0].ends_ms == planned[1]
    for due_ms in planned[1:]:
        tournament.play_round()
        tournament.wait((due_ms - tournament.now) / 1000)

    assert [played.released_ms for played in tournament.state.rounds] == planned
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
    tournament = Tournament(size, table_size=size, league={"division_size": size})
    for number in range(size):
        tournament.enter(f"new{number}")
    tournament.play_round()

    assert (tournament.state.rounds[-1].stage, len(tournament.live())) == (2, 2)


def test_a_round_has_one_name():
    tournament = Tournament(4, league={"early": True})
    for _ in range(3):
        tournament.play_round()

    assert tournament.step(1).advice.endswith("(Season 2, round 1).")
    assert tournament.log()[-1].startswith("Season 2, round 1 began")
    assert table(tournament, 4).round_name == "Season 2, round 1"


def test_a_table_says_how_each_seat_ended():
    tournament = Tournament(2)
    (match,) = tournament.live()
    heard = ev.MatchHeard(match.match_id, (1, 2), (0, 0), 0, (), "resignation", ("played_out", "out_of_time"))
    tournament.store([heard])
    tournament.settle()

    shown = table(tournament, 1)
    assert (shown.cause, [(s.won, s.remark) for s in shown.seats]) == (
        "out_of_time",
        [(True, ""), (False, "out of time")],
    )
    assert any(line.endswith("(out of time).") for line in tournament.log())
