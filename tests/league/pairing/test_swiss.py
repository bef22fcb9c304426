from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farside.league.pairing import TWO, PairingError, Sizes, repeat_meetings, swiss
from tests.support.fields import everyone, examples, field, numbers, seats, spread


def event(count, rounds, sizes, seed, churn=0.0):
    """Yields (who is present, the history so far, the round), with random results."""
    dice, points, history = Random(seed), Counter(), []
    present = field(count)
    for number in range(rounds):
        if dice.random() < churn and len(present) > 2:
            present.remove(dice.choice(present))
        if dice.random() < churn:
            present.append(f"late{number}")
        ranked = sorted(present, key=lambda player: -points[player])
        tables = swiss(ranked, points, history, sizes, rounds_left=rounds - number - 1)
        yield ranked, list(history), tables
        history.append(seats(tables))
        points.update(dice.choice(table.seats) for table in tables)


def pairings(players):
    if not players:
        yield []
    for other in players[1:]:
        for rest in pairings([player for player in players[1:] if player != other]):
            yield [(players[0], other), *rest]


def test_the_first_round_is_top_half_against_bottom_half_with_seats_alternating():
    assert numbers(swiss(field(9), {}, [])) == [[1, 5], [6, 2], [3, 7], [8, 4], [9]]


def test_winners_meet_winners_and_change_seats():
    history = [[("1", "5"), ("6", "2"), ("3", "7"), ("8", "4")]]
    tables = swiss(field(8), dict.fromkeys("1234", 1), history)
    assert sorted(numbers(tables)) == [[2, 3], [4, 1], [5, 8], [7, 6]]
    assert "Both have a score of 1" in tables[0].reason


@examples(60)
@given(st.integers(2, 8), st.integers(1, 7), st.integers(0, 999))
def test_no_pairing_with_a_fair_bye_has_fewer_rematches(count, rounds, seed):
    for present, history, tables in event(count, rounds, TWO, seed, churn=0.2):
        assert everyone(tables) == sorted(present)
        past = Counter(frozenset(table) for earlier in history for table in earlier)
        fewest = min(past[frozenset([player])] for player in present)
        due = [player for player in present if past[frozenset([player])] == fewest]
        assert all(table.seats[0] in due for table in tables if len(table.seats) == 1)
        least = min(
            sum(past[frozenset(pair)] for pair in pairs)
            for bye in (due if len(present) % 2 else [None])
            for pairs in pairings([player for player in present if player != bye])
        )
        assert sum(past[frozenset(table)] for table in seats(tables) if len(table) == 2) == least


@pytest.mark.parametrize("count", [5, 6, 7, 8, 10, 12])
def test_a_small_field_is_never_paired_into_a_corner(count):
    for seed in range(6):
        rounds = [seats(tables) for _, _, tables in event(count, count - 1, TWO, seed)]
        assert repeat_meetings(rounds) == 0


def test_a_large_field_has_no_rematch_and_balanced_seats():
    rounds = [seats(tables) for _, _, tables in event(151, 9, TWO, 1)]
    assert repeat_meetings(rounds) == 0
    games = [table for tables in rounds for table in tables if len(table) == 2]
    firsts, seconds = (Counter(game[seat] for game in games) for seat in (0, 1))
    assert max(abs(firsts[player] - seconds[player]) for player in field(151)) <= 2
    assert rounds == [seats(tables) for _, _, tables in event(151, 9, TWO, 1)]


def test_a_large_field_looks_as_far_as_it_must_for_a_new_opponent():
    players = field(80)
    history = [[("1", other)] for other in players[1:-1]]
    assert {"1", "80"} in map(set, seats(swiss(players, {p: -int(p) for p in players}, history)))


@examples(25)
@given(st.integers(3, 40), st.integers(3, 6), st.integers(0, 2), st.integers(0, 999))
def test_larger_tables_seat_everyone_once_and_share_byes(count, size, slack, seed):
    sizes = Sizes(size, max(2, size - slack), size)
    for present, history, tables in event(count, 3, sizes, seed, churn=0.3):
        assert everyone(tables) == sorted(present)
        assert all(len(table) == 1 or sizes.smallest <= len(table) <= size for table in seats(tables))
        byes = Counter(table[0] for earlier in history for table in earlier if len(table) == 1)
        resting = [table[0] for table in seats(tables) if len(table) == 1]
        assert sorted(byes[p] for p in resting) == sorted(byes[p] for p in present)[: len(resting)]
        assert all(table.reason.endswith(".") for table in tables)


def test_23_in_fours_take_turns_at_the_small_table_and_seldom_meet_twice():
    rounds = [seats(tables) for _, _, tables in event(23, 4, Sizes(4, 2, 6), 3)]
    small = Counter(player for tables in rounds for table in tables if len(table) == 3 for player in table)
    assert spread(small, field(23)) == 1
    assert repeat_meetings(rounds) == 0


def test_tables_follow_the_standings_when_nobody_would_meet_again():
    first = swiss(field(16), {}, [], Sizes(4, 4, 4))
    assert sorted(numbers(first)[0]) == [1, 8, 9, 16]
    second = swiss(field(16), {}, [seats(first)], Sizes(4, 4, 4))
    assert [sorted(table) for table in numbers(second)] == [list(range(n, n + 4)) for n in (1, 5, 9, 13)]
    assert "stand at 1, 2, 3, 4" in second[0].reason


def test_a_player_listed_twice_is_refused():
    with pytest.raises(PairingError, match="listed 2 times"):
        swiss(["a", "b", "a"], {}, [])
