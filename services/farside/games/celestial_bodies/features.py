"""How well a seat stands, in numbers that a model can learn from."""

from farside.games.celestial_bodies.endurance import probes_to_find
from farside.games.celestial_bodies.masks import reports_of
from farside.games.celestial_bodies.powers import SCAN_FOR
from farside.games.celestial_bodies.shapes import as_bits
from farside.games.celestial_bodies.state import BLANK, State, cells_left, secrets_of
from farside.games.kit import Seat

_SPARE_BODIES_MAX = 3
_PROBES_A_POINT = 4
_PROBES_A_LIE = 3
_PROBES_TO_CLOSE_IN = 2


def features(truth: State, seat: Seat) -> dict[str, float]:
    """The last seat in wins, whatever it conquered. So `expected_score` counts how long a seat will last."""
    own, record, seats = secrets_of(truth, seat), truth.probes[seat], len(truth.probes)
    blank, is_in = reports_of(record, truth.charts[seat]).blank, seat not in truth.out
    blanks, abilities = blank.bit_count(), truth.won[seat] + own.powers
    standing, lied_at = [body for body in own.bodies if not body.fallen], as_bits(own.lied_at)
    unfound = [body for body in standing if not as_bits(body.image or body.cells) & ~(blank | lied_at)]
    grazed = sum([any(cell in own.grazed for cell in body.cells) for body in unfound])
    spare = min(own.coins, max(0, _SPARE_BODIES_MAX + 1 - len(own.bodies)))
    lies = abilities.count("false_report")
    search = probes_to_find(truth, seat, unfound, spare) if is_in else 0
    cells = sum([cells_left(truth, seat, body) for body in standing])
    lasts = search + cells + _PROBES_A_LIE * lies + _PROBES_TO_CLOSE_IN * (len(unfound) + spare)
    # What the seat can do to shorten its rivals' search, also in probes.
    scans = sum(map(abilities.count, set(SCAN_FOR.values())))
    openness = blanks / len(record)
    charts = (2 * scans - abilities.count("half_scan")) * truth.width / 2
    is_double = "double_probe" in abilities
    reach = (0.6 * charts + 1.1 * min(own.coins - spare, 40)) * (0.3 + 0.7 * openness)
    reach += 0.5 * is_double * lasts + abilities.count("second_probe")
    probed = sum(len(each) - each.count(BLANK) for each in truth.probes) / len(record) / seats
    # Cells count only through `expected_score`. On their own, they teach a model that it is good to be hit.
    # Conquests are left out, since they foretell the score and not the winner.
    return {
        "expected_score": is_in * (lasts + reach / max(1, seats - len(truth.out) - 1)) / _PROBES_A_POINT,
        "progress": 1 if truth.phase == "over" else max(probed, len(truth.out) / (seats - 1)),
        "is_in": is_in,
        "probes_to_find": search,
        "unfound_bodies": len(unfound) - grazed,
        "grazed_bodies": grazed,
        "found_bodies": len(standing) - len(unfound),
        "spare_bodies": spare,
        "coins": min(own.coins, 40),
        "scans": scans,
        "lies": lies,
        "lie_armed": own.armed is not None,
        "double_probe": is_double,
        "turns_to_wait": (seat - truth.turn) % seats,
    }
