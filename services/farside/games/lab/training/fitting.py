"""Fits a value model with scikit-learn and SciPy. Playing with the model needs neither.

A win says little, so rivals' weights are fitted mostly to the final scores, which say much more. Only a few
numbers, which turn a lead into a chance, are then fitted to the wins alone. A team can lose with a high
score, so its weights are fitted to its wins, and are the same at every stage to keep them few.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression, Ridge

from farside.games.analysis.model import STAGES, Fit
from farside.games.lab.training.self_play import POSITIONS, Lesson

FEATURES_MAX = 120
SCORE_SHARE = 0.8
SHRINKAGE = 30.0
DIGITS = 6

Array = NDArray[Any]


class Size(NamedTuple):
    """The lessons of one number of seats."""

    seats: int
    features: Array
    """By match, position, seat and feature."""
    shares: Array
    scores: Array
    is_careful: Array


def feature_names(lessons: Sequence[Lesson]) -> list[str]:
    counts = Counter(name for lesson in lessons[:200] for seats in lesson.positions for name in seats[0])
    return [name for name, _ in counts.most_common(FEATURES_MAX)]


def by_size(lessons: Sequence[Lesson], names: Sequence[str]) -> list[Size]:
    sizes = []
    for seats in sorted({len(lesson.shares) for lesson in lessons}):
        chosen = [lesson for lesson in lessons if len(lesson.shares) == seats]
        values = (
            found.get(name, 0) for each in chosen for at in each.positions for found in at for name in names
        )
        features = np.fromiter(values, np.float32).reshape(len(chosen), POSITIONS, seats, len(names))
        shares, scores = (
            np.array([getattr(e, part) for e in chosen], float) for part in ("shares", "scores")
        )
        sizes.append(Size(seats, features, shares, scores, np.array([not e.is_careless for e in chosen])))
    return sizes


def fit(lessons: Sequence[Lesson]) -> Fit:
    """The lessons are all of teams, or all of rivals."""
    names, is_team = feature_names(lessons), lessons[0].is_team
    sizes = by_size(lessons, names)
    stage_weights = _ridge(
        np.concatenate([size.features.mean(2).reshape(-1, len(names)) for size in sizes]),
        np.tile(np.linspace(0, 1, POSITIONS), len(lessons)),
    )
    stages = [_nearness(size.features.mean(2), stage_weights) for size in sizes]
    weights, sharpness, offsets = (_fit_team if is_team else _fit_rivals)(sizes, stages)

    def by_seats(rows: Array) -> dict[int, list[float]]:
        return {size.seats: _rounded(row) for size, row in zip(sizes, rows, strict=False)}

    return Fit(
        names, _rounded(stage_weights), list(map(_rounded, weights)), by_seats(sharpness), by_seats(offsets)
    )


def _fit_rivals(sizes: Sequence[Size], stages: Sequence[Array]) -> tuple[Array, Array, Array]:
    """Weights, sharpness and no offsets. A rival is measured against the table."""

    def compared(by_seat: Array, axis: int) -> Array:
        return np.asarray(by_seat - by_seat.mean(axis, keepdims=True))

    # Each row holds the features once for each stage, scaled by how near the position is to that stage.
    rows = [
        np.einsum("mpk,mpsf->mpskf", near, compared(size.features, 2), dtype=np.float32, casting="same_kind")
        for size, near in zip(sizes, stages, strict=True)
    ]
    won, scored = (
        np.concatenate([np.repeat(compared(getattr(size, part), 1), POSITIONS, 0).ravel() for size in sizes])
        for part in ("shares", "scores")
    )
    won, scored = _standard(won), _standard(scored)
    # Where the lowest score wins this turns the scores round, and where they mean nothing it drops them.
    target = SCORE_SHARE * float(np.mean(won * scored)) * scored + (1 - SCORE_SHARE) * won
    inputs = np.concatenate([each.reshape(-1, STAGES * each.shape[-1]) for each in rows])
    weights = _ridge(inputs, target)[:-1].reshape(STAGES, -1)
    merits = [np.einsum("mpskf,kf->mps", each, weights) for each in rows]
    return weights, _sharpness(sizes, stages, merits), np.empty(0)


def _fit_team(sizes: Sequence[Size], stages: Sequence[Array]) -> tuple[Array, Array, Array]:
    """Weights, sharpness and offsets. A team is its seats' mean. An offset is a stage's plus a size's."""
    features = np.concatenate([size.features.mean(2, dtype=float) for size in sizes])
    won = np.concatenate([size.shares[:, 0] for size in sizes])
    of_size = np.repeat(np.eye(len(sizes)), [len(size.shares) for size in sizes], 0)
    # What carelessness costs gets a weight of its own, which is then dropped.
    of_match = np.column_stack([of_size, np.concatenate([~size.is_careful for size in sizes])])
    inputs = np.dstack([features, np.concatenate(stages), np.repeat(of_match[:, None], POSITIONS, 1)])
    fitted = _logistic(inputs.reshape(-1, inputs.shape[-1]), np.repeat(won, POSITIONS))
    weights, by_stage, by_size = np.split(fitted[:-2], [features.shape[-1], -len(sizes)])
    offsets = fitted[-1] + by_stage + by_size[:, None]
    return np.tile(weights, (STAGES, 1)), np.ones_like(offsets), offsets


def _logistic(inputs: Array, won: Array) -> Array:
    """The weights and then the constant, in the inputs' own units. A match's positions count as one."""
    mean, spread = inputs.mean(0), _spread(inputs)
    # An average position that is won once and lost once lets a team that always wins or loses be fitted.
    rows = np.vstack([(inputs - mean) / spread, np.zeros((2, len(mean)))])
    counts = np.append(np.full(len(won), 1 / POSITIONS), [1, 1])
    logistic = LogisticRegression(solver="newton-cholesky").fit(rows, np.append(won, [0, 1]), counts)
    weights = logistic.coef_[0] / spread
    return np.append(weights, logistic.intercept_ - weights @ mean)


def _spread(inputs: Array) -> Array:
    """Of each column. Dividing by it silences one that never varies."""
    spread = inputs.std(0, dtype=float)
    return np.where(spread < 1e-6, np.inf, spread)


def _ridge(inputs: Array, target: Array) -> Array:
    """The weights and then the constant, in the inputs' own units."""
    spread = _spread(inputs)
    ridge = Ridge(SHRINKAGE * POSITIONS, solver="cholesky", copy_X=False).fit(inputs / spread, target)
    return np.append(ridge.coef_ / spread, ridge.intercept_)


def _nearness(mean_features: Array, stage_weights: Array) -> Array:
    position = np.clip(mean_features @ stage_weights[:-1] + stage_weights[-1], 0, 1) * (STAGES - 1)
    return np.asarray(np.maximum(0, 1 - np.abs(position[..., None] - np.arange(STAGES))))


def _sharpness(sizes: Sequence[Size], stages: Sequence[Array], merits: Sequence[Array]) -> Array:
    """By size and stage. It is a stage's factor times a size's, so sizes share their data."""

    def table(logs: Array) -> Array:
        return np.asarray(np.exp(np.clip(logs[:STAGES] + logs[STAGES:, None], -10, 10)))

    def surprise(logs: Array) -> float:
        total = float(logs @ logs)
        for size, near, merit, sharpness in zip(sizes, stages, merits, table(logs), strict=True):
            careful = size.is_careful
            odds = merit[careful] * (near[careful] @ sharpness)[..., None]
            total -= (size.shares[careful, None] * log_softmax(odds, -1)).sum()
        return total / sum(len(size.shares) for size in sizes)

    return table(minimize(surprise, np.zeros(STAGES + len(sizes)), method="L-BFGS-B").x)


def _standard(values: Array) -> Array:
    return np.asarray((values - values.mean()) / (values.std() or 1))


def _rounded(values: Array) -> list[float]:
    return [float(f"{value:.{DIGITS}g}") for value in values]
