"""Ranks follow the order of elimination. Scores use only public facts, so a result gives no galaxy away."""

from farside.games.celestial_bodies.state import State
from farside.games.celestial_bodies.wording import counted
from farside.games.kit import Result, ranks_by


def standing(truth: State) -> Result:
    seats = range(len(truth.scores))
    lasted = [truth.out.index(seat) if seat in truth.out else len(seats) for seat in seats]
    notes = tuple(
        f"{'out' if seat in truth.out else 'still in'}, with {counted(score, 'cell')} of bodies conquered"
        for seat, score in enumerate(truth.scores)
    )
    return Result(ranks_by(list(zip(lasted, truth.scores, strict=True))), truth.scores, notes=notes)
