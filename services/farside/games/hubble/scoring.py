"""How the match stands. A seat's score is its telescope's science."""

from farside.games.hubble.state import State, failing, is_team, telescope_of
from farside.games.kit import Finale, Result, Seat, ranks_by, who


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


def finale(truth: State, result: Result) -> Finale:
    if is_team(truth):
        causes = {
            "science": "Science reached 100.",
            "tiles": "Every tile was turned.",
            "lost": f"The telescope was lost: {_what_ran_out(truth, 0)}.",
            "round_limit": "The rounds ran out before the mission was done.",
        }
        return Finale(causes.get(truth.cause or "", ""))
    causes = {
        "science": f"{who(result.scores.index(max(result.scores)))} reached 100 science.",
        "tiles": "The last tile was turned, so the most science wins.",
        "last_flying": "Only one telescope was left flying.",
        "round_limit": "The last round was played, so the most science wins.",
    }
    losses = [
        f"{who(seat)} lost their telescope: {_what_ran_out(truth, seat)}."
        for seat, telescope in enumerate(truth.telescopes)
        if telescope.lost
    ]
    return Finale(" ".join([causes.get(truth.cause or "", ""), *losses]).strip())


def _what_ran_out(truth: State, seat: Seat) -> str:
    return f"its {' and '.join(failing(telescope_of(truth, seat)))} ran out"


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
