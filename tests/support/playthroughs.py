"""Whole offline matches, for tests that need a history."""

from farside.games.kit import RandomBot
from farside.games.lab.playout import play_out
from farside.games.referee import Match, Rulebook, set_up


def begin(game, seats, *, seed=0, options=None, clock=None, bots=None, rerolls=None, **settings):
    """The set-up, the match, and an iterator that plays it entry by entry."""
    rules = Rulebook(game)
    setup = set_up(rules, seats, seed.to_bytes(32), options, clock, rerolls)
    match = Match.blank(rules, setup)
    return setup, match, play_out(match, bots or [RandomBot()] * seats, b"bots %d" % seed, **settings)


def played(game, seats, **settings):
    setup, match, entries = begin(game, seats, **settings)
    return setup, match, list(entries)
