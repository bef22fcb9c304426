"""Tests the leak checks themselves: how many of a game's mutants really leak, and how many they catch."""

import math
from collections.abc import Callable, Sequence
from random import Random

from msgspec import Struct

from farside.games.kit.game import AnyGame
from farside.games.lab.check import check, playthroughs
from farside.games.lab.check.mutants import Kind, Mutant, Played, mutants_of
from farside.games.lab.check.mutated_game import mutated
from farside.games.lab.check.pieces import secrecy_of
from farside.games.lab.check.witnesses import leaking
from farside.games.lab.world import World
from farside.games.referee import Rulebook

MATCHES = 30
TARGET = 0.95
KINDS: tuple[Kind, ...] = ("widened", "secret field", "unsorted", "larger look")


class FailsUnmutated(Exception):
    """A check that fails the game itself would seem to catch every mutant."""


class MutantResult(Struct, frozen=True):
    kind: Kind
    name: str
    leaks: bool
    """Whether a witness shows it. A mutant with none isn't checked."""
    caught_by: str | None = None


class MutationReport(Struct, frozen=True):
    game: str
    in_knows: bool
    """Whether each mutant's `knows` approved of what it told."""
    mutants: list[MutantResult]

    @property
    def leaking(self) -> list[MutantResult]:
        return [mutant for mutant in self.mutants if mutant.leaks]

    @property
    def survivors(self) -> list[MutantResult]:
        return [mutant for mutant in self.leaking if not mutant.caught_by]

    @property
    def caught(self) -> int:
        return len(self.leaking) - len(self.survivors)

    @property
    def ok(self) -> bool:
        return self.caught >= TARGET * len(self.leaking)

    def __str__(self) -> str:
        def row(title: str, mutants: Sequence[MutantResult]) -> str:
            leaks, caught = sum(each.leaks for each in mutants), sum(bool(each.caught_by) for each in mutants)
            return f"  {title:12}  {len(mutants):7}  {len(mutants) - leaks:13}  {leaks:11}  {caught:6}"

        lines = [self.game, f"  {'':12}  Mutants  No leak shown  Really leak  Caught"]
        lines += [row(kind, [each for each in self.mutants if each.kind == kind]) for kind in KINDS]
        lines += [row("all", self.mutants), ""]
        if leaking := len(self.leaking):
            lines += [
                f"Caught {self.caught} of the {leaking} that really leak ({self.caught / leaking:.0%})."
            ]
        else:
            lines += ["No mutant was shown to leak, so this says nothing of the check."]
        if not self.in_knows:
            lines += [
                "The game declares no `secrecy`, so a leak that `knows` approves of would go unnoticed."
            ]
        return "\n".join(lines + [f"  Survived: {each.name}" for each in self.survivors])


def check_mutants(
    game: AnyGame,
    *,
    effort: float = 1,
    seed: str = "0",
    progress: Callable[[int, int], None] | None = None,
) -> MutationReport:
    """Run the leak checks on each mutant that really leaks, at this effort and seed.

    Raises FailsUnmutated.
    """
    rules, chance, in_knows = Rulebook(game), Random(seed), secrecy_of(game) is not None
    # Random twins can't catch what `knows` approves of, and `secrets` can't fail a game that declares none.
    checks = ("secrets" if in_knows else "leaks", "twins")
    if failures := check(game, effort=effort, seed=seed, only=checks).failures:
        raise FailsUnmutated(f"{game.title} must pass the leak checks before its mutants can.\n{failures[0]}")
    matches = _matches(rules, math.ceil(effort * MATCHES), f"{seed}/mutants")
    mutants = mutants_of(rules, matches, chance)
    shown = leaking(rules, mutants, matches, chance)

    def catcher(mutant: Mutant) -> str | None:
        leaky = mutated(game, mutant, in_knows=in_knows)
        for name in checks:
            failure = check(leaky, effort=effort, seed=seed, only=[name], shorten=False).failure(name)
            # Only a difference that a viewer could see counts, and not a mutant's own error.
            if failure and failure.field:
                return name
        return None

    results = []
    for mutant in mutants:
        leaks = mutant.name in shown
        results.append(MutantResult(mutant.kind, mutant.name, leaks, catcher(mutant) if leaks else None))
        if progress:
            progress(len(results), len(mutants))
    return MutationReport(game.title, in_knows, results)


def _matches(rules: Rulebook, count: int, seed: str) -> list[Played]:
    """Other matches than the checks play."""
    variants = playthroughs.variants(rules)
    plans = [playthroughs.plan(rules, variants[at % len(variants)], seed, at) for at in range(count)]
    return [(plan.setup, list(playthroughs.play(World.of(rules, plan.setup), plan))) for plan in plans]
