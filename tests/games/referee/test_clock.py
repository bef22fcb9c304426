import pytest

from farside.games.kit import PUBLIC
from farside.games.referee import Refused, frame_of
from tests.support.toy_games import Aim, Auction, Bid, Dig, DigAt, Fuse, Hoard, RecordedMatch


def faces(recorded, now):
    return [(face.left_ms, face.running) for face in frame_of(recorded.match, PUBLIC, [], now).clocks]


def dig(recorded, seat, cell, at):
    recorded.play(seat, Aim(cell // 3), at=at)
    recorded.play(seat, DigAt(cell), at=at)


def test_with_no_clock_nothing_runs_out():
    recorded = RecordedMatch(Dig())
    assert (recorded.wait(10**12), faces(recorded, 0)) == ([], [])


@pytest.mark.parametrize(("clock", "ms"), [({"per_move_s": 1.5}, 1_500), ({"days_per_move": 2}, 172_800_000)])
def test_each_decision_gets_a_fresh_allowance(clock, ms):
    recorded = RecordedMatch(Dig(), clock=clock)
    dig(recorded, 0, 0, at=1_000)
    assert faces(recorded, 1_200) == [(ms, False), (ms - 200, True)]
    assert recorded.wait(1_000 + ms - 1) == []
    (entry,) = recorded.wait(1_000 + ms)
    assert (entry.command, entry.seat, entry.at) == ("timeout", 1, 1_000 + ms)


def test_a_bank_runs_down_and_gains_its_increment():
    recorded = RecordedMatch(Dig(), clock={"bank_s": 60, "increment_s": 5})
    dig(recorded, 0, 0, at=20_000)
    assert faces(recorded, 21_000) == [(45_000, False), (59_000, True)]


def test_the_bank_is_drawn_on_only_after_the_allowance():
    recorded = RecordedMatch(Dig(), clock={"per_move_s": 10, "bank_s": 60})
    dig(recorded, 0, 0, at=9_000)
    dig(recorded, 1, 1, at=24_000)
    assert [clock.bank_ms for clock in recorded.match.position.clocks] == [60_000, 55_000]


def test_a_secret_step_doesnt_restart_the_clock_and_defaults_finish_the_move():
    recorded = RecordedMatch(Dig(), clock={"per_move_s": 10})
    recorded.play(0, Aim(2), at=9_000)
    half_done, untouched = recorded.wait(20_000)
    assert (half_done.at, [type(move) for _, move in half_done.defaults]) == (10_000, [DigAt])
    assert [type(move) for _, move in untouched.defaults] == [Aim, DigAt]
    assert untouched.numbers == (2, 2)


@pytest.mark.parametrize(("move", "resigned_at"), [(None, 3_000), (Hoard(), 3_000), (Bid(1), 5_500)])
def test_time_outs_in_a_row_resign_a_seat_and_only_an_answer_ends_the_run(move, resigned_at):
    recorded = RecordedMatch(Auction(), options={"rounds": 9}, clock={"per_move_s": 1})
    while not recorded.match.result:
        recorded.play(1, Bid(0), at=recorded.match.position.now)
        if move and recorded.match.position.now == 2_000:
            recorded.play(0, move, at=2_500)
        if 1 not in recorded.entries[-1].waiting:
            recorded.wait(recorded.match.due())
    last = recorded.entries[-1]
    assert (last.at, last.resigned, last.result.ranks) == (resigned_at, (0,), (2, 1))


def test_a_pause_stops_clocks_and_moves():
    recorded = RecordedMatch(Auction(), clock={"per_move_s": 10})
    recorded.do("pause", at=4_000)
    assert (recorded.wait(50_000), faces(recorded, 50_000)) == ([], [(6_000, False)] * 2)
    assert frame_of(recorded.match, 0, []).offers == ()
    with pytest.raises(Refused, match="paused"):
        recorded.play(0, Bid(1), at=50_000)
    recorded.do("unpause", at=60_000)
    assert recorded.match.due() == 66_000


def test_a_pause_stops_timers():
    recorded = RecordedMatch(Fuse())
    due = recorded.match.due()
    recorded.do("pause", at=1_000)
    recorded.do("unpause", at=91_000)
    assert recorded.match.due() == due + 90_000


def test_time_is_added_to_one_seat_or_to_all():
    recorded = RecordedMatch(Dig(), clock={"bank_s": 60})
    recorded.do("add_time", 1, 5_000, at=1_000)
    recorded.do("add_time", None, 2_000, at=1_000)
    assert faces(recorded, 1_000) == [(61_000, True), (67_000, False)]


def test_a_matchs_time_never_steps_back_and_what_is_due_by_it_comes_first():
    recorded = RecordedMatch(Auction(), clock={"per_move_s": 1})
    recorded.play(0, Hoard(), at=700)
    assert recorded.play(0, Hoard(), at=600).at == 700
    next(recorded.match.expire(1_000))
    assert [(entry.seat, entry.at) for entry in recorded.wait(900)] == [(1, 1_000)]
