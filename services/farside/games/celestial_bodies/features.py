"""How well a seat stands, in numbers that a model can learn from."""

from farside.games.celestial_bodies.masks import reports_of
from farside.games.celestial_bodies.powers import SCAN_FOR
from farside.games.celestial_bodies.state import BLANK, State, secrets_of
from farside.games.kit import Seat

_SPARE_BODIES_MAX = 3
_PROBES_A_POINT = 4


def features(truth: State, seat: Seat) -> dict[str, float]:
    """The last seat in wins, whatever it conquered. So `expected_score` counts how long a seat will last."""
    own, record, seats = secrets_of(truth, seat), truth.probes[seat], len(truth.probes)
    blank, is_in = reports_of(record, truth.charts[seat]).blank, seat not in truth.out
    blanks, abilities = blank.bit_count(), truth.won[seat] + own.powers
    unfound = grazed = found_cells = unfound_cells = 0
    hiding = 0.0
    for body in own.bodies:
        if not body.fallen:
            left = [record[cell] for cell in body.cells].count(BLANK)
            if not all(blank >> cell & 1 or cell in own.lied_at for cell in body.image or body.cells):
                found_cells += left
            elif any(cell in own.grazed for cell in body.cells):
                grazed += 1
                found_cells += left
            else:
                unfound += 1
                unfound_cells += left
                hiding += 1 / len(body.cells) ** 0.5
    spare = min(own.coins, max(0, _SPARE_BODIES_MAX + 1 - len(own.bodies)))
    # The last of n things that are hidden at random turns up after n / (n + 1) of the search.
    hiding += spare
    lies = abilities.count("false_report")
    lasts = blanks * hiding / (hiding + 1) + found_cells + unfound_cells + 2 * (lies + grazed)
    # What the seat can do to shorten its rivals' search, also in probes.
    scans = sum(map(abilities.count, set(SCAN_FOR.values())))
    openness = blanks / len(record)
    charts = (2 * scans - abilities.count("half_scan")) * truth.width / 2
    is_double = "double_probe" in abilities
    reach = (0.6 * charts + 1.1 * min(own.coins - spare, 40)) * (0.3 + 0.7 * openness)
    reach += 0.5 * is_double * lasts + abilities.count("second_probe")
    probed = sum(len(each) - each.count(BLANK) for each in truth.probes) / len(record) / seats
    # Cells count only through `expected_score`. On their own, they teach a model that it is good to be hit.
    return {
        "expected_score": is_in * (lasts + reach / max(1, seats - len(truth.out) - 1)) / _PROBES_A_POINT,
        "progress": 1 if truth.phase == "over" else max(probed, len(truth.out) / (seats - 1)),
        "is_in": is_in,
        "unfound_bodies": unfound,
        "grazed_bodies": grazed,
        "found_bodies": sum(not body.fallen for body in own.bodies) - unfound - grazed,
        "spare_bodies": spare,
        "coins": min(own.coins, 40),
        "scans": scans,
        "lies": lies,
        "lie_armed": own.armed is not None,
        "double_probe": is_double,
        "bodies_lost": len(truth.fallen[seat]),
        "conquered": truth.scores[seat],
        "turns_to_wait": (seat - truth.turn) % seats,
    }
