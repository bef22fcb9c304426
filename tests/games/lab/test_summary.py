from collections import Counter

import pytest

from farside.games.kit import Result
from farside.games.lab.summary import Rate, SimulatedMatch, Spread, Usage, spread, summarise, wilson


@pytest.mark.parametrize(
    ("wins", "matches", "low", "high"),
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (1, 29, 0.0061, 0.1718)],
)
def test_the_interval_is_wilsons(wins, matches, low, high):
    assert wilson(wins, matches) == Rate(round(wins / matches, 4), low, high)


def test_a_spread_gives_values_that_occurred():
    assert spread(Counter(range(1, 21))) == Spread(mean=10.5, min=1, p10=2, median=10, p90=18, max=20)


def test_wins_and_moves_follow_a_bot_from_seat_to_seat():
    simulated = [
        SimulatedMatch(("a", "b"), Result((1, 2), (5, 1)), 4, b"", {"dig": [3, 1]}),
        SimulatedMatch(("b", "a"), Result((2, 1), (0, 9)), 6, b"", {"dig": [2, 2], "aim": [2, 0]}),
        SimulatedMatch(("a", "b"), Result((1, 1), (1, 1), "round_limit"), 2, b"", {"dig": [1, 1]}),
    ]

    summary = summarise(simulated, ["a", "b"], ["dig", "aim", "rest"])

    assert (summary.wins, summary.wins_by_bot, summary.hit_limit) == ([1, 1], {"a": 2, "b": 0}, 1)
    assert (summary.by_bot["a"].scores.mean, summary.by_seat[0].scores.mean) == (5, 2)
    assert summary.move_kinds == {"dig": Usage(10, 3, 5), "aim": Usage(2, 1, 0), "rest": Usage(0, 0, 0)}
    assert (summary.moves, summary.lengths.median, summary.team_win_rate) == (12, 4, None)


def test_a_team_wins_together_and_no_seat_wins_alone():
    results = [Result((1, 1), (7, 7), won=won) for won in (True, False, False, False)]

    summary = summarise([SimulatedMatch(("a", "a"), result, 1, b"", {}) for result in results], ["a", "a"])

    assert (summary.team_wins, summary.team_win_rate.rate, summary.wins) == (1, 0.25, [0, 0])
