from random import Random

import pytest

from farside.games.kit import Result
from farside.games.lab.comparison import Estimate, Measures
from farside.games.lab.summary import SimulatedMatch, summarise


def match(winner, moves=1, seats=2, sides=()):
    ranks = tuple(1 if winner in (None, sides[seat] if sides else seat) else 2 for seat in range(seats))
    return SimulatedMatch(("a",) * seats, Result(ranks, (0,) * seats), moves, b"", {}, sides)


def measured(matches):
    measures = Measures()
    list(measures.noting(matches))
    return measures


def test_a_difference_of_means_has_the_interval_of_students_paired_test():
    # Student's own data, the hours of sleep gained, in tenths. R's t.test gives 0.7001 to 2.4599.
    one = measured(match(0, moves) for moves in (7, -16, -2, -12, -1, 34, 37, 8, 0, 20))
    other = measured(match(0, moves) for moves in (19, 8, 11, 1, -1, 44, 55, 16, 46, 34))

    gap = other.differences(one)["moves"]

    assert (gap.value, gap.low, gap.high) == pytest.approx((15.8, 7.001, 24.599), abs=0.02)


def test_luck_that_both_runs_share_is_left_out():
    lengths = range(0, 1000, 50)
    one, other = (measured(match(0, moves + more) for moves in lengths) for more in (0, 3))

    assert other.differences(one)["moves"] == Estimate(3, 3, 3)
    assert other.estimates()["moves"].high - other.estimates()["moves"].low > 200


def test_the_interval_of_a_seats_share_holds_the_truth_19_times_in_20():
    dice, held = Random(1), 0
    for _ in range(200):
        deals = [(dice.random(), dice.random()) for _ in range(60)]
        one = measured(match(None if tie < 0.1 else int(luck > 0.4)) for luck, tie in deals)
        other = measured(match(None if tie < 0.4 else int(luck > 0.7)) for luck, tie in deals)
        gap = other.differences(one)["seat/0"]
        held += gap.low <= 0.3 <= gap.high

    assert 180 <= held <= 198


def test_a_seat_is_held_to_an_even_share_of_the_decided_matches():
    two = [match(winner) for winner in (0, 0, 0, 1, None)]
    four = measured(match(winner, seats=4) for winner in (0, 0, 0, 1, None))
    pairs = measured(match(winner, seats=4, sides=(0, 1, 0, 1)) for winner in (0, 0, 0, 1, None))

    assert [each.estimates()["seat/0"].value for each in (measured(two), four, pairs)] == [0.25, 0.5, 0.25]
    assert four.differences(measured(two))["seat/0"].value == 0.25
    assert "seat/3" not in four.differences(measured(two))
    summary = summarise(two, ["a", "a"])
    assert (summary.decided, summary.by_seat[0].share_of_decided.rate) == (4, 0.75)


def test_one_match_gives_no_interval_and_ties_give_no_seat_a_share():
    one, other = measured([match(None, 5)]), measured([match(0, 7)])

    assert other.differences(one)["moves"] == Estimate(2, None, None)
    assert "seat/0" not in one.estimates() | other.differences(one)
