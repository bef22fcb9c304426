"""Wins by place in the turn order, which `simulate` can't show, because the first player is drawn by lot.

`python -m tests.games.celestial_bodies.turn_order PLAYERS MATCHES SEED` plays the same matches as
`farside simulate celestial-bodies --preset ranked --bots sensible`.
"""

import sys

from farside.games.celestial_bodies.bot import SensibleBot
from farside.games.celestial_bodies.events import ProbingStarted
from farside.games.lab.playout import play_out
from farside.games.lab.simulation import derived_seed
from farside.games.referee import Match, set_up
from farside.games.registry import rulebook


def main(players, matches, seed):
    rules = rulebook("celestial-bodies")
    by_seat, by_place, moves = [0] * players, [0] * players, 0
    for index in range(matches):
        setup = set_up(rules, players, derived_seed(seed, index, "match"), rules.presets["ranked"].options)
        match = Match.blank(rules, setup)
        entries = list(play_out(match, [SensibleBot()] * players, derived_seed(seed, index, "bots")))
        events = (told.event for entry in entries for told in entry.events)
        first = next(event.seat for event in events if isinstance(event, ProbingStarted))
        winner = match.result.ranks.index(1)
        by_seat[winner] += 1
        by_place[(winner - first) % players] += 1
        moves += len(entries) - 1
    print(f"Wins by place: {by_place}. By seat: {by_seat}. Moves a match: {moves / matches:.0f}.")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
