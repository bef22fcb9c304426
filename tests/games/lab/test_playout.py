from collections import Counter

import pytest

from farside.games.escape_pod import EscapePod
from farside.games.escape_pod.moves import ThrowObstacle
from farside.games.kit import Bot, Later, RandomBot
from farside.games.lab.playout import BotFault, Stuck
from farside.games.lab.simulation import MatchFailed, simulate_match
from farside.games.referee import Rulebook
from tests.support.playthroughs import played
from tests.support.toy_games import Auction, Bid, Dig, Fuse, Hoard, Shout


class Scripted(Bot):
    def __init__(self, choose):
        self.choose = choose


def moves(entries):
    return [(entry.seat, entry.at) for entry in entries if entry.command == "move"]


@pytest.mark.parametrize("game", [Auction(), Dig(), Fuse()])
def test_a_seed_fixes_the_whole_match(game):
    entries = played(game, 3, seed=1)[2]
    assert entries[-1].result
    assert entries == played(game, 3, seed=1)[2] != played(game, 3, seed=2)[2]


def test_no_seat_is_favoured_when_all_may_move():
    firsts = Counter(played(Auction(), 3, seed=seed, options={"rounds": 1})[2][1].seat for seed in range(150))
    assert all(30 < firsts[seat] < 70 for seat in range(3))


def test_a_plan_is_dropped_when_news_comes_first():
    bots = [Scripted(lambda turn, ms=ms: Later(Shout("Hi"), ms)) for ms in (2_000, 2_500)]
    made = moves(played(Fuse(), 2, bots=bots)[2])
    assert made[:3] == [(0, 2_000), (0, 5_000), (0, 8_000)]
    assert all(seat == 0 for seat, _ in made)


def test_a_clock_that_runs_out_at_a_plans_time_comes_first():
    slow = Scripted(lambda turn: Later(Bid(1), 1_000) if turn.awaited else None)
    entries = played(Auction(), 2, clock={"per_move_s": 1}, bots=[slow, slow])[2]
    assert {entry.command for entry in entries} == {"start", "timeout"}


@pytest.mark.parametrize(
    ("choose", "what"),
    [
        (lambda turn: 1 / 0, "raised ZeroDivisionError"),
        (lambda turn: None, "passed while the match waited"),
        (lambda turn: Bid(9), r"chose Bid\(amount=9\), which wasn't on offer"),
        (lambda turn: Later("bid", 5), "chose 'bid'"),
        (lambda turn: Later(Hoard(), -5), "asked to wait -5"),
    ],
)
def test_a_fault_is_raised_or_else_the_default_is_played(choose, what):
    bots, faults = [RandomBot(), Scripted(choose)], []
    with pytest.raises(BotFault, match=f"seat 1 {what}"):
        played(Auction(), 2, bots=bots)
    entries = played(Auction(), 2, bots=bots, on_fault=faults.append)[2]
    assert [entry.move for entry in entries if entry.seat == 1] == [Bid(0)] * 3
    assert {fault.seat for fault in faults} == {1}


def test_a_bot_that_only_hoards_is_stopped():
    with pytest.raises(BotFault, match="secret moves in a row"):
        played(Auction(), 2, bots=[Scripted(lambda turn: Hoard())] * 2)


def test_a_match_that_cant_go_on_is_stuck():
    class Mute(Dig):
        def offer(self, view, seat):
            return []

    with pytest.raises(Stuck, match="waits for seat 0, with nothing on offer"):
        played(Mute(), 2)


def test_a_match_that_never_ends_is_stuck():
    with pytest.raises(Stuck, match="after 50 commands"):
        played(Auction(), 2, options={"rounds": 99}, entries_max=50)


def test_a_simulation_says_where_a_rule_raised():
    class Broken(Dig):
        def decide(self, table, seat, move):
            raise KeyError("spade")

    with pytest.raises(
        MatchFailed, match=r"Match 3 .* KeyError\('spade'\).*test_playout.py, line \d+, in decide"
    ):
        simulate_match(Rulebook(Broken()), {}, ["random"] * 2, "seed", 2)


def test_a_random_bot_plays_the_same_in_real_time_whether_or_not_it_is_asked_after_each_entry():
    class Asked(RandomBot):
        pass

    def habits(bot):
        matches = [played(EscapePod(), 3, seed=seed, bots=[bot()] * 3)[2] for seed in range(300)]
        made = [entry for entries in matches for entry in entries if entry.command == "move"]
        throws = sum(isinstance(entry.move, ThrowObstacle) for entry in made)
        return [len(made), throws, sum(entries[-1].at for entries in matches)]

    assert habits(RandomBot) == pytest.approx(habits(Asked), rel=0.06)
