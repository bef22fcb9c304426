"""A hosted match that is the same on every run, and so has the same analysis."""

import msgspec

from farside.games.registry import rulebook
from farside.testing.calls import dealt_match
from tests.support.playthroughs import played


class Scripted:
    """Bots choose the moves offline, and the visitors make them. `bots` are names, by seat."""

    def __init__(self, system, visitors, bots, game="deep-scan", deal=0, options=None, **terms):
        rules, self._visitors = rulebook(game), visitors
        seated = [rules.bots[name]() for name in bots]
        self._left = played(rules.game, len(bots), seed=deal, bots=seated, options=options)[2][1:]
        players = [each.player_id for each in visitors]
        self.id = dealt_match(system, deal, options, game=game, players=players, **terms)

    def play(self, moves=10_000):
        for entry in self._left[:moves]:
            body = {"move_number": entry.number, "move": msgspec.to_builtins(entry.move)}
            self._visitors[entry.seat].call("POST", f"/v1/matches/{self.id}/moves", body)
        del self._left[:moves]
