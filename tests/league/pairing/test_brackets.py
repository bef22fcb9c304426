from collections import Counter
from functools import partial
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farside.league.pairing import PairingError, Sizes, elimination, finishing_order, knockout_tables
from tests.support.fields import everyone, examples, field, numbers, seats


def play_out(draw, finish=lambda table: sorted(table, key=int), leave=lambda tables: ()):
    results, withdrawn, shown = [], set(), []
    while not (bracket := draw(results, withdrawn=withdrawn)).finished:
        seated = everyone(bracket.tables)
        assert len(set(seated)) == len(seated)
        assert not set(seated) & (withdrawn | set(bracket.places))
        assert len(results) < 60
        shown.append(bracket.tables)
        results.append([finish(table) for table in seats(bracket.tables)])
        withdrawn.update(leave(bracket.tables))
    return bracket, results, shown


def at_random(seed, count, leaving):
    dice = Random(seed)
    return (
        lambda table: dice.sample(table, len(table)),
        lambda _: [player for player in field(count) if dice.random() < leaving],
    )


def test_byes_go_to_the_best_seeds():
    assert numbers(elimination(field(5), []).tables) == [[1], [4, 5], [2], [3]]


def test_single_elimination_places_by_the_round_reached():
    bracket, _, shown = play_out(partial(elimination, field(6)))
    assert bracket.places == {"1": 1, "2": 2, "3": 3, "4": 3, "5": 5, "6": 5}
    assert [tables[0].label for tables in shown] == ["Quarter-final", "Semi-final", "Final"]


def test_double_elimination_places_by_the_round_reached():
    bracket, _, _ = play_out(partial(elimination, field(8), double=True))
    assert [bracket.places[player] for player in field(8)] == [1, 2, 3, 4, 5, 5, 7, 7]


@pytest.mark.parametrize("reset", [True, False])
def test_the_grand_final_is_reset_only_if_asked(reset):
    bracket = elimination(field(2), [[["1", "2"]], [["2", "1"]]], double=True, reset=reset)
    assert [table.label for table in bracket.tables] == (["Grand final reset"] if reset else [])
    assert bracket.places == ({} if reset else {"2": 1, "1": 2})


@examples(80)
@given(st.integers(2, 40), st.booleans(), st.integers(0, 999))
def test_players_go_out_after_exactly_their_losses(count, double, seed):
    bracket, results, _ = play_out(
        partial(elimination, field(count), double=double), *at_random(seed, count, 0)
    )
    losses = Counter(table[1] for tables in results for table in tables if len(table) == 2)
    for player, place in bracket.places.items():
        assert losses[player] < 1 + double if place == 1 else losses[player] == 1 + double
        assert place == 1 + sum(other < place for other in bracket.places.values())
    assert sorted(bracket.places) == sorted(bracket.reasons) == sorted(field(count))


@examples(120)
@given(st.integers(2, 24), st.booleans(), st.integers(0, 999))
def test_withdrawals_never_stall_a_bracket(count, double, seed):
    bracket, _, _ = play_out(partial(elimination, field(count), double=double), *at_random(seed, count, 0.15))
    assert sorted(bracket.places) == sorted(field(count))
    assert list(bracket.places.values()).count(1) <= 1


@pytest.mark.parametrize("gone", ["withdrawn", "forfeited"])
def test_of_two_who_are_both_gone_neither_advances(gone):
    results = [[["1", "4"], ["2", "3"]]] if gone == "forfeited" else [[["2", "3"]]]

    assert elimination(field(4), results, **{gone: {"1", "4"}}).places == {"2": 1, "1": 3, "3": 3, "4": 3}
    assert elimination(field(2), [], withdrawn={"1", "2"}).places == {"1": 2, "2": 2}


def test_a_withdrawal_is_a_walkover():
    tables = elimination(field(4), [], withdrawn={"1"}).tables
    assert numbers(tables) == [[4], [2, 3]]
    assert "withdrawn" in tables[0].reason


def test_a_correction_that_later_rounds_contradict_is_refused():
    with pytest.raises(PairingError, match="Seeds 2 and 4 should have met"):
        elimination(field(4), [[["4", "1"], ["2", "3"]], [["1", "2"]]])


def test_the_top_two_of_each_table_advance():
    bracket, _, shown = play_out(partial(knockout_tables, field(16), sizes=Sizes(4, 3, 4), advance=2))
    assert [len(tables) for tables in shown] == [4, 2, 1]
    assert (numbers(shown[0])[0], numbers(shown[2]), shown[2][0].label) == (
        [1, 8, 9, 16],
        [[1, 2, 3, 4]],
        "Final",
    )
    assert [bracket.places[player] for player in field(10)] == [1, 2, 3, 4, 5, 5, 7, 7, 9, 9]


def test_the_best_of_the_rest_fill_a_final_that_would_be_too_small():
    _, _, shown = play_out(partial(knockout_tables, field(8), sizes=Sizes(4, 4, 4), advance=1))
    assert numbers(shown[1]) == [[1, 2, 3, 4]]
    assert "called back" in shown[1][0].reason


@examples(200)
@given(st.integers(6, 60), st.integers(2, 6), st.integers(0, 3), st.integers(1, 5), st.integers(0, 999))
def test_every_knockout_ends_and_places_everyone(count, size, slack, advance, seed):
    sizes = Sizes(size, max(2, size - slack), size + seed % 2)
    draw = partial(knockout_tables, field(count), sizes=sizes, advance=min(advance, size - 1))
    bracket, results, _ = play_out(draw, *at_random(seed, count, 0.05 * (seed % 3)))
    assert sorted(bracket.places) == sorted(field(count))
    assert all(len(t) == 1 or sizes.smallest <= len(t) <= sizes.largest for tables in results for t in tables)
    if seed % 3 == 0:
        [final] = results[-1]
        assert [bracket.places[player] for player in final] == list(range(1, len(final) + 1))


def test_a_tied_table_goes_to_the_game_score_and_then_the_seed():
    order, why = finishing_order("dcba", (1, 1, 1, 4), (5, 5, 7, 9), list("abcd"))
    assert order == tuple("bcda")
    assert "better seed" in why
    assert finishing_order("ab", (2, 1), (), list("ab")) == (("b", "a"), "")
