"""What did a move cost, and was another clearly better? It is asked of the mover's view alone."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from farside.games.analysis.search import Search, bound

RIVALS_MAX = 3
WORLDS_MIN = 3
PROOF_WORLDS_MIN, PROOF_WORLDS_MAX = 8, 40
COST_MIN = 0.03
"""A move that costs less of the mover's chance than this is never called poor, and no other costs more."""
USUAL_COST_MIN = 0.06
"""The least for the likeliest candidate, as the game's rules of thumb are evidence that the model lacks."""
CLEAR, CLEAR_IN_DOUBT = 3.0, 4.0
"""In standard errors."""


class Verdict(NamedTuple):
    cost: float = 0.0
    better: Any = None
    """Set only if the move was poor."""


def verdict_on(
    played: Any, hinted: Any, search: Search, offers: Sequence[Any], steps: int, errors: float
) -> Verdict:
    """Spends about `steps` steps at most."""
    # The expert may plan further ahead than these short playouts see.
    if played == hinted:
        return Verdict()
    candidates = search.candidates(offers)
    rivals = [move for move in dict.fromkeys([hinted, *candidates]) if move != played][:RIVALS_MAX]
    least = USUAL_COST_MIN if played == candidates[0] else COST_MIN
    trials = [search.weigh([played, *rivals]) for _ in range(WORLDS_MIN)]
    own, *others = map(fmean, zip(*trials, strict=True))
    slip = Verdict(min(COST_MIN, max(0.0, others[0] - own)))
    if max(others) - own < least:
        return slip

    # The best of several looks better than it is, so the proof is drawn from new worlds.
    rival = rivals[others.index(max(others))]
    gains: list[float] = []
    while len(gains) < PROOF_WORLDS_MIN or (len(gains) < PROOF_WORLDS_MAX and search.steps < steps):
        own, other = search.weigh([played, rival])
        gains.append(other - own)
        if len(gains) >= WORLDS_MIN and bound(gains, 0.5) < least:
            break
        if len(gains) >= PROOF_WORLDS_MIN and bound(gains, -errors) > 0 and fmean(gains) >= least:
            return Verdict(fmean(gains), rival)
    return slip
