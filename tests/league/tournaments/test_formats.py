"""Formats, chained stages, series, points and tied knockout tables."""

from itertools import combinations

import pytest

from farside.league.tournaments.machine import desk, ranking
from farside.league.tournaments.machine.settings import GameInfo
from farside.league.tournaments.views.rounds import round_of
from farside.league.tournaments.views.standings import standings_of
from farside.league.tournaments.views.summary import brief_of, list_formats
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament, settings_of


def meetings(tournament):
    tables = [table.entrants for played in tournament.state.rounds for table in played.tables]
    return [pair for table in tables for pair in combinations(sorted(table), 2)]


@pytest.mark.parametrize(("kind", "cycles"), [("round_robin", 1), ("double_round_robin", 2)])
def test_a_round_robin_has_everyone_meet_and_its_idle_round_scores_nothing(kind, cycles):
    tournament = Tournament(5, stages=[{"format": kind}])
    tournament.play_out()

    assert sorted(meetings(tournament)) == sorted(list(combinations(range(1, 6), 2)) * cycles)
    assert tournament.places() == [(seed, seed, (5 - seed) * cycles) for seed in range(1, 6)]
    assert tournament.state.status == "finished"


def test_sixteen_in_fours_never_meet_twice_in_five_rounds():
    tournament = Tournament(16, table_size=4, stages=[{"format": "rotation", "rounds": 5}])
    tournament.play_out()

    assert len(meetings(tournament)) == len(set(meetings(tournament))) == 120


def test_ratings_decide_the_seeds_and_the_unrated_come_last():
    tournament = Tournament(start=False, stages=[{"format": "knockout"}])
    for player, rating in [("a", None), ("b", 1500), ("c", 1900), ("d", 1700)]:
        tournament.enter(player, rating=rating)
    tournament.direct(desk.start)

    assert tournament.state.stages[0].groups == [[3, 4, 2, 1]]


def test_groups_feed_a_bracket_that_opens_with_no_rematch():
    tournament = Tournament(
        8, stages=[{"format": "round_robin", "groups": 2}, {"format": "knockout", "cut": 4}]
    )
    tournament.play_out()

    assert tournament.state.stages[0].groups == [[1, 4, 5, 8], [2, 3, 6, 7]]
    assert sorted(map(sorted, tournament.tables(4))) == [[1, 3], [2, 4]]
    assert [played.name for played in tournament.state.rounds[3:]] == ["Semi-final", "Final"]
    assert [place[:2] for place in tournament.places()] == [(1, 1), (2, 2), (4, 3), (3, 3)]
    fates = standings_of(tournament.named(), tournament.state.stages[0]).groups[0].rows
    assert [row.fate for row in fates] == ["advances", "advances", "", ""]
    assert tournament.step(8).action == "done"


def test_the_stages_are_put_in_words():
    stages = [
        {"format": "round_robin", "groups": 2},
        {"cut": 6, "rounds": 1},
        {"format": "knockout", "cut": 4},
    ]

    assert brief_of(Tournament(8, stages=stages).named()).format_text == (
        "Round robin in 2 groups, then the top 6 in a Swiss of 1 round, then the top 4 in a knockout"
    )


@pytest.mark.parametrize("listed", list_formats().formats, ids=lambda listed: listed.name)
def test_a_listed_format_accepts_what_it_takes_and_is_drawn_as_it_says(listed):
    values = {
        "third_place": True,
        "rounds": 2,
        "groups": 2,
        "advance": 1,
        "tied": "seed",
        "duration_s": 60,
        "bots_after_s": 5,
    }
    tournament = Tournament(
        6, stages=[{"format": listed.name} | {name: values[name] for name in listed.takes}]
    )
    tournament.finish(tournament.live()[0])
    tournament.wait(60)
    tournament.play_out()

    stage = standings_of(tournament.named(), tournament.state.stages[0]).stage
    assert (stage.name, stage.layout, len(stage.winners) > 0) == (listed.title, listed.layout, True)


def test_the_top_two_of_each_table_advance():
    tournament = Tournament(8, table_size=4, stages=[{"format": "knockout", "advance": 2}])
    tournament.play_round()

    assert sorted(tournament.tables()[0]) == [1, 2, 3, 4]
    assert (tournament.step(1).action, tournament.step(8).action) == ("play", "out")


def test_a_corrected_grand_final_is_played_a_second_time():
    tournament = Tournament(4, stages=[{"format": "double_elimination"}])
    tournament.play_out()
    assert tournament.state.status == "finished"

    tournament.direct(
        desk.set_result, 0, 1, [1 if entrant == 2 else 2 for entrant in tournament.tables()[0]], []
    )

    assert (tournament.state.status, tournament.state.rounds[-1].name) == ("running", "Grand final reset")


def test_a_series_rotates_the_seats_and_is_ranked_once():
    tournament = Tournament(3, table_size=3, stages=[{"format": "rotation", "rounds": 1, "matches": 3}])
    for ranks in ([1, 2, 3], [1, 2, 3], [3, 1, 2]):
        tournament.finish(tournament.live()[0], ranks, [5, 5, 5])

    a, b, c = tournament.tables()[0]
    assert [match.entrants for match in tournament.state.matches.values()] == [
        (a, b, c),
        (b, c, a),
        (c, a, b),
    ]
    assert sorted(tournament.places(), key=lambda place: place[0] == c)[2] == (c, 3, 0)
    assert tournament.state.rounds[0].tables[0].outcome.scores == (15, 15, 15)


def test_points_follow_the_size_of_the_table_and_ties_share_them():
    points = [{"table_size": 4, "points": [10, 6, 3, 0]}, {"table_size": 3, "points": [9, 4, 1]}]
    tournament = Tournament(7, table_size=4, points=points, stages=[{"format": "swiss", "rounds": 1}])
    for match in tournament.live():
        tournament.finish(match, [1, 1, 3, 4][: len(match.entrants)])

    assert [points for *_, points in tournament.places()] == [8, 8, 6.5, 6.5, 3, 1, 0]


@pytest.mark.parametrize(("tiebreaks", "ranks"), [(["wins"], [1, 1]), (["wins", "game-score"], [1, 2])])
def test_tiebreaks_are_the_directors(tiebreaks, ranks):
    tournament = Tournament(2, tiebreaks=tiebreaks, stages=[{"format": "round_robin"}])
    tournament.finish(tournament.live()[0], [1, 1], [3, 9])

    assert [rank for _, rank, _ in tournament.places()] == ranks


@pytest.mark.parametrize(
    ("tied", "matches", "winner", "note"),
    [
        ("score", 1, 2, "higher game score"),
        ("seed", 1, 1, "better seed"),
        ("replay", 4, 2, "higher game score"),
    ],
)
def test_a_tied_knockout_table_has_a_stated_way_out(tied, matches, winner, note):
    tournament = Tournament(2, stages=[{"format": "knockout", "tied": tied}])
    while live := tournament.live():
        tournament.finish(live[0], [1, 1], live[0].entrants)

    assert len(tournament.state.matches) == matches
    assert ranking.winners(tournament.state, tournament.state.stages[0]) == [winner]
    assert note in round_of(tournament.named(), tournament.state.rounds[0]).tables[0].note


def test_a_result_in_a_large_field_costs_no_recount(monkeypatch):
    tournament = Tournament(200, stages=[{"format": "swiss", "rounds": 2}])
    counts, count = [], ranking._calculate
    monkeypatch.setattr(ranking, "_calculate", lambda *arguments: counts.append(1) or count(*arguments))

    for match in tournament.live():
        tournament.finish(match)
        tournament.places()

    assert len(tournament.state.rounds) == 2
    assert 1 <= len(counts) <= 3


@pytest.mark.parametrize(
    ("asked", "reason"),
    [
        ({"cap": 4, "stages": [{"rounds": 4}]}, "each has only 3 opponents"),
        ({"stages": [{}, {"format": "swiss", "cut": 3, "rounds": 3}]}, "each has only 2 opponents"),
        ({"table_size": 7}, "2 to 6 players, not for tables of 7"),
        ({"table_size": 3, "stages": [{"format": "round_robin"}]}, "use rotation"),
        ({"table_size": 4, "stages": [{"format": "knockout", "advance": 4}]}, "1 to 3 players can advance"),
        ({"stages": [{"format": "ladder"}]}, "It is one of: swiss"),
        ({"stages": [{"cut": 4}]}, "first stage"),
        ({"stages": [{"rounds": -1}]}, "1 to 200 rounds"),
        ({"stages": [{"format": "knockout", "groups": 2}]}, "groups"),
        ({"tiebreaks": ["luck"]}, "no tie-break 'luck'"),
        ({"points": [{"table_size": 3, "points": [1, 0]}]}, "points for 3 places"),
        ({"terms": {"delay_s": 4000}}, "delay_s must be from 0 to 3600"),
        ({"terms": {"time_cap_s": 60, "warning_s": 60}}, "less than time_cap_s"),
        ({"league": {}, "stages": [{}]}, "takes no stages"),
        ({"league": {"holiday_days": 3}}, "need a clock"),
        ({"league": {"division_size": 4, "promote": 3}}, "from 0 to 2"),
        ({"name": " "}, "can't be blank"),
        ({"name": "a\x1b[2J"}, "control characters"),
        ({"game": GameInfo("Fuse", 2, 4, real_time=True), "clock": {"days_per_move": 1}}, "real time"),
        ({"game": GameInfo("Solo", 1, 1)}, "nobody to pair"),
    ],
)
def test_a_format_that_cannot_work_is_refused_with_the_reason(asked, reason):
    with pytest.raises(Refusal, match=reason):
        settings_of(**asked)


def test_a_director_cannot_start_more_swiss_rounds_than_opponents_and_a_schedule_shortens_them():
    tournament = Tournament(3, start=False, starts_ms=2_000_000, stages=[{"rounds": 5}])
    with pytest.raises(Refusal, match="only 2 opponents"):
        tournament.direct(desk.start)

    tournament.wait(1_000)
    tournament.play_out()

    assert (tournament.state.status, len(tournament.state.rounds)) == ("finished", 2)
