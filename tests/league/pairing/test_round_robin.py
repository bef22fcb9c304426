from collections import Counter
from itertools import permutations

import pytest

from farside.league.pairing import repeat_meetings, round_robin, seat_rotations
from tests.support.fields import everyone, field, numbers, seats


def test_four_players_follow_fides_berger_table():
    assert list(map(numbers, round_robin(field(4)))) == [[[1, 4], [2, 3]], [[4, 3], [1, 2]], [[2, 4], [3, 1]]]


@pytest.mark.parametrize("count", range(2, 20))
def test_everyone_meets_once_and_an_odd_field_rests_once(count):
    schedule = round_robin(field(count))
    assert all(everyone(tables) == sorted(field(count)) for tables in schedule)
    sizes = Counter(len(table.seats) for tables in schedule for table in tables)
    assert (sizes[2], sizes[1]) == (count * (count - 1) // 2, count if count % 2 else 0)
    assert repeat_meetings(list(map(seats, schedule))) == 0


@pytest.mark.parametrize("count", [2, 6, 8, 14])
def test_a_double_round_robin_swaps_seats_and_never_gives_one_three_times_running(count):
    games = [table.seats for tables in round_robin(field(count), 2) for table in tables]
    assert sorted(games) == sorted(permutations(field(count), 2))
    for player in field(count):
        taken = "".join(str(game.index(player)) for game in games if player in game)
        assert "000" not in taken
        assert "111" not in taken


def test_rotations_give_everyone_every_seat():
    assert list(map("".join, seat_rotations("abc", 4))) == ["abc", "bca", "cab", "abc"]
