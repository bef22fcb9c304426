"""What a check found, and how it is put into words."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from msgspec import Struct, field, to_builtins

from farside.games.kit import PUBLIC, Viewer
from farside.games.lab.check.disclosures import Disclosures
from farside.games.lab.world import TimedMove
from farside.games.referee import Setup
from farside.games.referee.errors import BrokenRule
from farside.games.referee.rulebook import to_json
from farside.games.tracebacks import frame_at_fault

T = TypeVar("T")

CHECKS = {
    "offers": "Every offered move applies",
    "refusals": "Nothing else does",
    "endings": "Every match ends, also on defaults alone and with resignations",
    "rebuilds": "A rebuild equals live play",
    "snapshots": "Snapshots round-trip",
    "results": "Results are well formed",
    "wording": "Events, moves and views can be put into words",
    "bots": "The game's own bots make offered moves",
    "hash-seeds": "Two processes with different hash seeds agree",
    "leaks": "No viewer can tell random twin worlds apart",
    "secrets": "No move reveals more than the game declares",
    "twins": "No viewer can tell the written twin worlds apart",
    "imagine": "Imagined worlds agree with what the seat knows, vary, and can be played on",
    "tutorial": "Every step of the guided first match can be played",
}
SHRINK_STEPS_MAX = 12_000
LINES_SHOWN_MAX = 200


class Failure(Struct, frozen=True):
    check: str
    problem: str
    setup: Setup | None = None
    playthrough: Sequence[str] = ()
    viewer: Viewer | None = None
    field: str | None = None

    def __str__(self) -> str:
        lines = [f"FAILED {self.check}: {self.problem}"]
        if self.viewer is not None:
            lines += [f"Viewer: {viewer_name(self.viewer)}"]
        if self.field:
            lines += [f"Field: {self.field}"]
        if setup := self.setup:
            options, clock = (to_json(part).decode() for part in (setup.options, to_builtins(setup.clock)))
            lines += [f"Match: {setup.seats} seats, options {options}, clock {clock}, seed {setup.seed}"]
            skipped = len(self.playthrough) - LINES_SHOWN_MAX
            lines += [
                "Playthrough:",
                f"  ({skipped} earlier steps: see --json)" if skipped > 0 else "  start",
            ]
            lines += [f"  {line}" for line in self.playthrough[-LINES_SHOWN_MAX:]]
        return "\n  ".join(lines)


class Report(Struct):
    game: str
    counts: dict[str, int] = field(default_factory=dict)
    """How many cases each check tried. For `leaks`, the comparisons of a viewer's two worlds."""
    failures: list[Failure] = field(default_factory=list)
    """At most one for each check."""
    notes: list[str] = field(default_factory=list)
    reveals: Disclosures | None = None
    """What the `secrets` check measured."""

    @property
    def ok(self) -> bool:
        return not self.failures

    def failure(self, check: str) -> Failure | None:
        return next((failure for failure in self.failures if failure.check == check), None)

    def wants(self, check: str) -> bool:
        return check in self.counts and not self.failure(check)

    def add(self, failure: Failure) -> None:
        if not self.failure(failure.check):
            self.counts.setdefault(failure.check, 0)
            self.failures.append(failure)

    def __str__(self) -> str:
        def mark(check: str) -> str:
            if check == "secrets" and self.reveals and not self.reveals.is_declared:
                return "none"
            return "FAILED" if self.failure(check) else "ok" if self.counts[check] else "none"

        rows = [f"  {mark(check):6}  {CHECKS[check]} ({count:,})" for check, count in self.counts.items()]
        parts = ["\n".join([self.game, *rows, *self.notes]), self.reveals, *self.failures]
        return "\n\n".join(filter(None, (str(part) for part in parts if part)))


class Broken(Exception):
    """A promise that doesn't hold at the position in hand."""

    def __init__(self, problem: str, viewer: Viewer | None = None, where: str | None = None) -> None:
        super().__init__(problem)
        self.viewer, self.where = viewer, where


def viewer_name(viewer: Viewer) -> str:
    return f"seat {viewer}" if viewer >= 0 else "a spectator" if viewer == PUBLIC else "a caster"


def raised(error: BaseException) -> str:
    frame = None if isinstance(error, BrokenRule) else frame_at_fault(error)
    place = f" at {Path(frame.filename).name}, line {frame.lineno}" if frame else ""
    return f"{error!r:.300}{place}"


def timed(step: TimedMove, text: str | None = None) -> str:
    return f"{step.at / 1000:9.3f} s  {text or step}"


def shrunk(steps: Sequence[T], still_fails: Callable[[list[T]], bool]) -> list[T]:
    """Drop ever smaller runs of steps while the failure stays, within a bound on the steps replayed."""
    kept, spent = list(steps), 0
    size = len(kept)
    while size:
        end = len(kept)
        while end > 0 and spent < SHRINK_STEPS_MAX:
            fewer = kept[: max(0, end - size)] + kept[end:]
            spent += len(fewer) + 1
            if still_fails(fewer):
                kept = fewer
            end -= size
        size //= 2
    return kept
