"""Was there a clearly better move? It is asked of the mover's view alone."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from farside.games.analysis.search import Search, bound

RIVALS_MAX = 3
WORLDS_MIN = 3
PROOF_WORLDS_MIN, PROOF_WORLDS_MAX = 8, 40
COST_MIN = 0.03
"""A move that costs less of the mover's chance than this is never called poor."""
CLEAR, CLEAR_IN_DOUBT = 3.0, 4.0
"""In standard errors."""


class Better(NamedTuple):
    move: Any
    gain: float


def better_than(
    played: Any, search: Search, offers: Sequence[Any], steps: int, errors: float
) -> Better | None:
    """Spends about `steps` steps at most."""
    rivals = [move for move in search.candidates(offers) if move != played][:RIVALS_MAX]
    if not rivals:
        return None
    trials = [search.weigh([played, *rivals]) for _ in range(WORLDS_MIN)]
    own, *others = map(fmean, zip(*trials, strict=True))
    if max(others) - own < COST_MIN:
        return None

    # The best of several looks better than it is, so the proof is drawn from new worlds.
    rival = rivals[others.index(max(others))]
    gains: list[float] = []
    while len(gains) < PROOF_WORLDS_MIN or (len(gains) < PROOF_WORLDS_MAX and search.steps < steps):
        own, other = search.weigh([played, rival])
        gains.append(other - own)
        if len(gains) >= WORLDS_MIN and bound(gains, 0.5) < COST_MIN:
            return None
        if len(gains) >= PROOF_WORLDS_MIN and bound(gains, -errors) > 0 and fmean(gains) >= COST_MIN:
            return Better(rival, fmean(gains))
    return None
