from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farside.league.standings import (
    TIE_BREAKS,
    MatchResult,
    Scoring,
    ScoringError,
    explain,
    score_bye,
    score_table,
    standings,
)
from tests.support.fields import examples, field

CHESS = Scoring()


def game(order, scoring=CHESS, absent=""):
    return score_table(
        scoring, order, [MatchResult(tuple(order), tuple(range(1, len(order) + 1)))], set(absent)
    )


def figures(table, name):
    return {row.player: row.tie_breaks[name] for row in table}


# d leaves after round 1, and c forfeits round 3. Points: a 3, b 2, c 1, d 0.
ROUNDS = [
    [game("ab"), game("cd")],
    [game("ac"), score_bye(CHESS, "b")],
    [score_table(CHESS, "bc", [], {"c"}), score_bye(CHESS, "a")],
]


def test_unplayed_rounds_follow_the_2026_caps():
    table = standings("abcd", ROUNDS, CHESS)
    # a: b 2, c 1, a bye capped at 1.5. c: d's two missed rounds as draws, a 3, the forfeit at c's own 1.
    assert figures(table, "buchholz") == {"a": 4.5, "b": 5.5, "c": 5, "d": 1}
    assert figures(table, "buchholz-cut-1") == {"a": 3.5, "b": 4.5, "c": 4, "d": 1}
    assert figures(table, "sonneborn-berger") == {"a": 4.5, "b": 2.5, "c": 1, "d": 0}
    assert (figures(table, "wins")["b"], figures(table, "games-won")["b"]) == (2, 0)


def test_in_a_round_robin_a_forfeit_is_a_game_and_the_idle_round_is_nothing():
    rounds = [[game("ab")], [score_table(CHESS, "ac", [], {"c"})], [game("cb")]]
    assert figures(standings("abc", rounds, CHESS, round_robin=True), "buchholz") == {"a": 1, "b": 3, "c": 2}


def test_a_double_forfeit_is_no_draw_in_the_direct_encounter():
    draws = [[score_table(CHESS, p, [MatchResult(tuple(p), (1, 1))])] for p in ("ac", "bc", "ad", "be")]
    rounds = [[score_table(CHESS, "ab", [], set("ab"))], *draws]
    table = standings("abcde", rounds, CHESS, ["direct-encounter"], round_robin=True)
    assert [(row.player, row.points, row.rank) for row in table[:3]] == [
        ("c", 1, 1),
        ("a", 1, 2),
        ("b", 1, 2),
    ]


def test_at_larger_tables_a_round_is_worth_the_mean_of_its_opponents():
    threes = Scoring(3)
    table = standings("abc", [[game("abc", threes)], [game("bac", threes)], [game("acb", threes)]], threes)
    assert [row.points for row in table] == [5, 3, 1]
    assert figures(table, "buchholz") == {"a": 6, "b": 9, "c": 12}
    assert figures(table, "sonneborn-berger") == {"a": 9, "b": 7, "c": 3}


def test_the_directors_order_decides():
    rounds = [[game("ba"), game("dc")], [game("ad"), game("cb")], [game("ac"), game("be")]]
    by_encounter = standings("abcdef", rounds, CHESS, ["direct-encounter"])
    assert [(row.player, row.decided_by) for row in by_encounter[:2]] == [
        (p, "direct-encounter") for p in "ba"
    ]
    assert standings("abcdef", rounds, CHESS, ["buchholz", "direct-encounter"])[0].player == "a"
    assert [row.rank for row in standings("abcdef", rounds, CHESS, [])] == [1, 1, 3, 3, 5, 5]


def test_an_explanation_shows_every_sum():
    assert explain("c", "abcd", ROUNDS, CHESS, ["buchholz-cut-1"], names={"c": "Cy", "a": "Ada"}) == [
        "Cy is in place 3 of 4, with 1 point.",
        "Round 1: 1 point for a win against d.",
        "Round 2: 0 points for a loss against Ada.",
        "Round 3: 0 points for a forfeit against b.",
        "Buchholz Cut-1 is 4. It leaves out round 3, which is worth the least among those missed by choice: "
        "the opponents' scores, round by round, are 1 + 3. "
        "Rounds after an opponent left count as draws in that opponent's score.",
        "Nobody else has these points, so no tie-break was needed.",
    ]


def test_an_explanation_names_whom_a_tie_break_separated():
    text = explain(
        "a",
        "abcd",
        [[game("ab"), game("cd")], [game("bc")], [game("ac"), game("bd")], [game("cd")]],
        CHESS,
        ["direct-encounter"],
    )
    assert text[-1] == "Among those still level, that puts this player ahead of b and c."
    assert "Direct encounter was not needed: the place was already settled." in explain(
        "a", "abcd", ROUNDS, CHESS
    )


@examples(40)
@given(st.integers(2, 14), st.integers(2, 5), st.integers(0, 5), st.integers(0, 999))
def test_places_do_not_depend_on_the_order_of_players_or_tables(count, size, rounds, seed):
    dice, scoring, outcomes = Random(seed), Scoring(size), []
    for _ in range(rounds):
        present = dice.sample(field(count), dice.randint(count - 2, count))
        tables = [tuple(present[first : first + size]) for first in range(0, len(present), size)]
        outcomes.append(
            [
                score_table(
                    scoring,
                    t,
                    [MatchResult(t, tuple(dice.randint(1, size) for _ in t))],
                    t[: dice.random() < 0.2],
                )
                if len(t) > 1
                else score_bye(scoring, t[0], dice.choice(["pairing-bye", "half-bye"]))
                for t in tables
            ]
        )
    order = dice.sample(TIE_BREAKS, 4)
    table = standings(field(count), outcomes, scoring, order)
    mirrored = standings(field(count)[::-1], [each[::-1] for each in outcomes], scoring, order)
    assert {row.player: row for row in table} == {row.player: row for row in mirrored}
    assert sum(row.points for row in table) == pytest.approx(
        sum(sum(o.points) for r in outcomes for o in r), abs=1e-4
    )
    for row in table:
        assert row.rank == 1 + sum(other.rank < row.rank for other in table)
        assert f"place {row.rank} of" in explain(row.player, field(count), outcomes, scoring, order)[0]


@pytest.mark.parametrize(
    ("rounds", "order", "reason"),
    [
        ([[game("ab"), game("ac")]], [], "twice"),
        ([[game("ax")]], [], "not among"),
        ([], ["luck"], "no tie-break"),
    ],
)
def test_bad_input_is_refused(rounds, order, reason):
    with pytest.raises(ScoringError, match=reason):
        standings("abc", rounds, CHESS, order)
