"""Each seat's chance to win from a whole truth."""

from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from math import exp
from operator import mul
from typing import Any

from farside.games.analysis.features import features_of, shape_of
from farside.games.analysis.model import STAGES, Fit, Model, model_of, unusable
from farside.games.kit import Result, Seat
from farside.games.kit.game import AnyGame

LOG_ODDS_MAX = 30.0


def shares_of(result: Result) -> list[float]:
    """Those who come first divide one win among them. In a team, each has all that the team has."""
    if result.won is not None:
        return [float(result.won)] * len(result.ranks)
    return [(rank == 1) / result.ranks.count(1) for rank in result.ranks]


class Standings:
    """Judges a position as if the match ended there. It serves a game that has no model."""

    def __init__(self, game: AnyGame) -> None:
        self.game = game

    def chances(self, truth: Any) -> Sequence[float]:
        return shares_of(self.game.standing(truth))


class Estimator(Standings):
    """Judges the positions of one match, of which `example` is any. Raises BadModel."""

    def __init__(self, game: AnyGame, example: Any, model: Model | None = None) -> None:
        super().__init__(game)
        model, standing = model or model_of(game), game.standing(example)
        self.seats, self.is_team = len(standing.ranks), standing.won is not None
        fit = model.team if self.is_team else model.rivals
        if fit is None or model.shape != shape_of(game, example):
            raise unusable(game, "is out of date: the game's features or its ways to play have changed")
        self.fit = fit

    def chances(self, truth: Any, out: Collection[Seat] = ()) -> Sequence[float]:
        """`out` are seats that have left, and so can't win."""
        if self.game.is_over(truth):
            return super().chances(truth)
        return chances_from(self.fit, features_of(self.game, truth, self.seats), out)


def chances_from(
    fit: Fit, features: Sequence[Mapping[str, float]], out: Collection[Seat] = ()
) -> list[float]:
    """By seat. Rivals' chances add up to 1, so partners each have a part of their side's."""
    seats = len(features)
    rows = [list(map(found.get, fit.features, repeat(0.0))) for found in features]
    played = sum(_dot(fit.stage_weights, row) for row in rows) / seats + fit.stage_weights[-1]
    position = min(1.0, max(0.0, played)) * (STAGES - 1)
    stage = min(STAGES - 2, int(position))
    part = position - stage

    def between(earlier: float, later: float) -> float:
        return earlier + part * (later - earlier)

    size = seats if seats in fit.sharpness else min(fit.sharpness, key=lambda each: abs(each - seats))
    sharpness = between(*fit.sharpness[size][stage : stage + 2])
    early, late = fit.weights[stage : stage + 2]
    merits = [sharpness * between(_dot(early, row), _dot(late, row)) for row in rows]
    if offsets := fit.offsets.get(size):
        log_odds = sum(merits) / seats + between(*offsets[stage : stage + 2])
        return [1 / (1 + exp(min(LOG_ODDS_MAX, -log_odds)))] * seats
    best = max((merit for seat, merit in enumerate(merits) if seat not in out), default=0.0)
    odds = [0.0 if seat in out else exp(merit - best) for seat, merit in enumerate(merits)]
    total = sum(odds) or 1.0
    return [each / total for each in odds]


def _dot(weights: Sequence[float], row: Sequence[float]) -> float:
    return float(sum(map(mul, weights, row)))
