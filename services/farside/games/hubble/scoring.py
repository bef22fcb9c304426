"""How the match stands. A seat's score is its telescope's science."""

from farside.games.hubble.state import State, is_team, telescope_of
from farside.games.kit import Result, Seat, ranks_by


def standing(truth: State) -> Result:
    seats, team = range(len(truth.played)), is_team(truth)
    telescopes = [telescope_of(truth, seat) for seat in seats]
    return Result(
        ranks=ranks_by([(not telescope.lost, telescope.sliders.science) for telescope in telescopes]),
        scores=tuple(telescope.sliders.science for telescope in telescopes),
        ending="round_limit" if truth.cause == "round_limit" else "played_out",
        won=truth.cause in ("science", "tiles") if team else None,
        rated=not team,
        notes=tuple(_note(truth, seat) for seat in seats),
    )


def _note(truth: State, seat: Seat) -> str:
    telescope = telescope_of(truth, seat)
    parts = [f"{telescope.sliders.science} science"]
    if is_team(truth):
        parts.append(f"{len(truth.turned)} of {truth.hexes} tiles turned")
    if telescope.privatised:
        parts.append("privatised")
    if telescope.lost:
        parts.append("telescope lost")
    elif truth.cause == "last_flying" and seat not in truth.resigned:
        parts.append("the last one flying")
    return ", ".join(parts)
