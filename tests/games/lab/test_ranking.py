from collections import Counter

import pytest

from farside.games.kit import Result
from farside.games.lab.contest.ranking import Played, default_deals, meetings, points_of, standings, tables_of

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


def test_who_beat_whom_counts_each_pair_at_a_table_and_a_forfeit_as_a_loss():
    matches = [
        Played(("a", "b", "c"), Result((1, 1, 3), (8, 8, 6)), {}),
        Played(("b", "a", "c"), Result((3, 2, 1), (0, 1, 2)), {}),
        Played(("a", "c"), Result((1, 2), (5, 0)), {0: "crashed."}),
        Played(("a", "d"), Result((1, 1), (5, 5), won=True), {}),
    ]

    met = {each.bot + each.rival: each for each in meetings(matches, "abcd")}

    assert {pair: (each.wins, each.ties, each.losses) for pair, each in met.items() if pair[0] < "c"} == {
        "ab": (1, 1, 0),
        "ac": (1, 0, 2),
        "ba": (0, 1, 1),
        "bc": (1, 0, 1),
    }
    assert met["ab"].points.rate == 0.75
