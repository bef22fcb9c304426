"""How good a model's chances are on matches that it never saw, and how strong a bot is."""

from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, stdev

from msgspec import Struct

from farside.games.analysis.model import Fit, Strength
from farside.games.analysis.value import chances_from
from farside.games.lab.simulation import Run, sides_at
from farside.games.lab.summary import Z_95
from farside.games.lab.training.self_play import POSITIONS, Lesson
from farside.games.referee import Rulebook

BANDS = 10
RESAMPLES = 200


class Grades(Struct, frozen=True):
    """For the unseen matches of one number of seats, or of teams. Partners are graded as one side."""

    matches: int
    brier: float
    """The mean squared miss of the chances at half-time."""
    brier_margin: float
    """Half of its 95% interval."""
    brier_of_a_guess: float
    """The same for giving every side the average chance."""
    calibration: float
    """The mean gap between the chance given and the share that won, over ten bands of chance."""
    calibration_margin: float
    """Half of its 95% interval, from resampling the matches."""
    worst_band: float
    """The widest such gap, among bands that hold a twentieth of the chances or more."""

    @property
    def beats_a_guess(self) -> bool:
        return self.brier + self.brier_margin < self.brier_of_a_guess


def grades_of(fit: Fit, lessons: Sequence[Lesson]) -> Grades:
    misses: list[float] = []
    bands: list[list[float]] = [[] for _ in range(BANDS)]
    gaps: list[list[float]] = []
    shares = [lesson.by_side(lesson.shares) for lesson in lessons]
    for lesson, won in zip(lessons, shares, strict=True):
        gaps.append([0.0] * BANDS)
        for step, features in enumerate(lesson.positions):
            pairs = list(zip(lesson.by_side(chances_from(fit, features)), won, strict=True))
            for chance, share in pairs:
                bands[band := min(BANDS - 1, int(chance * BANDS))].append(chance - share)
                gaps[-1][band] += chance - share
            if step == POSITIONS // 2:
                misses.append(fmean((chance - share) ** 2 for chance, share in pairs))
    total = sum(map(len, bands))
    average, lot = fmean(map(fmean, shares)), Random(0)

    def miss_of_a_guess(won: Sequence[float]) -> float:
        guess = average if lessons[0].is_team else 1 / len(won)
        return fmean((share - guess) ** 2 for share in won)

    def calibration(by_match: Sequence[Sequence[float]]) -> float:
        return sum(abs(sum(band)) for band in zip(*by_match, strict=True)) / total

    figures = (
        fmean(misses),
        Z_95 * stdev(misses) / len(misses) ** 0.5,
        fmean(map(miss_of_a_guess, shares)),
        calibration(gaps),
        Z_95 * stdev(calibration(lot.choices(gaps, k=len(gaps))) for _ in range(RESAMPLES)),
        max(abs(fmean(band)) for band in bands if 20 * len(band) >= total),
    )
    return Grades(len(lessons), *(round(figure, 4) for figure in figures))


def strength_of(
    rules: Rulebook, bot: str, matches: int, seed: str, jobs: int, progress: Callable[[int, int], None]
) -> Strength:
    """Against `sensible` on every other side of the smallest table, with the options of ranked play."""
    seats, options = max(2, rules.game.min_players), rules.presets["ranked"].options
    bots = ["sensible" if side else bot for side in sides_at(rules, seats, options) or range(seats)]
    run = Run(rules.game.id, options, bots, f"strength/{seed}", rotate=True)
    wins = decided = 0
    for done, match in enumerate(run.play_all(matches, jobs), 1):
        progress(done, matches)
        if match.winner is not None:
            decided, wins = decided + 1, wins + (match.bots[match.winner] == bot)
    return Strength(wins, decided)
