"""The conformance and leak checks that every game gets. Public: `check`, `Report`, `Failure`, `CHECKS`."""

import math
from collections.abc import Callable, Iterable

from farside.games.analysis.search import can_imagine
from farside.games.kit import BadOptions
from farside.games.kit.game import AnyGame
from farside.games.lab.check import conformance, hash_seeds, playthroughs, written_twins
from farside.games.lab.check.imagining import check_imagining
from farside.games.lab.check.measure import Measure
from farside.games.lab.check.positions import POSITION_CHECKS
from farside.games.lab.check.random_twins import TwinSearch
from farside.games.lab.check.report import CHECKS, Failure, Report, raised
from farside.games.lab.tutorial import BadTutorial, record, tutorial_of
from farside.games.referee import Rulebook

__all__ = ["CHECKS", "Failure", "Report", "check"]

MATCHES = 20
MATCHES_IN_OTHER_PROCESSES = 4
_NOT_BY_MATCH = {"twins", "tutorial", "hash-seeds"}


def check(
    game: AnyGame,
    *,
    effort: float = 1,
    seed: str = "0",
    only: Iterable[str] = CHECKS,
    progress: Callable[[int, int], None] | None = None,
    shorten: bool = True,
) -> Report:
    """Check a game object, registered or not. The same arguments give the same report.

    An `effort` of 1 plays every trial at every player count, and at least MATCHES matches.
    `only` names the checks to run. `progress` is told the matches done and their total.
    Without `shorten`, a leak's playthrough is left as long as it was found, which saves time.
    """
    wanted = set(only)
    if unknown := wanted - CHECKS.keys():
        raise ValueError(f"There is no check {min(unknown)!r}. There are: {', '.join(CHECKS)}.")
    if not can_imagine(game):
        wanted.discard("imagine")
    rules = Rulebook(game)
    report = Report(game.title, {name: 0 for name in CHECKS if name in wanted})
    try:
        variants = playthroughs.variants(rules)
        pairs = list(game.twins()) if "twins" in wanted else []
    except Exception as error:
        problem = str(error) if isinstance(error, BadOptions) else f"The game raised {raised(error)}."
        report.add(Failure("endings", f"No match can be set up. {problem}"))
        return report

    for pair in pairs:
        report.counts["twins"] += 1
        if failure := written_twins.check_pair(rules, pair):
            report.add(failure)

    if "tutorial" in wanted:
        _check_tutorial(rules, report)

    total = math.ceil(matches := effort * max(MATCHES, len(variants)))
    plans = [playthroughs.plan(rules, variants[index % len(variants)], seed, index) for index in range(total)]
    measure = Measure(rules, seed, shorten=shorten)
    for index, plan in enumerate(plans):
        if not any(map(report.wants, wanted - _NOT_BY_MATCH)) or report.failure("endings"):
            break
        if index < len(variants) and report.wants("endings"):
            conformance.play_on_defaults(rules, plan.setup, report)
        _check_match(rules, plan, measure, report, share=min(1, matches - index))
        if progress:
            progress(index + 1, total)
    if "secrets" in wanted:
        report.reveals = measure.table()
    if report.wants("hash-seeds"):
        hash_seeds.compare_processes(rules, plans[: math.ceil(effort * MATCHES_IN_OTHER_PROCESSES)], report)
    return report


def _check_tutorial(rules: Rulebook, report: Report) -> None:
    try:
        if tutorial := tutorial_of(rules.game):
            report.counts["tutorial"] = len(record(rules, tutorial).steps)
        elif len(report.counts) > 1:
            # A game needn't have one, and a count of 0 reads as a check that tried nothing.
            del report.counts["tutorial"]
    except Exception as error:
        problem = str(error) if isinstance(error, BadTutorial) else f"Playing it raised {raised(error)}."
        report.add(Failure("tutorial", problem))


def _check_match(
    rules: Rulebook, plan: playthroughs.PlaythroughPlan, measure: Measure, report: Report, share: float
) -> None:
    """`share` is how much of a match's usual positions and twins the effort still allows."""
    entries, stopped = conformance.play_to_the_end(rules, plan, report)
    try:
        if entries and any(map(report.wants, POSITION_CHECKS)):
            conformance.inspect(rules, plan, entries, report, share)
        if entries and report.wants("imagine"):
            check_imagining(rules, plan.setup, entries, report)
        if entries and report.wants("leaks"):
            TwinSearch(rules, plan, entries).run(report, share, shorten=measure.shorten)
        if entries and report.wants("secrets"):
            measure.run(plan, entries, report, share)
    except Exception as error:
        report.add(Failure("rebuilds", f"Played again, the same match raised {raised(error)}.", plan.setup))
    # Last, since a position check may have found the same fault with a shorter playthrough.
    if stopped:
        report.add(stopped)
