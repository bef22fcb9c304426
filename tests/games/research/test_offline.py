"""The public API for a match with no server."""

import copy
import pickle

import numpy as np
import pytest

from farside.games.kit import Dice, random_move
from farside.games.offline import BadOptions, OfflineMatch, Refused, UnknownGame
from tests.support.games import OUR_GAMES


def play(match, steps):
    dice = Dice(bytes(32))
    for _ in range(steps):
        assert match.may_move == [seat for seat in range(match.seats) if match.offers(seat)]
        if able := match.waiting_for or match.may_move:
            seat = dice.pick(able)
            match.play(seat, random_move(match.offers(seat), dice))
        match.wait(500)
    return match


def state_of(match):
    seats = range(match.seats)
    return match.truth, match.waiting_for, [(match.view(s), match.offers(s), match.timers(s)) for s in seats]


@pytest.mark.parametrize("game", OUR_GAMES)
def test_a_seed_gives_one_match_and_a_copy_goes_its_own_way(game):
    match = play(OfflineMatch(game, seed=1), 10)
    before, twin = state_of(match), play(match.copy(), 30)

    assert state_of(match) == before == state_of(play(OfflineMatch(game, seed=1), 10)) != state_of(twin)
    assert state_of(play(match, 30)) == state_of(twin)


def test_another_seed_deals_and_rolls_otherwise():
    match = OfflineMatch("deep-scan", seed="a")
    reseeded = match.copy(seed="b")

    assert OfflineMatch("deep-scan", seed="b").truth != match.truth == reseeded.truth
    assert len({play(match.copy(seed=seed), 60).truth for seed in (None, "b")}) == 2


def test_bots_play_a_preset_to_its_result():
    match = OfflineMatch("deep-scan", 3, preset="ranked", options={"round_limit": 10})
    assert match.bot_move(1) is None
    while not match.result:
        match.play(seat := match.waiting_for[0], match.bot_move(seat))

    assert (match.result.ending, len(match.result.ranks), match.moves(0)) == ("round_limit", 3, [])


def test_bad_input_is_named_and_changes_nothing():
    match = OfflineMatch("deep-scan")
    before = state_of(match)
    for call, error, words in [
        (lambda: OfflineMatch("chess"), UnknownGame, "no game 'chess'"),
        (lambda: OfflineMatch("deep-scan", 9), BadOptions, "players"),
        (lambda: OfflineMatch("deep-scan", preset="blitz"), BadOptions, "It has: standard, ranked"),
        (lambda: OfflineMatch("deep-scan", "2"), BadOptions, "a whole number, not '2'"),
        (lambda: OfflineMatch("deep-scan", preset=None), BadOptions, "no preset None"),
        (lambda: OfflineMatch("deep-scan", options="quick"), BadOptions, "dictionary by name"),
        (lambda: OfflineMatch("deep-scan", options={1: 2}), BadOptions, "dictionary by name"),
        (lambda: match.wait("5"), ValueError, "whole number of milliseconds"),
        (lambda: OfflineMatch(OfflineMatch), UnknownGame, "the id of an installed game"),
        (lambda: match.view("seat_0"), Refused, "no seat 'seat_0'. It has 0 to 1"),
        (lambda: match.play(0, "research"), Refused, "isn't a move of Deep Scan"),
        (lambda: match.wait(-5), ValueError, "whole number of milliseconds"),
        (lambda: match.wait(1.5), ValueError, "whole number of milliseconds"),
        (lambda: match.view(-2), Refused, "no seat -2"),
        (lambda: match.play(1, match.moves(0)[0]), Refused, "isn't your move"),
        (lambda: match.play(0, {"kind": "castle"}), Refused, "isn't a move of Deep Scan"),
        (lambda: match.play(0, None), Refused, "isn't a move of Deep Scan"),
        (lambda: match.bot_move(0, "genius"), ValueError, "It has: random, sensible"),
    ]:
        with pytest.raises(error, match=words):
            call()

    assert state_of(match) == before
    assert match.play(0, {"kind": "place_ship", "planet": 4}) == (0, 1)


@pytest.mark.parametrize("game", ["deep-scan", "escape-pod"])
@pytest.mark.parametrize("again", [copy.copy, copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))])
def test_pythons_own_copies_are_matches_of_their_own(game, again):
    match = play(OfflineMatch(game), 5)
    before, twin = state_of(match), play(again(match), 5)

    assert state_of(match) == before != state_of(twin) == state_of(play(match, 5))


def test_numpys_numbers_and_a_move_as_text_are_taken():
    match = OfflineMatch("deep-scan", np.int64(2), options={"round_limit": np.int64(10)})
    plain = OfflineMatch("deep-scan", 2, options={"round_limit": 10})

    match.play(np.int64(0), {"kind": "place_ship", "planet": np.int64(4)})
    plain.play(0, '{"kind": "place_ship", "planet": 4}')

    assert pickle.dumps(match) == pickle.dumps(plain)
    assert repr(match) == "<OfflineMatch of deep-scan, 2 seats, waiting for [1]>"
