"""How well a seat stands, in numbers that a model can learn from. Hubble is a race, so most are in turns."""

from math import sqrt, tanh

from farside.games.hubble.bot import cards_to_come, lead_of
from farside.games.hubble.outlook import USUAL_RATE, discoveries_needed, outlook, turns_to_plan
from farside.games.hubble.routes import routes_of
from farside.games.hubble.sliders import PRIVATE_FUNDS, Sliders
from farside.games.hubble.state import (
    State,
    crew_of,
    is_team,
    seats_in_play,
    steps_left,
    telescope_of,
    with_characters,
)
from farside.games.kit import Seat

_STEPS_PER_TILE, _STEPS_PER_BORDER = 12.0, 3.2
"""Fitted to teams' flights. Face-down tiles that touch save the trips between them."""
_STEPS_PER_TURN = 3.4
_TEAM_RATE = 0.25
"""Discoveries in a turn, for a team on its way from tile to tile."""
_TURNS_OF_THE_LOST = 20.0


def features(truth: State, seat: Seat) -> dict[str, float]:
    telescope, flying = telescope_of(truth, seat), seats_in_play(truth)
    is_out = telescope.lost or not (is_team(truth) or seat in flying)
    sliders = Sliders(0, 0, 0) if is_out else with_characters(truth, seat)
    needed = discoveries_needed(sliders.science, telescope.privatised)
    to_last_tile = _turns_to_last_tile(truth, seat)
    if is_out:
        to_go, lead = _TURNS_OF_THE_LOST, -1.0
    elif is_team(truth):
        # Events take science about as fast as a team finds it, so only a short way there counts.
        to_go, lead = min(to_last_tile, needed**2 / _TEAM_RATE), 0.0
    else:
        to_go, lead = _turns_to_full_science(truth, seat, needed), tanh(lead_of(truth, seat) / 8)
    rounds_left = truth.round_limit - truth.round + 1
    life = min(_turns_of_life(truth, seat, sliders), rounds_left * len(crew_of(truth, seat)))
    spare = (life - to_go) / sqrt(1 + to_go)
    return {
        "turns_to_go": to_go,
        # The spread of a race grows with the root of its length.
        "root_of_turns_to_go": sqrt(0.25 + to_go),
        "turns_to_spare": max(-4, min(4, spare)),
        "safety": tanh(spare),
        "danger": max(0, min(3, 1 - spare)),
        "science": sliders.science,
        # What it costs a team is that it can't be done again, which is among the reserves.
        "privatised": telescope.privatised and not is_out and not is_team(truth),
        "lead_at_the_last_tile": lead / (1 + to_last_tile) ** 2,
        "tiles_turned": len(truth.turned) / truth.hexes,
        **_reserves(truth, seat, sliders, to_go),
    }


def _reserves(truth: State, seat: Seat, sliders: Sliders, to_go: float) -> dict[str, float]:
    """What a team has to last on, against the spread of what is to come. It seldom decides among rivals."""
    telescope, aboard = telescope_of(truth, seat), len(crew_of(truth, seat))
    health = max(0, sliders.health - 5 * _owes_maintenance(truth, seat))
    may_privatise = truth.may_privatise and not telescope.privatised
    events = cards_to_come(truth, "event")
    cost = -sum([card.funds * (aboard if card.per_player else 1) for card in events]) / len(events)
    reserves = {
        "health": health,
        "root_of_health": sqrt(health),
        "funds": sliders.funds,
        "root_of_funds": sqrt(sliders.funds),
        # Damage stops at 0, so health goes further while it is still on a card.
        "health_in_hand": sliders.health - telescope.sliders.health,
        "may_privatise": may_privatise,
        "costs_to_come": cost * min(to_go, len(events)),
        "out_of_funds": not may_privatise and sliders.funds < (1 if health else 10),
    }
    scale = is_team(truth) / sqrt(0.5 + to_go)
    return {name: scale * amount for name, amount in reserves.items()}


def _owes_maintenance(truth: State, seat: Seat) -> bool:
    return truth.phase in ("moving", "maintaining") and (is_team(truth) or seat == truth.turn)


def _turns_to_full_science(truth: State, seat: Seat, needed: float) -> float:
    """Counted from now, so with the wait for the seat's next turn."""
    routes, turns = routes_of(truth), turns_to_plan(needed)
    later = outlook(routes, turns)

    def turns_from(found: float, expected: float) -> float:
        left = needed - found
        return max(left, turns + (left - expected) / USUAL_RATE) if left > 0 else 0

    seats = len(truth.played)
    if seat == truth.turn and truth.phase == "moving":
        return min(
            turns_from(routes.star_chance((dot, left)), later[dot])
            for dot, left in routes.stops(truth.trail, steps_left(truth))
        )
    # The seat's next turn is counted whole, but comes sooner than a whole round from now.
    sooner = (truth.turn - (not truth.round) - seat) % seats / seats
    return max(0, turns_from(0, later[truth.telescopes[seat].dot]) - sooner)


def _turns_to_last_tile(truth: State, seat: Seat) -> float:
    if not (face_down := truth.hexes - len(truth.turned)):
        return 0
    routes = routes_of(truth)
    between = _STEPS_PER_TILE * (face_down - 1) - _STEPS_PER_BORDER * routes.face_down_borders
    steps = routes.to_face_down[telescope_of(truth, seat).dot] + between
    is_flying = truth.phase == "moving" and (is_team(truth) or seat == truth.turn)
    return max(0, steps - is_flying * steps_left(truth)) / _STEPS_PER_TURN


def _turns_of_life(truth: State, seat: Seat, sliders: Sliders) -> float:
    """With no maintenance until health is gone, and then a repair in every second turn."""
    telescope, aboard = telescope_of(truth, seat), len(crew_of(truth, seat))
    # What an average event takes, less the funds that discoveries bring.
    damage, cost = 3.1 + 1.25 * aboard, 0.2 + 1.2 * aboard
    health, funds = sliders.health - 5 * _owes_maintenance(truth, seat), float(sliders.funds)
    if truth.may_privatise and not telescope.privatised:
        # It halves a rival's science, which all but loses the race.
        funds += PRIVATE_FUNDS * (0.8 if is_team(truth) else 0.1)
    healthy = health / (damage + 5)
    return 1 + min(funds / cost, healthy + (funds - healthy * cost) / (cost + 5))
