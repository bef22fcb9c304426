"""End-of-game scoring."""

from collections.abc import Sequence

from farside.games.deep_scan.pieces import BLACK, GREEN, WHITE, Cubes
from farside.games.deep_scan.state import State, contents, opening_hand
from farside.games.kit import Result, Seat, ranks_by, replace

WHITE_POINTS = 2


def haul(state: State, seat: Seat) -> Cubes:
    """The cubes in the seat's canisters, as far as this state knows them."""
    return "".join(cubes for cubes, owner in zip(contents(state), state.owners, strict=True) if owner == seat)


def score(hauls: Sequence[Cubes]) -> Result:
    most_black = max(cubes.count(BLACK) for cubes in hauls)
    scores, notes = [], []
    for cubes in hauls:
        white, green, black = cubes.count(WHITE), cubes.count(GREEN), cubes.count(BLACK)
        has_most = black == most_black
        scores.append(WHITE_POINTS * white + green + (black if has_most else 0))
        verdict = "" if not black else " (the most)" if has_most else " (not the most, so no points)"
        notes.append(f"{white} white, {green} green, {black} black{verdict}")
    return Result(ranks_by(scores), tuple(scores), notes=tuple(notes))


def standing(truth: State) -> Result:
    result = score([haul(truth, seat) for seat in range(len(truth.ships))])
    if truth.staggered_hands:
        notes = (f"{note}; dealt {opening_hand(truth, seat)} cards" for seat, note in enumerate(result.notes))
        result = replace(result, notes=tuple(notes))
    ran_out = truth.phase == "over" and truth.round == truth.round_limit and None in truth.owners
    return replace(result, ending="round_limit") if ran_out else result
