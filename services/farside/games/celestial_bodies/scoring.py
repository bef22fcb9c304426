"""Ranks follow the order of elimination. Scores use only public facts, so a result gives no galaxy away."""

from farside.games.celestial_bodies.state import State
from farside.games.kit import Finale, Result, counted, ranks_by


def standing(truth: State) -> Result:
    seats = range(len(truth.scores))
    lasted = [truth.out.index(seat) if seat in truth.out else len(seats) for seat in seats]
    notes = tuple(
        f"{'out' if seat in truth.out else 'still in'}, with {counted(score, 'cell')} of bodies conquered"
        for seat, score in enumerate(truth.scores)
    )
    return Result(ranks_by(list(zip(lasted, truth.scores, strict=True))), truth.scores, notes=notes)


def finale(truth: State, result: Result) -> Finale:
    still_in = {rank for seat, rank in enumerate(result.ranks) if seat not in truth.out}
    tie_break = "Those still in were ranked by the cells of bodies that they had conquered."
    return Finale(
        "Places follow who lasted longest, whatever the score.", tie_break if len(still_in) > 1 else ""
    )
