"""What goes wrong, and for how long. It follows from the seed and the fleet's names alone."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

PROCESS_FAULTS = ("kill", "freeze", "restart")
LINK_FAULTS = ("drop", "delay", "cut")
KINDS = PROCESS_FAULTS + LINK_FAULTS
EVERYTHING = "everything"
PLAYERS_LINK = "players>gateway"
PLAYERS_OUTAGE_S_MAX = 1.0
"""A player's own connection is no outage of ours, and their clock runs through it."""

# A blip, longer than a lease, and longer than the players' clock: seconds, and how often.
_LENGTHS = {(0.1, 2.0): 6, (4.0, 6.0): 2, (8.0, 11.0): 2}
_AT_ONCE = (1, 2, 2, 3, 3, 4)
_DELAYS_S = (0.02, 0.1, 0.3)


class Fault(NamedTuple):
    kind: str
    target: str
    after_s: float
    """From the start of its burst."""
    seconds: float
    detail: str = ""
    """For a drop, which way bytes vanish. For a delay, its seconds each way."""

    def __str__(self) -> str:
        return f"{self.kind} {self.target}{self.detail and f' ({self.detail})'} for {self.seconds:.1f} s"


def _shuffled(dice: random.Random, items: Sequence[str]) -> Iterator[str]:
    """Every item comes once before any comes again."""
    while True:
        yield from dice.sample(items, len(items))


def bursts(
    seed: int, processes: Sequence[str], links: Sequence[str], kinds: Sequence[str] = KINDS
) -> Iterator[list[Fault]]:
    """For ever: a few faults that overlap. Play must be back before the next burst begins."""
    dice = random.Random(seed)
    targets = {kind: _shuffled(dice, sorted(links if kind in LINK_FAULTS else processes)) for kind in KINDS}
    # Even the shortest run kills the store.
    store = min(name for name in processes if name.startswith("store"))
    targets["kill"] = itertools.chain([store], _shuffled(dice, [*sorted(processes), EVERYTHING]))
    first = [kind for kind in kinds if kind == "kill"]
    upcoming = (
        (kind, next(targets[kind])) for kind in itertools.chain(first, _shuffled(dice, sorted(kinds)))
    )
    planned = next(upcoming)
    while True:
        (length,) = dice.choices(list(_LENGTHS), list(_LENGTHS.values()))
        burst: list[Fault] = []
        # A rolling restart takes one process at a time.
        for _ in range(1 if list(kinds) == ["restart"] else dice.choice(_AT_ONCE)):
            taken = {fault.target for fault in burst}
            if planned[1] in taken or (burst and EVERYTHING in (planned[1], *taken)):
                break
            burst.append(_fault(dice, *planned, dice.uniform(*length)))
            planned = next(upcoming)
        yield burst


def _fault(dice: random.Random, kind: str, target: str, seconds: float) -> Fault:
    details = {"drop": ("requests", "answers", "both ways"), "delay": [str(each) for each in _DELAYS_S]}
    if target == PLAYERS_LINK:
        seconds = min(seconds, PLAYERS_OUTAGE_S_MAX)
    return Fault(
        kind,
        target,
        dice.uniform(0, 0.5),
        0 if kind == "restart" else seconds,
        dice.choice(details.get(kind, [""])),
    )
