"""Plays a match to its end, and holds positions along the way to the kit's promises."""

import math
from collections.abc import Sequence
from typing import Any

from farside.games.kit import Dice, replace
from farside.games.lab.check import playthroughs
from farside.games.lab.check.playthroughs import PlaythroughPlan
from farside.games.lab.check.positions import POSITION_CHECKS, Sample
from farside.games.lab.check.report import Broken, Failure, Report, raised, shrunk, timed
from farside.games.lab.playout import BotFault, Stuck
from farside.games.lab.world import TimedMove, World, step_of
from farside.games.referee import Clock, Rulebook, Setup
from farside.games.referee.entry import AnyEntry
from farside.games.referee.errors import BrokenRule
from farside.games.tracebacks import place_of

SPOTS_PER_MATCH = 16


def play_to_the_end(
    rules: Rulebook, plan: PlaythroughPlan, report: Report
) -> tuple[list[AnyEntry], Failure | None]:
    """The entries of the plan's match as far as it could be played, and what stopped it short."""
    world, entries = World.of(rules, plan.setup), []
    try:
        for entry in playthroughs.play(world, plan):
            entries.append(entry)
    except BotFault as fault:
        check = "bots" if plan.bots[fault.seat] in rules.game.bots else "offers"
        problem = f"{fault}{place_of(fault.__cause__)}"
        return entries, Failure(check, problem, plan.setup, _lines(_steps(entries)), fault.seat)
    except Exception as error:
        return entries, _unfinished(error, "", plan.setup, entries)
    _count(report, "endings", 1)
    _count(report, "bots", any(name in rules.game.bots for name in plan.bots))
    return entries, None


def play_on_defaults(rules: Rulebook, setup: Setup, report: Report) -> None:
    """Nobody ever moves, and nobody is resigned for it."""
    if not rules.game.real_time:
        setup = replace(setup, clock=Clock(per_move_s=1, timeouts_to_resign=playthroughs.ENTRIES_MAX + 1))
    world = World.of(rules, setup)
    try:
        world.start()
        for _ in range(playthroughs.ENTRIES_MAX):
            if world.result:
                return _count(report, "endings", 1)
            if (due := world.due()) is None:
                raise Stuck("The match isn't over, but it waits for nobody, and no timer is running.")
            next(world.expire(due))
        raise Stuck(f"The match is still going after {playthroughs.ENTRIES_MAX} time-outs and timers.")
    except Exception as error:
        return report.add(_unfinished(error, "With nobody moving: ", setup, []))


def inspect(
    rules: Rulebook, plan: PlaythroughPlan, entries: Sequence[AnyEntry], report: Report, share: float
) -> None:
    """Run the position checks at both ends, after the first of each kind of event, and at random."""
    dice, spots = Dice(plan.seed, "spots"), math.ceil(share * SPOTS_PER_MATCH)
    firsts = {
        type(told.event): at for at, entry in reversed(list(enumerate(entries))) for told in entry.events
    }
    chosen = {0, len(entries) - 1, *dice.shuffled(firsts.values())[:spots]}
    chosen |= {dice.below(len(entries)) for _ in range(spots)}
    # A rebuild costs as much as the match so far, so there are fewer.
    rebuilds = {0, len(entries) - 1, dice.pick(sorted(chosen))}
    strays = [entry.move for entry in entries if entry.move is not None]
    world, past = World.of(rules, plan.setup), []
    for at, entry in zip(range(len(entries)), world.follow(_steps(entries)), strict=False):
        past.append(entry)
        for check in POSITION_CHECKS if at in chosen else ():
            if report.wants(check) and (check != "rebuilds" or at in rebuilds):
                outcome = _try(check, Sample(rules, plan.setup, world, past, strays))
                if isinstance(outcome, Broken):
                    report.add(_shortest(check, outcome, rules, plan.setup, _steps(past), strays))
                else:
                    report.counts[check] += outcome


def _try(check: str, sample: Sample) -> int | Broken:
    try:
        return POSITION_CHECKS[check](sample)
    except Broken as broken:
        return broken
    except Exception as error:
        return Broken(f"The game raised {raised(error)}.")


def _shortest(
    check: str, broken: Broken, rules: Rulebook, setup: Setup, steps: list[TimedMove], strays: Sequence[Any]
) -> Failure:
    def still_fails(fewer: list[TimedMove]) -> bool:
        nonlocal broken, steps
        world = World.of(rules, setup)
        try:
            entries = list(world.follow(fewer))
        except Exception:
            return False
        outcome = _try(check, Sample(rules, setup, world, entries, strays))
        if isinstance(outcome, Broken):
            broken, steps = outcome, _steps(entries)
        return isinstance(outcome, Broken)

    shrunk(steps, still_fails)
    return Failure(check, str(broken), setup, _lines(steps), broken.viewer, broken.where)


def _unfinished(error: Exception, when: str, setup: Setup, entries: Sequence[AnyEntry]) -> Failure:
    told = isinstance(error, Stuck | BrokenRule)
    problem = str(error) if told else f"At the next command the game raised {raised(error)}."
    return Failure("endings", when + problem, setup, _lines(_steps(entries)))


def _steps(entries: Sequence[AnyEntry]) -> list[TimedMove]:
    return [step_of(entry) for entry in entries[1:]]


def _lines(steps: Sequence[TimedMove]) -> list[str]:
    return [timed(step) for step in steps]


def _count(report: Report, check: str, cases: int) -> None:
    if check in report.counts:
        report.counts[check] += cases
