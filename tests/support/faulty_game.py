"""A game whose rules can be told to go wrong."""

import os

from farside.games.kit import Data, Game, Result, Tagged, public, ranks_by, replace

SECRET = "the-ace-of-spades"
ACTS = ("step", "raise", "loop", "hoard", "exit")


class Options(Data, frozen=True):
    steps: int = 4


class State(Data, frozen=True):
    steps_left: int


class Act(Tagged, frozen=True):
    how: str


class Stepped(Tagged, frozen=True):
    pass


class Faulty(Game[Options, State, Act, Stepped]):
    id = "faulty"
    title = "Faulty"
    min_players = max_players = 2

    def blank(self, options, seats):
        return State(options.steps)

    def start(self, table):
        return iter(())

    def evolve(self, state, event):
        return replace(state, steps_left=state.steps_left - 1)

    def offer(self, view, seat):
        return [Act(how) for how in ACTS] if seat == view.steps_left % 2 else []

    def decide(self, table, seat, move):
        if move.how == "raise":
            raise KeyError(SECRET)
        if move.how == "exit":
            os._exit(1)
        hoard = []
        while move.how != "step":
            if move.how == "hoard":
                hoard.append(bytes(2**28))
        yield public(Stepped())

    def default(self, view, seat, dice):
        return Act("step")

    def waiting_for(self, public):
        return {public.steps_left % 2: str(public.steps_left)}

    def is_over(self, truth):
        return not truth.steps_left

    def standing(self, truth):
        return Result(ranks_by((0, 0)), (0, 0))

    def knows(self, truth, viewer):
        return truth
