"""A game to install from outside, whose rules can be fixed, and whose bots can be kept thinking."""

import os
import time
from pathlib import Path

from farside.games.kit import Bot, Data, Game, Result, Tagged, private, public, put, ranks_by, replace

VERSIONS = (1,)
ROUNDS = 3


class Options(Data, frozen=True):
    leaky: bool = False


class State(Data, frozen=True):
    leaky: bool
    bids: tuple[int, ...]
    points: tuple[int, ...]
    hoards: tuple[int, ...]


class Bid(Tagged, frozen=True):
    amount: int


class Hoard(Tagged, frozen=True):
    pass


class Scored(Tagged, frozen=True):
    seat: int
    points: int


class Hoarded(Tagged, frozen=True):
    seat: int
    coins: int


class Computing(Bot):
    """Thinks until the test lets it go, and then bids what no default does."""

    def choose(self, turn):
        gate = Path(os.environ["OUTSIDE_GAME_GATES"], type(self).__name__)
        gate.with_suffix(".thinking").touch()
        while not gate.exists():
            self.think()
        return Bid(2) if turn.awaited else None

    def think(self):
        sum(range(10_000))
        time.sleep(0.001)


class Sleeping(Computing):
    def think(self):
        time.sleep(0.05)


class Outside(Game[Options, State, Bid | Hoard, Scored | Hoarded]):
    """All bid at once, and anyone may hoard unnoticed. From version 2, a bid is worth ten times as much."""

    id = "outside"
    title = "Outside"
    min_players = max_players = 2
    versions = VERSIONS
    bots = {"computing": Computing, "sleeping": Sleeping}  # noqa: RUF012

    def blank(self, options, seats):
        return State(options.leaky, *[(0,) * seats] * 3)

    def start(self, table):
        return iter(())

    def evolve(self, state, event):
        seat = event.seat
        if isinstance(event, Hoarded):
            return replace(state, hoards=put(state.hoards, seat, state.hoards[seat] + event.coins))
        points = put(state.points, seat, state.points[seat] + event.points)
        return replace(state, points=points, bids=put(state.bids, seat, state.bids[seat] + 1))

    def offer(self, view, seat):
        return [Bid(1), Bid(2), Hoard()] if seat in self.waiting_for(view) else [Hoard()]

    def default(self, view, seat, dice):
        return Bid(1)

    def decide(self, table, seat, move):
        if isinstance(move, Bid):
            yield public(Scored(seat, move.amount * (10 if self.version >= 2 else 1)))
        else:
            hoarded = Hoarded(seat, table.dice("coins").roll(1000))
            yield public(hoarded) if table.truth.leaky else private(seat, hoarded)

    def waiting_for(self, public):
        fewest = min(public.bids)
        return {seat: str(fewest) for seat, bids in enumerate(public.bids) if bids == fewest}

    def is_over(self, truth):
        return min(truth.bids) == ROUNDS

    def standing(self, truth):
        return Result(ranks_by(truth.points), truth.points)

    def knows(self, truth, viewer):
        return truth.bids, truth.points, truth.hoards[viewer] if viewer >= 0 else None
