import pytest

from farside.games.kit import EVERYTHING, PUBLIC, BadOptions, Dice, private, random_move, with_names
from farside.games.referee import Match, Refused, UsedNumber, frame_of
from farside.games.referee import match as match_module
from farside.games.referee.errors import BrokenRule, StaleSnapshot
from farside.games.referee.rulebook import to_json
from tests.support.toy_games import (
    Aim,
    Auction,
    Bid,
    BidMade,
    Dig,
    DigAt,
    Fuse,
    Hoard,
    Hoarded,
    RecordedMatch,
    Shout,
)

CLOCK = {"per_move_s": 10}


def seen_by(recorded, viewer):
    return to_json(frame_of(recorded.match, viewer, recorded.entries, now=9_000))


def refusal(recorded, command, *arguments):
    before = recorded.match.snapshot()
    with pytest.raises(Refused) as raised:
        getattr(recorded.match, command)(*arguments, 0)
    assert recorded.match.snapshot() == before
    return raised.value.code


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_simultaneous_moves_all_succeed_under_the_numbers_first_given(order):
    match = RecordedMatch(Auction(), 3).match
    waiting = [match.play(seat, 0, Bid(seat), 0).waiting for seat in order]
    assert waiting == [tuple(sorted(order[1:])), order[2:], (0, 1, 2)]
    assert (match.truth.round, match.position.numbers) == (2, (1, 1, 1))


def test_a_frame_holds_only_its_viewers_events():
    recorded = RecordedMatch(Auction())
    entry = recorded.play(0, Bid(2))
    frames = {viewer: frame_of(recorded.match, viewer, [entry]) for viewer in (EVERYTHING, PUBLIC, 0, 1)}
    assert frames[1].events == frames[PUBLIC].events == [BidMade(0)]
    assert [frame.view.bids for frame in frames.values()] == [(2, 0), (0, 0), (2, 0), (0, 0)]
    assert (frames[PUBLIC].seat, frames[PUBLIC].offers) == (None, ())


def test_a_secret_move_changes_no_byte_for_anyone_else():
    quiet, busy = RecordedMatch(Auction(), clock=CLOCK), RecordedMatch(Auction(), clock=CLOCK)
    (told,) = busy.play(0, Hoard(), at=3_000).events
    assert told == private(0, Hoarded(0, told.event.coins))
    assert seen_by(quiet, 0) != seen_by(busy, 0)
    assert [seen_by(quiet, v) for v in (1, PUBLIC)] == [seen_by(busy, v) for v in (1, PUBLIC)]
    for recorded in (quiet, busy):
        recorded.play(1, Bid(1), at=5_000)
        recorded.play(0, Bid(1), at=5_000)
    assert [seen_by(quiet, v) for v in (1, PUBLIC)] == [seen_by(busy, v) for v in (1, PUBLIC)]


def test_secret_moves_in_a_row_are_bounded(monkeypatch):
    monkeypatch.setattr(match_module, "UNSEEN_MOVES_MAX", 2)
    recorded = RecordedMatch(Auction())
    recorded.play(0, Hoard())
    recorded.play(0, Hoard())
    assert refusal(recorded, "play", 0, 2, Hoard()) == "too_many"
    recorded.play(0, Bid(1))
    assert recorded.play(0, Hoard()).numbers == (4, 0)


def test_past_a_move_number_a_seat_moves_only_when_awaited(monkeypatch):
    monkeypatch.setattr(match_module, "MOVE_NUMBER_AT_WILL_MAX", 2)
    recorded = RecordedMatch(Auction())
    recorded.play(0, Bid(1))
    recorded.play(0, Hoard())
    assert refusal(recorded, "play", 0, 2, Hoard()) == "too_many"
    recorded.play(1, Bid(1))
    assert recorded.play(0, Bid(1)).waiting == (1,)


def test_a_move_in_steps_offers_what_the_first_step_allows():
    recorded = RecordedMatch(Dig())
    recorded.play(0, Aim(1))
    assert refusal(recorded, "play", 0, 1, DigAt(0)) == "illegal_move"
    assert recorded.play(0, DigAt(3)).waiting == (1,)


@pytest.mark.parametrize(
    ("command", "arguments", "code"),
    [
        ("play", (1, 0, Aim(0)), "not_your_turn"),
        ("play", (0, 0, Aim(3)), "illegal_move"),
        ("play", (0, 1, Aim(0)), "conflict"),
        ("play", (-2, 0, Aim(0)), "bad_request"),
        ("play", (2, 0, Aim(0)), "bad_request"),
        ("resign", (-1,), "bad_request"),
        ("unpause", (), "already_done"),
        ("add_time", (2, 1_000), "bad_request"),
        ("add_time", (0, -1_000), "bad_request"),
    ],
)
def test_a_refusal_changes_nothing(command, arguments, code):
    assert refusal(RecordedMatch(Dig(), clock=CLOCK), command, *arguments) == code


def test_a_number_plays_once():
    match = RecordedMatch(Auction()).match
    match.play(0, 0, Hoard(), 0)
    with pytest.raises(UsedNumber):
        match.play(0, 0, Hoard(), 0)


def test_a_late_move_never_lands_in_the_next_turn():
    recorded = RecordedMatch(Auction(), clock=CLOCK)
    recorded.wait(10_000)
    with pytest.raises(UsedNumber):
        recorded.match.play(0, 0, Bid(2), 10_001)


def test_a_number_rises_when_a_chance_passes_unused():
    recorded = RecordedMatch(Fuse())
    assert recorded.wait(40_000)[-1].numbers == (1, 1)


def test_a_hidden_timer_runs_unseen_and_a_seats_own_timer_is_shown():
    recorded = RecordedMatch(Fuse())
    fuse_ms = recorded.match.truth.fuse_ms
    recorded.play(0, Shout("Go"), at=100)
    recorded.play(1, Shout("No"), at=400)
    assert frame_of(recorded.match, 0, [], now=500).timers == {"rest/0": 600, "rest/1": 900}
    assert frame_of(recorded.match, EVERYTHING, [], now=500).timers["fuse"] == fuse_ms - 500
    assert refusal(recorded, "play", 0, 1, Shout("Again")) == "not_your_turn"
    fired = [(entry.timer, entry.at) for entry in recorded.wait(10**6)]
    assert fired == [("rest/0", 1_100), ("rest/1", 1_400), ("fuse", fuse_ms)]
    assert recorded.match.due() is None


def test_free_text_stays_text():
    recorded = RecordedMatch(Fuse())
    assert refusal(recorded, "play", 0, 0, Shout("\x1b[2J")) == "illegal_move"
    (line,) = frame_of(recorded.match, PUBLIC, [recorded.play(0, Shout("{1} did it"))]).log
    assert with_names(line, ["Al", "Bo"]) == "Al: {1} did it"


def test_a_resigners_defaults_are_played_and_later_resigners_rank_higher():
    recorded = RecordedMatch(Auction(), 3)
    recorded.play(0, Bid(2))
    recorded.do("resign", 0)
    assert refusal(recorded, "resign", 0) == "already_done"
    recorded.play(1, Bid(0))
    assert recorded.play(2, Bid(0)).defaults == ((0, Bid(0)),)
    result = recorded.do("resign", 2).result
    assert result.scores[0] > result.scores[1]
    assert (result.ranks, result.ending) == ((3, 1, 2), "resignation")


def test_the_last_of_a_team_plays_on():
    recorded = RecordedMatch(Dig(), options={"together": True})
    assert recorded.do("resign", 0).result is None
    assert recorded.do("resign", 1).result.won is False


def test_a_match_called_off_is_ranked_as_it_stands_even_in_a_pause():
    recorded = RecordedMatch(Auction(), clock=CLOCK)
    recorded.play(0, Bid(0))
    recorded.play(1, Bid(1))
    recorded.do("pause")
    entry = recorded.do("call_off")
    assert (entry.result.ranks, entry.result.ending, entry.waiting) == ((2, 1), "called_off", ())
    assert not frame_of(recorded.match, 0, [entry]).paused
    assert refusal(recorded, "play", 0, entry.numbers[0], Hoard()) == "match_over"
    assert refusal(recorded, "call_off") == "match_over"


def test_a_default_that_isnt_offered_is_the_games_fault():
    class Careless(Auction):
        def default(self, view, seat, dice):
            return Bid(9)

    with pytest.raises(BrokenRule, match="isn't on offer"):
        RecordedMatch(Careless(), clock=CLOCK).wait(10_000)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("game", "clock"),
    [(Auction(), {"bank_s": 9, "increment_s": 2}), (Dig(), {"per_move_s": 3}), (Fuse(), None)],
)
def test_a_fold_and_a_snapshot_equal_live_play_after_any_command(game, clock, seed):
    recorded, dice, now = RecordedMatch(game, 3, clock=clock), Dice(bytes([seed])), 0
    live, rules = recorded.match, recorded.rules
    while not live.result:
        now += dice.below(2_500)
        recorded.wait(now)
        seat, roll = dice.below(3), dice.below(25)
        if live.result:
            pass
        elif live.position.paused_at is not None:
            recorded.do("unpause", at=now)
        elif roll == 0:
            recorded.do("pause", at=now)
        elif roll == 1 and clock:
            recorded.do("add_time", seat, 500, at=now)
        elif roll == 2 and not live.position.resigned:
            recorded.do("resign", seat, at=now)
        elif offers := live.offers(seat):
            recorded.play(seat, random_move(offers, dice), at=now)
        rebuilt = Match.blank(rules, recorded.setup)
        rebuilt.fold(rules.entries.decode(to_json(entry)) for entry in recorded.entries)
        assert rebuilt.position == live.position == Match.restore(rules, live.snapshot()).position


def test_a_snapshot_that_is_damaged_or_of_other_rules_is_stale():
    recorded = RecordedMatch(Auction())
    for snapshot in (recorded.match.snapshot()[:-5], RecordedMatch(Dig()).match.snapshot(), b""):
        with pytest.raises(StaleSnapshot):
            Match.restore(recorded.rules, snapshot)


@pytest.mark.parametrize(
    ("game", "request_", "cause"),
    [
        (Auction, {"seats": 5}, "takes 2 to 4 players, not 5"),
        (Auction, {"options": {"round": 1}}, "no option 'round'. It has: rounds"),
        (Auction, {"options": {"rounds": "many"}}, "Expected `int`"),
        (Auction, {"options": {"rounds": 0}}, "needs a round"),
        (Auction, {"options": [1]}, "an object of names"),
        (Auction, {"clock": {"increment_s": 5}}, "needs bank_s"),
        (Auction, {"clock": {"per_move_s": 5, "days_per_move": 1}}, "not both"),
        (Auction, {"clock": {"per_move_s": -1}}, "per_move_s"),
        (Fuse, {"clock": CLOCK}, "takes no clock"),
    ],
)
def test_an_impossible_match_is_refused_with_the_cause(game, request_, cause):
    with pytest.raises(BadOptions, match=cause):
        RecordedMatch(game(), **request_)
