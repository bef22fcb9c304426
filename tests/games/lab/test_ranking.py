from collections import Counter

import pytest

from farside.games.kit import Result
from farside.games.lab.contest.ranking import Played, default_deals, points_of, standings, tables_of

FORTY = [f"bot {number}" for number in range(40)]


@pytest.mark.parametrize(("seats", "tables"), [(1, 40), (2, 780), (3, 280), (6, 80)])
def test_every_bot_sits_equally_often_and_never_twice_at_one_table(seats, tables):
    schedule = tables_of(FORTY, seats, "0", 0)

    assert len(schedule) == tables
    assert all(len(set(table)) == seats for table in schedule)
    assert Counter(bot for table in schedule for bot in table) == dict.fromkeys(FORTY, tables * seats // 40)


def test_a_small_field_gets_more_deals():
    assert [default_deals(FORTY[:count], 2) for count in (2, 7, 40)] == [30, 5, 1]


def test_points_are_the_share_of_rivals_beaten():
    match = Played(("a", "b", "c"), Result((1, 1, 3), (8, 8, 6)), {})

    assert [points_of(match, seat) for seat in range(3)] == [0.75, 0.75, 0]


def test_a_teams_win_gives_nothing_to_a_member_who_forfeited():
    match = Played(("a", "b"), Result((1, 2), (5, 5), won=True), {1: "crashed."})

    assert [points_of(match, seat) for seat in range(2)] == [1, 0]


def test_mean_score_breaks_a_tie_and_an_unloaded_bot_is_last():
    matches = [Played(("a", "b"), Result((1, 2), (3, 2)), {}), Played(("b", "a"), Result((1, 2), (9, 1)), {})]

    rows = standings(matches, {"c": "won't load."})

    assert [(row.rank, row.bot, row.wins) for row in rows] == [(1, "b", 1), (2, "a", 1), (3, "c", 0)]
