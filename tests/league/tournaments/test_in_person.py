"""Boxed games, results that players report, and the round's timer."""

import msgspec
import pytest

from farside.league.tournaments.machine import arena, boxed, desk, entry, ranking, reporting, timer
from farside.league.tournaments.machine.settings import TournamentSettings
from farside.league.tournaments.views import consequences, places, rounds, summary
from farside.runtime.refusals import Refusal
from tests.support.tournament_machine import Tournament, settings_of


class Hall(Tournament):
    """Seats are counted from 0, at table 1 of round 1 unless told otherwise."""

    def __init__(self, players, stage=None, **settings):
        stages = [stage or {"format": "swiss", "rounds": 2}]
        super().__init__(players, **{"in_person": True, "self_report": True, "stages": stages} | settings)

    def at(self, seat, table=1, number=1):
        return self.tables(number)[table - 1][seat]

    def report(self, seat, *result, table=1, number=1, **options):
        player = self.state.entrant(self.at(seat, table, number)).player_id
        self.store(reporting.report(self.state, player, number, table, *result, **options), by=player)
        self.settle()

    def withdraw(self, seat):
        player = f"p{self.at(seat)}"
        self.store(reporting.withdraw(self.state, player, 1, 1), by=player)
        self.settle()

    def shown(self, table=1, number=1):
        return rounds.round_of(self.named(), self.state.round(number)).tables[table - 1]

    def result(self):
        shown = self.shown()
        return shown.status, [seat.rank for seat in shown.seats], [seat.score for seat in shown.seats]

    def disputes(self):
        assert self.everything_shown() == self.everything_shown(self.rebuilt())
        named = self.named()
        return [
            (t.round, t.table) for t in summary.for_directors(named, summary.public_event(named)).disputes
        ]

    def timer(self):
        shown = rounds.round_of(self.named(), self.state.round(0)).timer
        return shown.status, (shown.ends_ms - self.now if shown.ends_ms else shown.left_ms) // 1000


def described(**asked):
    return boxed.described(msgspec.convert({"boxed_game": " Catan ", **asked}, TournamentSettings))


@pytest.mark.parametrize(
    ("asked", "players", "sizes"),
    [
        ({}, 5, [2, 2, 1]),
        ({"table_size": 4}, 10, [4, 3, 3]),
        ({"table_size": 4}, 5, [4, 1]),
        ({"table_size": 4, "max_table_size": 5}, 5, [5]),
        ({"table_size": 4, "min_table_size": 4}, 6, [4, 1, 1]),
    ],
)
def test_a_boxed_game_has_the_tables_that_its_director_allows(asked, players, sizes):
    settings, game = described(rated=True, **asked)
    assert (game.title, settings.in_person, settings.rated) == ("Catan", True, False)
    hall = Hall(players, game=game, boxed_game="Catan", **asked)
    assert sorted(map(len, hall.tables()), reverse=True) == sizes
    size = len(hall.tables()[0])
    hall.direct(desk.set_result, 1, 1, range(1, size + 1), [])
    assert not hall.ordered("rule")


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"game": "deep-scan"}, "not both"),
        ({"boxed_game": "  "}, "name"),
        ({"boxed_game": "x" * 81}, "80"),
        ({"options": {"a": 1}}, "no options"),
        ({"clock": {"bank_s": 60}}, "no clock"),
        ({"table_size": 17}, "2 to 16"),
        ({"table_size": 4, "min_table_size": 5}, "smallest table"),
        ({"table_size": 4, "max_table_size": 3}, "largest table"),
    ],
)
def test_a_boxed_game_that_cannot_work_is_refused(asked, words):
    with pytest.raises(Refusal, match=words):
        described(**asked)


@pytest.mark.parametrize("asked", [{"self_report": True}, {"manual_timer": True}, {"min_table_size": 3}])
def test_an_online_event_takes_no_setting_of_the_hall(asked):
    with pytest.raises(Refusal, match=next(iter(asked))):
        settings_of(**asked)


def test_a_report_counts_when_a_second_seat_agrees():
    hall = Hall(8, table_size=4, rated=True)
    a, b, c, d = (f"P{entrant}" for entrant in hall.tables()[0])
    for _ in range(2):
        hall.report(2, [2, 1, 2, 3], [7, 10, 7, 2])
    assert hall.shown().status == "playing"
    assert "Is it right?" in hall.step(hall.at(0)).advice
    hall.report(0, [2, 1, 2, 4])
    assert hall.result() == ("finished", [2, 1, 2, 4], [7, 10, 7, 2])
    assert (hall.shown().cause, hall.shown().note) == ("agreed", f"Reported by {c}, and agreed by {a}.")
    assert hall.log()[-3].endswith(f"table 1: {c} reported: 1. {b} (10), 2. {a} (7), 2. {c} (7), 4. {d} (2).")
    assert hall.log()[-1].endswith(f"4. {d}. Reported by {c}, and agreed by {a}.")
    assert [each.ruling.ranks for each in hall.ordered("rule")] == [(2, 1, 2, 4)]
    stored = len(hall.stored)
    hall.report(3, [2, 1, 2, 4])
    assert len(hall.stored) == stored


@pytest.mark.parametrize("way", ["change", "withdraw", "desk"])
def test_a_dispute_is_not_outvoted_and_ends_in_one_of_three_ways(way):
    hall = Hall(8, table_size=4)
    for seat, ranks in enumerate(([1, 2, 3, 4], [2, 1, 3, 4], [1, 2, 3, 4])):
        hall.report(seat, ranks)
    assert (hall.shown().status, hall.disputes()) == ("disputed", [(1, 1)])
    assert sum("is disputed" in line for line in hall.log()) == 1
    {
        "change": lambda: hall.report(1, [1, 2, 3, 4]),
        "withdraw": lambda: hall.withdraw(1),
        "desk": lambda: hall.direct(desk.set_result, 1, 1, [1, 2, 3, 4], []),
    }[way]()
    assert (hall.result()[:2], hall.disputes()) == (("finished", [1, 2, 3, 4]), [])
    assert hall.shown().note.startswith("Settled by a director" if way == "desk" else "Reported by")


def test_scores_that_differ_are_a_dispute_and_a_withdrawn_report_agrees_with_nothing():
    hall = Hall(4)
    hall.report(0, [1, 2], [3, 1])
    hall.report(1, [1, 2], [3, 2])
    assert hall.shown().status == "disputed"
    hall.withdraw(0)
    assert (hall.shown().status, len(hall.shown().reports)) == ("playing", 1)


def test_a_seat_can_object_after_the_next_round_has_begun_and_the_result_stands_until_the_desk_rules():
    hall = Hall(8, table_size=4)
    for table, seat in ((1, 0), (1, 1), (2, 0), (2, 1)):
        hall.report(seat, [1, 2, 3, 4], table=table)
    assert places.place_of(hall.named(), hall.state.entrant(hall.at(3))).earlier_table.round == 1
    with pytest.raises(Refusal, match="as an objection"):
        hall.report(3, [4, 2, 3, 1])
    with pytest.raises(Refusal, match="no report to withdraw"):
        hall.withdraw(0)
    hall.report(3, [4, 2, 3, 1], objection=True)
    assert (hall.result()[:2], hall.shown().contested) == (("finished", [1, 2, 3, 4]), True)
    hall.withdraw(3)
    assert hall.disputes() == []
    hall.report(3, [4, 2, 3, 1], objection=True)
    assert hall.disputes() == [(1, 1)]
    hall.direct(desk.set_result, 1, 1, [1, 2, 3, 4], [])
    assert hall.disputes() == []
    with pytest.raises(Refusal, match="from a director"):
        hall.report(3, [4, 2, 3, 1], objection=True)


@pytest.mark.parametrize(
    ("player", "number", "table", "ranks", "words"),
    [
        ("stranger", 1, 1, [1, 2], "haven't entered"),
        ("p2", 1, 1, [1, 2], r"aren't at table 1 .* Yours is table 2"),
        ("p5", 1, 3, [1], "bye"),
        ("p1", 1, 9, [1, 2], "no table 9"),
        ("p1", 2, 1, [1, 2], "hasn't been released"),
        ("p1", 1, 1, [1], "needs 2 ranks"),
        ("p1", 1, 1, [1, 3], "from 1 to 2"),
        ("p1", 1, 1, [0, 0], "must have a place"),
    ],
)
def test_a_bad_report_is_refused_with_the_reason(player, number, table, ranks, words):
    with pytest.raises(Refusal, match=words):
        reporting.report(Hall(5).state, player, number, table, ranks)


def test_a_report_of_a_table_that_was_paired_again_is_refused():
    hall = Hall(4)
    seen = hall.shown().stamp
    hall.report(0, [1, 2])
    told = consequences.consequences(
        hall.named(hall.rebuilt()), lambda s: desk.take_back(s, 1, moved=False), 0
    )
    assert "What players have reported at table 1 hasn't been agreed, and won't count." in told.changes
    hall.direct(desk.take_back, 1, moved=False)
    hall.direct(desk.release, 1)
    assert not hall.shown().reports
    with pytest.raises(Refusal, match="has changed since you saw it"):
        hall.report(1, [1, 2], seen=seen)
    assert any("reported: " in line for line in hall.log())


def test_a_winner_who_reports_and_goes_home_has_not_forfeited():
    hall = Hall(4)
    hall.report(0, [1, 2])
    hall.act(hall.at(0), entry.leave)
    hall.report(1, [1, 2])
    assert hall.result()[:2] == ("finished", [1, 2])


def test_a_substitute_does_not_inherit_a_report():
    hall = Hall(4)
    hall.report(0, [1, 2])
    hall.about(hall.at(0), entry.substitute, entry.Newcomer("new"))
    assert not hall.shown().reports
    assert f"P{hall.at(0)} reported" in hall.log()[-2]


def test_scores_that_would_break_a_knockouts_tie_must_be_seen_by_both():
    hall = Hall(4, {"format": "knockout"})
    hall.report(0, [1, 1])
    hall.report(1, [1, 1], [0, 9])
    assert hall.shown().status == "disputed"
    hall.report(0, [1, 1])
    assert [seat.advances for seat in hall.shown().seats] == [False, True]


def test_a_correction_does_not_reseat_a_table_that_has_been_reported():
    hall = Hall(4, {"format": "knockout"})
    for table in (1, 2):
        hall.direct(desk.set_result, 1, table, [1, 2], [])
    final = hall.tables()
    hall.report(0, [1, 2], number=2)
    hall.direct(desk.set_result, 1, 1, [2, 1], [])
    assert (hall.tables(), len(hall.shown(1, 2).reports)) == (final, 1)


def test_the_timer_starts_pauses_takes_more_time_and_runs_into_overtime():
    hall = Hall(4, terms={"time_cap_s": 600}, manual_timer=True)
    steps = [
        (None, 900, ("ready", 600)),
        ((timer.order, "start"), 100, ("running", 500)),
        ((timer.order, "start"), 0, ("running", 500)),
        ((timer.order, "pause"), 900, ("paused", 500)),
        ((desk.add_time, 60, 0, 0), 0, ("paused", 560)),
        ((timer.order, "start"), 680, ("overtime", -120)),
        ((desk.replay, 1, 1), 0, ("overtime", -120)),
        ((desk.add_time, 60, 0, 0), 0, ("overtime", -60)),
        ((desk.add_time, 300, 0, 0), 0, ("running", 240)),
        ((lambda state: desk.pause(state, 0, pausing=True),), 50, ("paused", 240)),
        ((timer.order, "start", 30), 50, ("paused", 30)),
        ((lambda state: desk.pause(state, 0, pausing=False),), 40, ("overtime", -10)),
        ((timer.order, "reset"), 900, ("ready", 30)),
    ]
    for order, seconds, shown in steps:
        if order:
            hall.direct(*order)
        hall.wait(seconds)
        assert hall.timer() == shown
    assert sum("time is up" in line for line in hall.log()) == 2
    assert (hall.shown().status, hall.disputes()) == ("playing", [])


def test_a_timer_needs_a_round_in_person_and_a_length():
    with pytest.raises(Refusal, match="Only a round in person"):
        timer.order(Tournament(2).state, "start", 60)
    hall = Hall(4)
    with pytest.raises(Refusal, match="Give it a length"):
        timer.order(hall.state, "start")
    hall.direct(timer.order, "start", 60)
    assert hall.timer() == ("running", 60)


def test_in_an_arena_the_last_table_stays_in_view_and_a_report_at_the_bell_goes_to_the_desk():
    hall = Hall(2, {"format": "arena", "duration_s": 600}, manual_timer=True)
    assert (hall.timer(), arena.go_away(hall.state, "p1")) == (("running", 600), [])
    with pytest.raises(Refusal, match="until its bell"):
        timer.order(hall.state, "pause")
    for seat in (0, 1):
        hall.report(seat, [1, 2])
    place = places.place_of(hall.named(), hall.state.entrant(1))
    assert (place.table.table, place.earlier_table.table) == (2, 1)
    hall.report(0, [1, 2], table=2)
    hall.wait(610)
    assert (hall.shown(2).status, hall.disputes()) == ("void", [(1, 2)])
    hall.direct(desk.set_result, 1, 2, [1, 2], [])
    assert (sum(points for _, _, points in hall.places()), hall.disputes()) == (4, [])


@pytest.mark.parametrize("stage", [{"format": "swiss", "rounds": 1}, {"format": "arena", "duration_s": 600}])
@pytest.mark.parametrize(
    ("boxed_game", "scores", "ranks"), [("Hive", (), [1, 1]), ("Hive", (4, 0), [1, 2]), ("", (), [1, 2])]
)
def test_a_score_that_a_boxed_games_table_never_gave_decides_no_place(stage, boxed_game, scores, ranks):
    hall = Hall(4, stage, boxed_game=boxed_game)
    hall.wait(30)
    for table, given in ((1, (10, 3)), (2, scores)):
        hall.direct(desk.set_result, 1, table, [1, 2], given)
    rows = ranking.ranking(hall.state, hall.state.stages[0]).by_entrant
    assert [rows[hall.at(0, table)].rank for table in (1, 2)] == ranks
    assert hall.everything_shown() == hall.everything_shown(hall.rebuilt())


def test_the_only_round_of_a_boxed_game_is_called_a_round():
    hall = Hall(4, {"format": "swiss", "rounds": 1}, boxed_game="Hive")
    assert summary.public_event(hall.named()).headline == "Swiss, round 1: 0 of 2 tables finished."
