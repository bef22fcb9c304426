"""Numbers that bear on one seat's chance to win, for the value model."""

from farside.games.kit import Seat
from farside.games.star_charts import markers as k
from farside.games.star_charts.evolve import evolve
from farside.games.star_charts.exploration import face_down
from farside.games.star_charts.hexes import Region
from farside.games.star_charts.moves import EndTurn
from farside.games.star_charts.offers import offer
from farside.games.star_charts.prospects import Prospects, fate_if_flipped
from farside.games.star_charts.rules import next_turn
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
    truth = _after_a_spent_turn(truth)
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
        "hexes_from_the_centre": sum([space.distance(space.centre, scout.cell) - 3 for scout, _ in fleet]),
        "planets_in_reach": _planets_in_reach(known, fleet),
        **_nearby(known, turns),
        "to_move": moving and playing,
    }


def _after_a_spent_turn(truth: State) -> State:
    """A turn with nothing left to do counts as over. Any jump at its forced end would be taken for luck."""
    seat = truth.turn
    if any(scout.number not in truth.moved for scout in truth.empires[seat].scouts):
        return truth
    started = next_turn(truth, seat)
    return evolve(truth, started) if started and offer(truth, seat) == [EndTurn()] else truth


def _planets_in_reach(known: Prospects, fleet: list[tuple[Scout, int]]) -> int:
    """How many different planets the scouts are a move from."""
    free, count = known.holding[k.PLANET] & ~known.chart.closed, 0
    for scout, left in fleet:
        if left and (near := known.space.within[1 if scout.cargo else 2][scout.cell] & free):
            free, count = free ^ (near & -near), count + 1
    return count


def _nearby(known: Prospects, turns: int) -> dict[str, float]:
    """What lies near home, face up or not. The nearer it is, the more it counts."""
    truth, steps = known.view, known.space.from_home[known.seat]
    planets = cargo = dangers = 0.0
    for cell in known.space.cells_in(known.space.within[4][truth.home_worlds[known.seat]] * (turns > 0)):
        hidden = "" if known.chart.has(cell) else face_down(truth, cell)
        fate = hidden and fate_if_flipped(truth, cell, hidden)
        markers, share = truth.terrain[cell] + hidden * (fate == "stays"), 1 - steps[cell] / 6
        planets += share * (k.PLANET in markers)
        cargo += share * (steps[cell] < turns) * sum([k.CARGO_POINTS.get(marker, 0) for marker in markers])
        dangers += share * (fate == "strikes")
    return {"planets_near_home": planets, "cargo_near_home": cargo, "dangers_near_home": dangers}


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
