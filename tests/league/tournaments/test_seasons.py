"""Leagues: divisions, fixtures, holidays, and what happens between seasons."""

import pytest

from farside.league.tournaments.machine import entry, seasons
from farside.league.tournaments.machine.settings import DAY_MS
from farside.league.tournaments.views.rounds import rounds_of
from tests.support.tournament_machine import Tournament

DAY_S = 86_400
TABLES = [[1, 2, 3, 4], [5, 6, 7, 8]]


@pytest.mark.parametrize(
    ("gone", "newcomers", "expected"),
    [
        ([], [], [[1, 2, 3, 5], [4, 6, 7, 8]]),
        ([2], [], [[1, 3, 5, 4], [6, 7, 8]]),
        ([1, 2], [9], [[3, 5, 4, 6], [7, 8, 9]]),
        ([5], [9], [[1, 2, 3, 6], [4, 7, 8, 9]]),
        ([], [9], [[1, 2, 3, 5], [4, 6, 7], [8, 9]]),
        ([6, 7, 8], [], [[1, 2, 3], [5, 4]]),
        ([4, 6, 7, 8], [], [[1, 2, 3, 5]]),
    ],
)
def test_promotion_relegation_drop_outs_and_newcomers(gone, newcomers, expected):
    staying = set(range(1, 9)) - set(gone)

    assert seasons.divisions(TABLES, staying, newcomers, promote=1, largest=4, smallest=2) == expected


def test_fixtures_keep_their_dates_and_a_deadline_is_a_time_cap():
    tournament = Tournament(4, league={"fixture_days": 7})
    began = tournament.now
    fixtures = rounds_of(tournament.named(), tournament.state.stages[0])
    assert [(each.status, (each.starts_ms - began) / DAY_MS) for each in fixtures] == [
        ("running", 0),
        ("scheduled", 7),
        ("scheduled", 14),
    ]

    tournament.play_round()
    tournament.wait(7 * DAY_S - 1)
    assert len(tournament.state.rounds) == 1
    tournament.wait(1)
    assert tournament.tables() == [
        tuple(seat.entrant.entrant for seat in table.seats) for table in fixtures[1].tables
    ]
    tournament.wait(7 * DAY_S)
    assert len(tournament.ordered("call_off")) == 2


def test_holidays_go_into_the_bank_and_what_is_spent_is_gone_until_next_season():
    league = {"format": "double_round_robin", "holiday_days": 5, "early": True}
    tournament = Tournament(2, league=league, clock={"days_per_move": 1, "bank_s": DAY_S})
    tournament.finish(tournament.live()[0], banks_ms=(2 * DAY_MS, 6 * DAY_MS))
    tournament.play_round()

    added = [
        (tournament.state.matches[o.match_id].entrants[o.seat], o.ms / DAY_MS)
        for o in tournament.ordered("add_time")
    ]
    assert [sorted(added[at : at + 2]) for at in (0, 2, 4)] == [
        [(1, 5), (2, 5)],
        [(1, 2), (2, 5)],
        [(1, 5), (2, 5)],
    ]


def test_newcomers_and_leavers_wait_for_the_end_of_the_season():
    tournament = Tournament(6, league={"division_size": 3, "early": True, "break_days": 2, "seasons": 2})
    tournament.enter("p7")
    tournament.act(5, entry.leave, after_season=True)
    tournament.play_out()
    assert [place[0] for place in tournament.places(1, group=2)] == [4, 5, 6]
    assert tournament.step(7).advice == "You are in for next season."

    tournament.wait(2 * DAY_S)
    tournament.play_out()

    assert tournament.state.stages[1].groups == [[1, 2, 4], [3, 6, 7]]
    assert tournament.state.status == "finished"
