from random import Random

import pytest

from farside.cli.train import _grades_in_words
from farside.games.analysis.value import chances_from
from farside.games.lab.training.fitting import fit
from farside.games.lab.training.grading import grades_of
from farside.games.lab.training.self_play import POSITIONS, Lesson


def lesson(won, score, is_careless=False, **features):
    return Lesson([[features]] * POSITIONS, [float(won)], (score,), True, is_careless)


def test_a_team_is_fitted_to_the_wins_of_careful_play_and_not_to_its_score():
    lot, lessons = Random(0), []
    for number in range(1200):
        fuel, score, is_careless = number % 2, lot.randrange(100), number % 4 > 1
        chance = [[0.5, 0.9], [0.1, 0.5]][is_careless][fuel]
        lessons.append(lesson(lot.random() < chance, score, is_careless, fuel=fuel, points=score))

    team = fit(lessons)

    for points in (20, 80):
        chances = [chances_from(team, [{"fuel": fuel, "points": points}])[0] for fuel in (0, 1)]
        assert chances == pytest.approx([0.5, 0.9], abs=0.06)


@pytest.mark.parametrize("won", [0, 1])
def test_a_team_that_always_wins_or_always_loses_can_be_fitted(won):
    team = fit([lesson(won, 0, fuel=number % 2) for number in range(40)])

    assert chances_from(team, [{"fuel": 1}]) == pytest.approx([won], abs=0.05)


@pytest.mark.parametrize(("is_telling", "brier"), [(True, 0), (False, 0.25)])
def test_partners_are_graded_as_a_side_and_a_model_that_only_guesses_is_named(is_telling, brier):
    def won_by(side):
        won = tuple(int(seat % 2 == side) for seat in range(4))
        features = [{"tricks": each * is_telling} for each in won]
        return Lesson([features] * POSITIONS, [each / 2 for each in won], won, False, False, (0, 1, 0, 1))

    lessons = [won_by(number % 2) for number in range(40)]
    grades = grades_of(fit(lessons), lessons)

    assert (grades.brier, grades.brier_of_a_guess) == (pytest.approx(brier, abs=0.01), 0.25)
    assert ("no better than a guess" in _grades_in_words({"4 players": grades})) != is_telling
