"""Matches to learn from: a sample of each one's positions, and how it came out."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any

from msgspec import Struct

from farside.games.analysis.features import features_of
from farside.games.analysis.search import usual_bot
from farside.games.analysis.value import shares_of
from farside.games.kit import Bot, Turn, random_move
from farside.games.kit.game import AnyGame
from farside.games.lab.playout import play_out
from farside.games.lab.processes import MatchFailed
from farside.games.lab.simulation import derived_seed, explain
from farside.games.referee import Match, Rulebook, set_up
from farside.games.referee.setup import fault_in
from farside.games.referee.variants import changes_in
from farside.games.registry import rulebook
from farside.outcomes.sides import seats_by_side

POSITIONS = 21
"""From each match, evenly spaced. The count is odd so that one is at half-time."""
USUAL_PRESETS = ("standard", "ranked")
USUAL_WEIGHT = 4
PAIR_WEIGHT = 3


class Lesson(Struct, frozen=True):
    positions: list[list[Mapping[str, float]]]
    """The features of each seat, at each of the POSITIONS."""
    shares: list[float]
    scores: tuple[int, ...]
    is_team: bool
    is_careless: bool
    sides: tuple[int, ...] = ()

    def by_side(self, by_seat: Sequence[float]) -> list[float]:
        """Partners each have a part of their side's chance, and of its win."""
        return [sum(by_seat[seat] for seat in side) for side in seats_by_side(self.sides, len(by_seat))]


def tables_of(rules: Rulebook) -> list[tuple[int, dict[str, Any]]]:
    """Every preset at every size, as seats and options. Those that people play most come several times."""
    game, tables = rules.game, []
    for name, preset in rules.presets.items():
        for seats in range(game.min_players, game.max_players + 1):
            if fault_in(rules, seats, preset.options) is None:
                weight = USUAL_WEIGHT * (PAIR_WEIGHT if seats == 2 else 1) if name in USUAL_PRESETS else 1
                tables += [(seats, changes_in(rules, seats, preset.options))] * weight
    return tables


class _Careless(Bot[Any, Any]):
    """Strays now and then, so that the model learns what a poor move costs."""

    def __init__(self, game: AnyGame) -> None:
        self.game, self.bot = game, usual_bot(game)

    def choose(self, turn: Turn[Any, Any]) -> Any:
        if not (turn.awaited and turn.dice.chance(1, 6)):
            return self.bot.choose(turn)
        plausible = turn.dice.chance(3, 4) and self.game.candidates(turn.view, turn.seat, turn.dice)
        return turn.dice.pick(plausible) if plausible else random_move(turn.offers, turn.dice)


class SelfPlay(Struct, frozen=True):
    game: str
    tables: Sequence[tuple[int, dict[str, Any]]]
    seed: str

    def play(self, indexes: range) -> list[Lesson]:
        with redirect_stdout(sys.stderr):
            return [self._lesson(rulebook(self.game), index) for index in indexes]

    def _lesson(self, rules: Rulebook, index: int) -> Lesson:
        game, lot = rules.game, derived_seed(self.seed, index, "table")
        seats, options = self.tables[int.from_bytes(lot[1:]) % len(self.tables)]
        is_careless = lot[0] % 2 == 1
        match = Match.blank(rules, set_up(rules, seats, derived_seed(self.seed, index, "training"), options))
        bots = [_Careless(game) if is_careless else usual_bot(game) for _ in range(seats)]
        try:
            truths = [match.truth for _ in play_out(match, bots, lot)][:-1] or [match.truth]
            spaced = (truths[(len(truths) - 1) * step // (POSITIONS - 1)] for step in range(POSITIONS))
            positions = [features_of(game, truth, seats) for truth in spaced]
        except Exception as error:
            raise MatchFailed(f"Match {index + 1} failed. {explain(error)}") from error
        result = match.result
        assert result
        is_team = result.won is not None
        return Lesson(positions, shares_of(result), result.scores, is_team, is_careless, match.position.sides)
