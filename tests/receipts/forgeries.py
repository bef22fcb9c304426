"""Match files that follow the rules from start to end, and still aren't the match that was played."""

from functools import cache
from typing import NamedTuple

from farside.games.celestial_bodies import CelestialBodies
from farside.games.celestial_bodies.moves import FinishSpending, Place, Probe
from farside.games.deep_scan import DeepScan
from farside.games.drop_pods import DropPods
from farside.games.kit import Dice, random_move
from farside.games.kit.offers import move_type
from farside.games.referee import Refused
from tests.support.receipts import Hosted, play_on
from tests.support.toy_games import RecordedMatch

TERMS = {"options": {"round_limit": 3}, "clock": {"per_move_s": 15}}


class Forgery(NamedTuple):
    lines: list
    receipts: tuple[str, str]
    """By seat, of the match as it was really played."""
    causes: tuple[str | None, str | None]
    """What each receipt finds, or None if it can't."""


def opening(moves, game=DeepScan, **changes):
    return play_on(RecordedMatch(game(), **TERMS | changes), moves)


@cache
def honest():
    return Hosted.of(opening(1_000))


def ended(recorded, command, *arguments):
    recorded.do(command, *arguments, at=recorded.match.position.now + 1_000)
    return recorded


def receipts_of(hosted):
    return hosted.receipt(0), hosted.receipt(1)


def _moved_galaxy():
    """Seat 0 has a body. Both probe twice, and seat 1 resigns. The forgery has the body somewhere else."""

    def play(dice):
        recorded = RecordedMatch(CelestialBodies())
        offers = recorded.match.offers
        recorded.play(0, random_move(offers(0)[:1], Dice(b"body")))
        recorded.play(0, random_move([each for each in offers(0) if move_type(each) is Place], dice))
        recorded.play(0, FinishSpending())
        recorded.play(1, random_move(offers(1)[:1], Dice(b"body")))
        recorded.play(1, random_move([each for each in offers(1) if move_type(each) is Place], Dice(b"1")))
        recorded.play(1, FinishSpending())
        probes = Dice(b"probes")
        for _ in range(4):
            seat = min(recorded.match.position.prompts)
            recorded.play(
                seat, random_move([each for each in offers(seat) if move_type(each) is Probe], probes)
            )
        return Hosted.of(ended(recorded, "resign", 1))

    real = play(Dice(b"real"))
    for number in range(50):
        try:
            moved = play(Dice(b"%d" % number))
        except Refused:
            continue
        if moved.lines != real.lines and list(moved.notes(1)) == list(real.notes(1)):
            return Forgery(moved.lines, receipts_of(real), ("but the move sent was", None))
    raise AssertionError("The body fits nowhere else.")


@cache
def forgeries():
    real = honest()
    receipts = receipts_of(real)

    def forged(recorded, *causes):
        return Forgery(Hosted.of(recorded).lines, receipts, (causes * 2)[:2])

    def with_players(change, cause):
        header, *entries = real.lines
        return Forgery([header | {"players": change(*header["players"])}, *entries], receipts, (cause, cause))

    replaced = opening(0)
    offered = (random_move(replaced.match.offers(0), Dice(b"%d" % each)) for each in range(50))
    replaced.play(0, next(move for move in offered if move != real.entries[1].move), at=1_000)
    timed_out = opening(4)
    timed_out.wait(10**6)
    late = Hosted.of(opening(1_000)).lines
    late[-1]["at"] += 1
    resigned = Hosted.of(ended(opening(4), "resign", 0))
    banned = opening(4)
    banned.entries.append(banned.match.resign(0, 5_000, "banned"))
    return {
        "a move replaced": forged(play_on(replaced, 1_000), "but the move sent was", ""),
        "a resignation invented": forged(ended(opening(4), "resign", 0), "lacks seat"),
        "time-outs invented": forged(timed_out, "lacks seat"),
        "a call-off invented": forged(ended(opening(4), "call_off"), "lacks seat"),
        "a resignation hidden": Forgery(real.lines, receipts_of(resigned), ("resignation", "events differ")),
        "a resignation made a ban": Forgery(
            Hosted.of(banned).lines, receipts_of(resigned), ("another ending",) * 2
        ),
        "a time changed": Forgery(late, receipts, ("times differ",) * 2),
        "players swapped": with_players(lambda a, b: [b, a], "at `players[0]`"),
        "names swapped": with_players(
            lambda a, b: [a | {"name": b["name"]}, b | {"name": a["name"]}], "names swapped"
        ),
        "the options changed": forged(opening(1_000, options={"round_limit": 2}), "at `options.round_limit`"),
        "the clock changed": forged(opening(1_000, clock={"per_move_s": 15.5}), "at `clock.per_move_s`"),
        "the game changed": forged(ended(opening(0, DropPods, options={}), "resign", 0), "at `game`"),
        "the seed changed": forged(opening(1_000, seed=b"2" * 32), "at `seed_hash`"),
        "a galaxy moved": _moved_galaxy(),
    }
