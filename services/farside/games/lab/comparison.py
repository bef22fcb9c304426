"""Compares runs that were played on the same deals. Pure.

Match i of each run has the same seed, so much of its luck is shared. An interval that is worked out from
the differences, match by match, leaves that luck out.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, stdev

from msgspec import Struct

from farside.games.lab.summary import Z_95, SimulatedMatch, wilson

MEANS = ("moves", "score")
"""Every other measure is a share of matches."""


class Estimate(Struct, frozen=True):
    """With its 95% interval. One match gives none."""

    value: float
    low: float | None
    high: float | None


class _Measure:
    """A ratio of two sums over the matches. A seat's wins count only among the decided ones."""

    def __init__(self) -> None:
        self.above, self.below = array("d"), array("d")
        self.even_share = 0.0

    @property
    def ratio(self) -> float:
        return math.fsum(self.above) / math.fsum(self.below)

    def errors(self) -> list[float]:
        """What each match adds to the ratio's error, by the delta method."""
        ratio, weight = self.ratio, fmean(self.below)
        return [(above - ratio * below) / weight for above, below in zip(self.above, self.below, strict=True)]


class Measures:
    """What a run's matches measured, in the order of their indexes."""

    def __init__(self) -> None:
        self._by_name: dict[str, _Measure] = defaultdict(_Measure)

    def noting(self, matches: Iterable[SimulatedMatch]) -> Iterator[SimulatedMatch]:
        for match in matches:
            result, winners = match.result, match.winners
            self._note("moves", match.moves)
            self._note("score", fmean(result.scores))
            self._note("round_limit", result.ending == "round_limit")
            self._note("team_wins", bool(result.won), among=result.won is not None)
            is_contest = result.won is None
            self._note("undecided", is_contest and not winners, among=is_contest)
            winners = winners if is_contest else []
            for seat in range(len(match.bots)):
                self._note(f"seat/{seat}", seat in winners, among=bool(winners))
                self._by_name[f"seat/{seat}"].even_share = 1 / len(set(match.sides) or match.bots)
            if len(bots := sorted(set(match.bots))) > 1:
                for bot in bots:
                    self._note(f"bot/{bot}", any(match.bots[s] == bot for s in winners), among=is_contest)
            yield match

    def _note(self, name: str, value: float, *, among: bool = True) -> None:
        self._by_name[name].above.append(value)
        self._by_name[name].below.append(among)

    def _taken(self) -> dict[str, _Measure]:
        return {name: measure for name, measure in self._by_name.items() if any(measure.below)}

    def estimates(self) -> dict[str, Estimate]:
        """A seat's is its share of the decided matches less an even share, so that tables compare."""
        found = {}
        for name, measure in self._taken().items():
            if name in MEANS:
                found[name] = _estimate(measure.ratio, measure.errors())
            else:
                rate = wilson(sum(measure.above), round(sum(measure.below)))
                found[name] = Estimate(
                    *(round(x - measure.even_share, 4) for x in (rate.rate, rate.low, rate.high))
                )
        return found

    def differences(self, baseline: "Measures") -> dict[str, Estimate]:
        """This run less the baseline, in each measure that both have."""
        found, theirs = {}, baseline._taken()
        for name, own in self._taken().items():
            if other := theirs.get(name):
                gap = (own.ratio - own.even_share) - (other.ratio - other.even_share)
                found[name] = _estimate(
                    gap, [a - b for a, b in zip(own.errors(), other.errors(), strict=True)]
                )
        return found


def _estimate(value: float, errors: Sequence[float]) -> Estimate:
    if len(errors) < 2:
        return Estimate(round(value, 4), None, None)
    margin = _student_95(len(errors) - 1) * stdev(errors) / math.sqrt(len(errors))
    return Estimate(round(value, 4), round(value - margin, 4), round(value + margin, 4))


def _student_95(degrees: int) -> float:
    """Student's t for a 95% interval: from a table for a few matches, and then by Fisher's series."""
    if degrees <= 4:
        return (12.706, 4.303, 3.182, 2.776)[degrees - 1]
    z = Z_95
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)
