"""`farside train`: a game learns what its positions are worth."""

import click
import msgspec

from farside.cli.progress import progress_bar
from farside.cli.terminal.columns import in_columns
from farside.cli.terminal.text import Failure, failing_on, say
from farside.games.analysis.model import BadModel, Model, model_of, model_path, save
from farside.games.analysis.search import can_imagine
from farside.games.kit import replace
from farside.games.lab.processes import MatchFailed, ctrl_c_held
from farside.games.lab.summary import wilson
from farside.games.lab.training.grading import Grades, strength_of
from farside.games.referee import Rulebook
from farside.games.registry import UnknownGame, rulebook
from farside.supervisor.sizing import usable_cores

MATCHES_MIN, MATCHES_MAX = 100, 50_000
LEGEND = (
    "Lower is better. Brier is the mean squared miss of each side's chance to win, and should beat a guess.\n"
    "Calibration is the mean gap between a chance and how often it came true, and Worst band the widest gap."
)


@click.command()
@click.argument("game")
@click.option(
    "--matches", type=click.IntRange(MATCHES_MIN, MATCHES_MAX), default=2000, help="How many to learn from."
)
@click.option("--seed", default="0", help="The same arguments give the same model.")
@click.option(
    "--strengths",
    type=click.IntRange(2, MATCHES_MAX),
    metavar="MATCHES",
    help="Train nothing. Play this many matches with each level against `sensible`, for the site to show.",
)
@click.option("--jobs", type=click.IntRange(1, 256), help="Processes. By default one per core.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@failing_on(UnknownGame, MatchFailed, BadModel)
def train(game: str, matches: int, seed: str, strengths: int | None, jobs: int | None, as_json: bool) -> None:
    """Learn each seat's chance to win at GAME from self-play, for its expert and its replays.

    The model is written to model.json, beside the game's module.
    """
    rules, jobs = rulebook(game), jobs or usable_cores()
    if not can_imagine(rules.game):
        raise Failure(
            f"{rules.game.title} has no use for a model: only a turn-based game that defines `imagine` has."
        )
    path = model_path(rules.game)
    try:
        path.with_suffix(".tmp").touch()
        path.with_suffix(".tmp").unlink()
    except OSError as error:
        raise Failure(f"Can't write {path}: {error.strerror}.") from None

    grades: dict[str, Grades] = {}
    if strengths:
        model = _with_strengths(rules, strengths, seed, jobs)
    else:
        model, grades = _trained(rules, matches, seed, jobs)
    save(rules.game, model)
    if as_json:
        click.echo(msgspec.json.encode({"file": str(path), "grades": grades, "strengths": model.strengths}))
    else:
        told = [] if strengths else [_grades_in_words(grades), _ungraded_in_words(model, grades)]
        say("\n\n".join(filter(None, [*told, _strengths_in_words(model), f"Wrote {path}."])))


def _trained(rules: Rulebook, matches: int, seed: str, jobs: int) -> tuple[Model, dict[str, Grades]]:
    try:
        with ctrl_c_held():  # SciPy would report it as a broken installation.
            from farside.games.lab.training import course
    except ModuleNotFoundError as error:
        raise Failure(f"Training needs {error.name}. Install Farside with its `train` extra.") from None
    with progress_bar("Playing") as progress:
        return course.train(rules, matches, seed, jobs, progress)


def _with_strengths(rules: Rulebook, matches: int, seed: str, jobs: int) -> Model:
    model, measured = model_of(rules.game), {}
    if "sensible" not in rules.bots:
        raise Failure(f"Strengths are measured against `sensible`, and {rules.game.title} has no such bot.")
    for bot in ("novice", "expert"):
        with progress_bar(bot.capitalize()) as progress:
            measured[bot] = strength_of(rules, bot, matches, seed, jobs, progress)
    return replace(model, strengths=measured)


def _grades_in_words(grades: dict[str, Grades]) -> str:
    head = ("Unseen matches", "Count", "Brier at half-time", "A guess", "Calibration", "Worst band")
    rows = [
        (
            name.capitalize(),
            each.matches,
            f"{each.brier:.3f} ± {each.brier_margin:.3f}",
            f"{each.brier_of_a_guess:.3f}",
            f"{each.calibration:.3f} ± {each.calibration_margin:.3f}",
            f"{each.worst_band:.3f}",
        )
        for name, each in grades.items()
    ]
    lines = [in_columns([head, *rows]), "", LEGEND] if rows else []
    if weak := [name for name, each in grades.items() if not each.beats_a_guess]:
        lines += [
            f"At half-time the model is no better than a guess, within the margin, for: {', '.join(weak)}.",
            "Give more --matches, or give the game `features` that show who is ahead.",
        ]
    return "\n".join(lines)


def _ungraded_in_words(model: Model, grades: dict[str, Grades]) -> str:
    sizes = [f"{seats} players" for seats in sorted(model.rivals.sharpness if model.rivals else ())]
    lacking = [name for name in sizes + ["team"] * bool(model.team) if name not in grades]
    if not lacking:
        return ""
    return f"Too few matches were kept back to grade it for: {', '.join(lacking)}. Give more --matches."


def _strengths_in_words(model: Model) -> str:
    return "\n".join(
        f"{bot} wins {each.wins:,} of {each.decided:,} decided matches against sensible: {rate.rate:.1%}, "
        f"with a 95% interval of {rate.low:.1%} to {rate.high:.1%}."
        for bot, each in model.strengths.items()
        if each.decided and (rate := wilson(each.wins, each.decided))
    )
