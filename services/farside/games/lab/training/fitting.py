"""Fits a value model with scikit-learn and SciPy. Playing with the model needs neither.

A win says little, so the weights are fitted mostly to the final scores, which say much more. Only a few
numbers, which turn a lead into a chance, are then fitted to the wins alone.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax
from sklearn.linear_model import Ridge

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

    def compared(by_seat: Array, axis: int) -> Array:
        """A team is its mean. A rival is measured against the table."""
        mean = by_seat.mean(axis, keepdims=True)
        return np.asarray(mean if is_team else by_seat - mean)

    # Each row holds the features once for each stage, scaled by how near the position is to that stage.
    stages = [_nearness(size.features.mean(2), stage_weights) for size in sizes]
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
    inputs = np.concatenate([each.reshape(-1, STAGES * len(names)) for each in rows])
    weights = _ridge(inputs, target)[:-1].reshape(STAGES, len(names))

    merits = [np.einsum("mpskf,kf->mps", each, weights) for each in rows]
    sharpness, offsets = _calibrate(sizes, stages, merits, is_team)
    return Fit(names, _rounded(stage_weights), [_rounded(each) for each in weights], sharpness, offsets)


def _ridge(inputs: Array, target: Array) -> Array:
    """The weights and then the constant, in the inputs' own units."""
    spread = inputs.std(0, dtype=float)
    spread[spread < 1e-6] = np.inf
    ridge = Ridge(SHRINKAGE * POSITIONS, solver="cholesky", copy_X=False).fit(inputs / spread, target)
    return np.append(ridge.coef_ / spread, ridge.intercept_)


def _nearness(mean_features: Array, stage_weights: Array) -> Array:
    position = np.clip(mean_features @ stage_weights[:-1] + stage_weights[-1], 0, 1) * (STAGES - 1)
    return np.asarray(np.maximum(0, 1 - np.abs(position[..., None] - np.arange(STAGES))))


def _calibrate(
    sizes: Sequence[Size], stages: Sequence[Array], merits: Sequence[Array], is_team: bool
) -> tuple[dict[int, list[float]], dict[int, list[float]]]:
    """Sharpness is a stage's factor times a size's, and an offset is their sum, so sizes share their data."""

    def tables(values: Array) -> tuple[Array, Array]:
        by_stage, by_size = values.reshape(2, -1)[:, None, :STAGES], values.reshape(2, -1)[:, STAGES:, None]
        logs, offsets = by_stage + by_size
        return np.exp(np.clip(logs, -10, 10)), offsets

    def surprise(values: Array) -> float:
        total = float(values @ values)
        for size, near, merit, sharpness, offsets in zip(sizes, stages, merits, *tables(values), strict=True):
            careful = size.is_careful
            odds, shares = merit[careful] * (near[careful] @ sharpness)[..., None], size.shares[careful, None]
            if is_team:
                odds += (near[careful] @ offsets)[..., None]
                total -= (shares[..., :1] * log_expit(odds) + (1 - shares[..., :1]) * log_expit(-odds)).sum()
            else:
                total -= (shares * log_softmax(odds, -1)).sum()
        return total / sum(len(size.shares) for size in sizes)

    sharpness, offsets = tables(minimize(surprise, np.zeros(2 * (STAGES + len(sizes))), method="L-BFGS-B").x)
    return (
        {size.seats: _rounded(row) for size, row in zip(sizes, sharpness, strict=True)},
        {size.seats: _rounded(row) for size, row in zip(sizes, offsets, strict=True) if is_team},
    )


def _standard(values: Array) -> Array:
    return np.asarray((values - values.mean()) / (values.std() or 1))


def _rounded(values: Array) -> list[float]:
    return [float(f"{value:.{DIGITS}g}") for value in values]
