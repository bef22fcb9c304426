"""From a game to a graded model."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from farside.games.analysis.features import shape_of
from farside.games.analysis.model import FORMAT, Model
from farside.games.lab.processes import in_processes
from farside.games.lab.training.fitting import fit
from farside.games.lab.training.grading import Grades, grades_of
from farside.games.lab.training.self_play import Lesson, SelfPlay, tables_of
from farside.games.referee import Match, Rulebook, set_up

LESSONS_MIN = 20
"""Of one way to play, to fit it or to grade it."""


def train(
    rules: Rulebook, matches: int, seed: str, jobs: int, progress: Callable[[int, int], None]
) -> tuple[Model, dict[str, Grades]]:
    """Every third match between careful bots is kept back, and grades the model. Raises MatchFailed."""
    game, tables = rules.game, tables_of(rules)
    studied: dict[bool, list[Lesson]] = defaultdict(list)
    kept_back: dict[tuple[bool, int], list[Lesson]] = defaultdict(list)
    for index, lesson in enumerate(in_processes(SelfPlay(game.id, tables, seed).play, matches, jobs)):
        progress(index + 1, matches)
        if index % 3 or lesson.is_careless:
            studied[lesson.is_team].append(lesson)
        else:
            kept_back[lesson.is_team, 0 if lesson.is_team else len(lesson.shares)].append(lesson)
    fits = {is_team: fit(lessons) for is_team, lessons in studied.items() if len(lessons) >= LESSONS_MIN}
    grades = {
        "team" if is_team else f"{seats} players": grades_of(fits[is_team], lessons)
        for (is_team, seats), lessons in sorted(kept_back.items())
        if is_team in fits and len(lessons) >= LESSONS_MIN
    }

    seen: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for seats, options in tables:
        if options not in seen[seats]:
            seen[seats].append(options)
    example = Match.blank(rules, set_up(rules, tables[0][0], bytes(32), tables[0][1]))
    example.start()
    command = f"farside train {game.id} --matches {matches} --seed {seed}"
    shape = shape_of(game, example.truth)
    return Model(
        FORMAT, game.id, game.version, shape, dict(seen), command, fits.get(False), fits.get(True)
    ), grades
