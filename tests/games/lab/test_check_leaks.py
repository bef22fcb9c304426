"""The leak check on secrets of time and of turn: moves at will, secret phases, clocks and hidden timers."""

import pytest

from farside.games.kit import PUBLIC, Told, Twins, private, public, put, replace, sealed
from farside.games.lab.check import check
from farside.games.referee import Match, Refused
from farside.games.referee.clock import postponed
from tests.support import toy_games as toys
from tests.support.selection import example_count
from tests.support.toy_games import Auction, Bid, Fuse, Hoard


def leak_in(game):
    return check(game, only=["leaks"], shorten=False).failure("leaks")


@pytest.mark.parametrize("game", [Auction, Fuse, toys.Dig])
def test_a_sound_game_has_no_leak(game):
    report = check(game(), effort=example_count(24) / 100, only=["leaks"])

    assert report.ok, str(report)
    assert report.counts["leaks"] > 100


class HoardNudgesTheNextSeat(Auction):
    """The event changes no view, but it makes a frame."""

    def decide(self, table, seat, move):
        yield from super().decide(table, seat, move)
        if move == Hoard():
            yield private((seat + 1) % len(table.truth.coins), toys.Hoarded(seat, 0))


class BidsAreWrittenInTheOpen(Auction):
    def decide(self, table, seat, move):
        for told in super().decide(table, seat, move):
            yield public(told.event) if isinstance(told.event, toys.BidWritten) else told


class PublicFuse(Fuse):
    def start(self, table):
        yield from (Told("public", told.event) for told in super().start(table))


class FuseInEveryClock(Fuse):
    def timers(self, state):
        return {"fuse": 1} | super().timers(state)


class FuseRattlesHalfWay(Fuse):
    """No frame holds the deadline. One comes at a time that gives it away."""

    def timers(self, state):
        return super().timers(state) | ({"rattle": state.fuse_ms // 2} if state.fuse_ms else {})

    def fire(self, table, timer):
        if timer == "rattle":
            yield public(toys.Lit(0))
            yield sealed(toys.Lit(30_000))
        else:
            yield from super().fire(table, timer)


@pytest.mark.parametrize(
    ("planted", "field"),
    [
        (HoardNudgesTheNextSeat, "frame"),
        (BidsAreWrittenInTheOpen, "events[0].amount"),
        (PublicFuse, "events[0].ms"),
        (FuseInEveryClock, "timers.fuse"),
        (FuseRattlesHalfWay, "frame"),
    ],
)
def test_a_leak_in_a_game_is_caught(planted, field):
    assert leak_in(planted()).field == field


def restart_the_clock(match, seat):
    match.position.clocks = put(match.position.clocks, seat, postponed(match.position.clocks[seat], 500))


def count_a_frame(match, seat):
    match.position.frames[PUBLIC] += 1


def number_every_seats_moves(match, seat):
    match.position.numbers = tuple(n + (other != seat) for other, n in enumerate(match.position.numbers))


@pytest.mark.parametrize(
    ("slip", "field"),
    [(restart_the_clock, "clocks"), (count_a_frame, "frame"), (number_every_seats_moves, "move_number")],
)
def test_a_referee_that_lets_a_secret_move_show_is_caught(monkeypatch, slip, field):
    play = Match.play

    def slipping(match, seat, number, move, at):
        entry = play(match, seat, number, move, at)
        if move == Hoard():
            slip(match, seat)
        return entry

    monkeypatch.setattr(Match, "play", slipping)

    assert leak_in(Auction()).field.startswith(field)


def test_a_refusal_that_depends_on_a_secret_is_caught(monkeypatch):
    def refuse(match, seat, number):
        if number != match.position.numbers[seat]:
            raise Refused("conflict", f"The match is at entry {match.position.frames[-2]}.")

    monkeypatch.setattr(Match, "check_number", refuse)

    assert leak_in(Auction()).field == "refusal[0]"


def hoard_before_a_bid(stage, twin):
    stage.play(0, *[Hoard()] * twin)
    stage.play(1, Bid(1))
    stage.wait(60_000)


PAIR = Twins("Hoarding", hoard_before_a_bid, [1, PUBLIC])


class KnowsTooMuch(Auction):
    def knows(self, truth, viewer):
        return truth


@pytest.mark.parametrize(
    ("game", "pair", "problem"),
    [
        (Auction, PAIR, None),
        (HoardNudgesTheNextSeat, PAIR, "One world gives"),
        (KnowsTooMuch, PAIR, "`knows` tells the worlds apart"),
        (Auction, replace(PAIR, script=lambda stage, twin: None), "tests nothing"),
        (Auction, replace(PAIR, script=lambda stage, twin: stage.play(0, Bid(7))), "isn't allowed"),
        (Auction, replace(PAIR, rerolls=["lot"]), "One world gives"),
    ],
)
def test_a_written_pair_holds_only_if_it_differs_in_secret(game, pair, problem):
    paired = type("Paired", (game,), {"twins": lambda self: [pair]})

    failure = check(paired(), only=["twins"]).failure("twins")

    assert problem in failure.problem if problem else failure is None
