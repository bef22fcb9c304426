import pytest

from farside.league.standings import MatchResult, Scoring, ScoringError, score_bye, score_table

FOURS = Scoring(4, {4: (6, 3, 1, 0)})
AB, BA, ABCD = ("a", "b"), ("b", "a"), tuple("abcd")


def test_tied_players_share_the_points_of_their_places():
    assert score_table(FOURS, ABCD, [MatchResult(ABCD, (2, 1, 2, 4))]).points == (2, 6, 2, 0)


def test_a_size_without_points_of_its_own_spans_the_same_range():
    assert FOURS.by_place(3) == (6, 3, 0)
    assert (Scoring().by_place(2), Scoring(4).by_place(4)) == ((1, 0), (3, 2, 1, 0))


def test_several_matches_rank_the_table_once_or_each_count():
    matches = [
        MatchResult(AB, (1, 2), (5, 1)),
        MatchResult(BA, (1, 2), (4, 3)),
        MatchResult(AB, (1, 2), (2, 0)),
    ]
    once = score_table(Scoring(matches=3), AB, matches)
    assert (once.points, once.ranks, once.scores) == ((1, 0), (1, 2), (10, 5))
    assert score_table(Scoring(matches=3, sum_matches=True), AB, matches).points == (2, 1)


def test_an_absent_player_comes_last_and_the_others_still_played():
    outcome = score_table(FOURS, ABCD, [MatchResult(ABCD, (1, 2, 3, 4))], absent={"a"})
    assert (outcome.points, outcome.ranks, outcome.kind) == ((0, 6, 3, 1), (4, 1, 2, 3), "played")


@pytest.mark.parametrize(("absent", "points"), [("b", (1, 0)), ("ab", (0, 0)), ("", (0, 0))])
def test_forfeits_and_void_tables(absent, points):
    outcome = score_table(Scoring(), AB, [], absent=set(absent))
    assert (outcome.points, outcome.kind) == (points, "forfeit")


def test_byes_are_a_win_a_draw_or_nothing_unless_set():
    kinds = ("pairing-bye", "half-bye", "zero-bye")
    assert [score_bye(FOURS, "a", kind).points[0] for kind in kinds] == [6, 2.5, 0]
    assert [score_bye(Scoring(bye=0.5, requested_bye=0), "a", kind).points[0] for kind in kinds] == [
        0.5,
        0,
        0,
    ]


@pytest.mark.parametrize("places", [{3: (1, 0)}, {2: (0, 1)}, {2: (1, 1)}, {2: (float("nan"), 0)}])
def test_senseless_points_are_refused(places):
    with pytest.raises(ScoringError):
        Scoring(places=places)


@pytest.mark.parametrize("match", [MatchResult(AB, (1,)), MatchResult(("a", "x"), (1, 2))])
def test_a_result_must_fit_its_table(match):
    with pytest.raises(ScoringError):
        score_table(Scoring(), AB, [match])
