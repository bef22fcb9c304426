from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from farside.league.pairing import Sizes, mixed_tables, repeat_meetings, table_schedule
from tests.support.fields import everyone, examples, field, seats, spread

# The first nine are the best known, from OEIS A107431 and the Dagstuhl tables.
NO_REPEAT = [
    (9, 3, 4), (12, 3, 4), (15, 3, 7), (16, 4, 5), (20, 4, 5), (24, 4, 7), (25, 5, 6), (28, 4, 9),
    (32, 4, 10), (27, 3, 13), (64, 4, 21), (23, 4, 7), (22, 4, 5), (18, 3, 6), (40, 4, 7), (200, 4, 6),
    (7, 2, 7),
]  # fmt: skip


@pytest.mark.parametrize(("count", "size", "rounds"), NO_REPEAT)
def test_nobody_meets_twice(count, size, rounds):
    schedule = table_schedule(field(count), Sizes(size, size - 1, size), rounds)
    assert len(schedule) == rounds
    assert all(everyone(tables) == sorted(field(count)) for tables in schedule)
    assert {len(tables) for tables in schedule} == {-(-count // size)}
    assert repeat_meetings(list(map(seats, schedule))) == 0


def test_repeats_are_counted_and_admitted():
    assert repeat_meetings([["abc"], ["abd"], ["ab"]]) == 2
    assert "met before, as no seating" in table_schedule(field(8), Sizes(4, 4, 4), 2)[1][0].reason


@pytest.mark.parametrize(
    ("count", "size", "rounds"), [(16, 4, 4), (16, 4, 5), (15, 3, 7), (25, 5, 6), (40, 4, 6)]
)
def test_everyone_gets_each_seat_equally_often(count, size, rounds):
    schedule = table_schedule(field(count), Sizes(size, size, size), rounds)
    for player in field(count):
        taken = Counter(t.seats.index(player) for tables in schedule for t in tables if player in t.seats)
        assert spread(taken, range(size)) <= 1


@examples(25)
@given(st.integers(6, 45), st.integers(2, 6), st.integers(0, 2), st.integers(1, 5))
def test_byes_and_small_tables_are_shared_fairly(count, size, slack, rounds):
    schedule = table_schedule(field(count), Sizes(size, max(2, size - slack), size), rounds)
    byes, small = Counter(), Counter()
    for tables in schedule:
        assert everyone(tables) == sorted(field(count))
        byes.update(table[0] for table in seats(tables) if len(table) == 1)
        small.update(player for table in seats(tables) if 1 < len(table) < size for player in table)
        assert spread(byes, field(count)) <= 1
    assert byes or spread(small, field(count)) <= 1


def test_round_by_round_follows_the_schedule():
    history = []
    for number, planned in enumerate(table_schedule(field(24), Sizes(4, 3, 4), 7, seed="x")):
        assert mixed_tables(field(24), history, Sizes(4, 3, 4), rounds_left=6 - number, seed="x") == planned
        history.append(seats(planned))


def test_after_a_withdrawal_and_late_entries_the_next_round_uses_who_has_met():
    sizes, history = Sizes(4, 3, 4), []
    for number in range(5):
        present = field(28) if number < 2 else [*field(27), "late", "later"]
        tables = mixed_tables(present, history, sizes, rounds_left=4 - number)
        assert everyone(tables) == sorted(present)
        history.append(seats(tables))
    assert repeat_meetings(history) == 0


def test_too_few_for_a_table_all_get_byes():
    assert sorted(seats(mixed_tables(["a", "b"], [], Sizes(4, 3, 4), rounds_left=2))) == [("a",), ("b",)]


def test_the_seed_decides_the_draw():
    first, again, other = (table_schedule(field(18), Sizes(4, 3, 4), 3, seed=seed) for seed in "aab")
    assert first == again != other
