"""Numbers that bear on one seat's chance to win, for the value model."""

from farside.games.kit import Seat
from farside.games.star_charts import markers as k
from farside.games.star_charts.hexes import Region
from farside.games.star_charts.prospects import Prospects
from farside.games.star_charts.scoring import points
from farside.games.star_charts.state import Scout, State

# In points. They are rough, and set so that the estimate is about right for sensible bots.
ROUND_WORTH = 1.7
"""What is still to be found, which the seats share."""
FLIGHT_WORTH = 0.15
TECHNOLOGY_WORTH_A_TURN = 0.35
CREDIT_WORTH = 0.25

SHARE_OF_TOWED = 0.85
SHARE_OF_PLANETS = 0.6
SHARE_OF_PRIZES = {0: 0.5, 2: 0.28, 4: 0.12}
"""By how many steps away the prize is."""

CREDITS_OF_USE_MAX = 9


def features(truth: State, seat: Seat) -> dict[str, float]:
    empire, seats, rounds = truth.empires[seat], len(truth.empires), truth.options.rounds
    known = Prospects(truth, seat)
    space, moving = known.space, seat == truth.turn
    playing = not truth.over and seat not in truth.resigned
    turns = (known.rounds_left + (seat >= truth.turn)) * playing
    fleet = [(scout, turns - (moving and scout.number in truth.moved)) for scout in empire.scouts if turns]

    flights = towed = 0
    for scout, left in fleet:
        tow = space.from_home[seat][scout.cell]
        if scout.cargo and tow <= left:
            towed += k.CARGO_POINTS[scout.cargo]
            left -= tow
        flights += left
    prospects = _prospects(known, [(scout, left) for scout, left in fleet if left and not scout.cargo])
    # Planets are safe once no rival moves before they are scored.
    planets = len(empire.planets) * k.PLANET_POINTS
    at_stake = planets * (turns > moving)
    future = min(1, turns / 4)
    funds = min(empire.credits, CREDITS_OF_USE_MAX) * future
    technology = empire.technology * max(0, turns - 1)
    expected = (
        points(empire)
        - at_stake * (1 - SHARE_OF_PLANETS)
        + SHARE_OF_TOWED * towed
        + prospects
        + ROUND_WORTH / seats * max(0, turns - moving)
        + FLIGHT_WORTH * flights
        + TECHNOLOGY_WORTH_A_TURN * technology
        + CREDIT_WORTH * funds
    )
    threats = space.spread(space.spread(known.chart.opponents))
    return {
        "expected_score": expected,
        "progress": 1 if truth.over else max(0, (truth.round - 1) * seats + truth.turn) / (rounds * seats),
        "points": points(empire),
        "planet_points_at_stake": at_stake,
        "planets_under_threat": (space.region(empire.planets) & threats).bit_count() * (turns > moving),
        "points_in_tow": towed,
        "prospects": prospects,
        "scouts": len(fleet) * future,
        "scouts_among_enemies": sum([bool(space.bits[scout.cell] & known.hostile) for scout, _ in fleet]),
        "flights_left": flights / 3,
        "turns_left": max(0, turns - moving),
        "turns_of_technology": technology,
        "credits": funds,
        "hexes_charted": known.chart.charted.bit_count() * future / 2,
        "markers_seen": known.seen.bit_count() * future,
        "to_move": moving and playing,
    }


def _prospects(known: Prospects, free: list[tuple[Scout, int]]) -> float:
    """Each scout counts on the best prize near it that no other counts on."""
    if not free:
        return 0
    prizes = sorted([prize for prize in known.prizes() if prize[1]], reverse=True)
    total, open_ = 0.0, ~(known.deadly | known.chart.closed)
    for scout, left in free:
        best, taken = 0.0, 0
        for steps, share in SHARE_OF_PRIZES.items():
            if steps > 2 * left:
                break
            near: Region = known.space.within[steps][scout.cell] & open_
            for worth, region, turns_after in prizes:
                if region & near and turns_after + steps // 2 <= left:
                    if worth * share > best:
                        best, taken = worth * share, region & near
                    break
        total += best
        open_ &= ~(taken & -taken)
    return total
