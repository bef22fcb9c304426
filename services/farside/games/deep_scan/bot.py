"""A sensible bot: it heads for the planet that promises the most points for the least work."""

from farside.games.deep_scan.moves import (
    DeepScan,
    Keep,
    Move,
    MoveShip,
    Navigate,
    PlaceShip,
    Research,
    SurfaceScan,
)
from farside.games.deep_scan.navigation import navigations, required_numbers
from farside.games.deep_scan.pieces import (
    ADJACENT,
    BLACK,
    CANISTERS,
    CUBES,
    GREEN,
    PLANETS,
    WHITE,
    Canister,
    Cards,
    Planet,
    canisters_at,
    distance,
)
from farside.games.deep_scan.scoring import WHITE_POINTS, haul
from farside.games.deep_scan.state import State, seats_in_play, ship_of
from farside.games.kit import Bot, Seat, Turn, random_move

MEAN_CARD = 2.7
MEAN_CUBES = len(CUBES) / len(CANISTERS)
PLAYS_WEIGHED_MAX = 12
SHARE_BY_RIVAL_CHIPS = (1.0, 0.6, 0.4)
"""The part of a planet's worth that we can expect, by how many chips a rival has there."""


class SensibleBot(Bot[State, Move]):
    def choose(self, turn: Turn[State, Move]) -> Move:
        view, seat = turn.view, turn.seat
        if view.choice:
            return Keep(max(canisters_at(view.choice.planet), key=lambda each: worth(view, seat, each)))
        if view.phase == "placing":
            return PlaceShip(min(PLANETS, key=lambda p: (view.ships.count(p), sum(view.planets[p]))))

        here = ship_of(view, seat)
        open_planets = [planet for planet in PLANETS if required_numbers(view, seat, planet)]
        if not open_planets:
            # Shut out of all that is left. Research would take cards that the others need to end the game.
            return random_move([MoveShip(planet) for planet in ADJACENT[here]], turn.dice)
        goal = max(open_planets, key=lambda planet: promise(view, seat, planet))
        if goal != here:
            return MoveShip(min(ADJACENT[here], key=lambda planet: distance(planet, goal)))
        return work_here(view, seat, len(open_planets))


def work_here(view: State, seat: Seat, planets_open: int) -> Move:
    here = ship_of(view, seat)
    pair = canisters_at(here)
    # One shake before the first chip is cheap, and can show that a neighbour is the better bet.
    if not view.chips[here] and planets_open > len(view.ships) and not any(view.counts[c] for c in pair):
        return SurfaceScan(pair[0])
    if plays := navigations(view.hands[seat], required_numbers(view, seat, here)):
        later = view.planets[here][len(view.chips[here]) + 1 :]
        return min(plays[:PLAYS_WEIGHED_MAX], key=lambda play: cost(play, view.hands[seat], later))
    unseen = [canister for canister in pair if view.cubes[canister] is None]
    if unseen and not view.deck_size and not any(view.discards):
        return DeepScan(unseen[0]) if view.actions_left > 1 else SurfaceScan(unseen[0])
    return Research()


def cost(play: Navigate, hand: Cards, later: tuple[int, ...]) -> tuple[bool, int, int]:
    """Best is a play that leaves the next number makeable, then one that wastes the least."""
    left = list(hand)
    for card in play.cards:
        left.remove(card)
    return not navigations(tuple(left), later[:1]), sum(play.cards), len(play.cards)


def promise(view: State, seat: Seat, planet: Planet) -> float:
    """Points expected per action spent."""
    chips = view.chips[planet]
    rival_chips = sum(holder != seat and holder not in view.resigned for holder in chips)
    share = SHARE_BY_RIVAL_CHIPS[rival_chips]
    numbers_left = view.planets[planet][len(chips) :]
    # Cards in hand aren't free, as they would serve at another planet too.
    actions = distance(ship_of(view, seat), planet) + len(numbers_left) + sum(numbers_left) / MEAN_CARD
    if not navigations(view.hands[seat], required_numbers(view, seat, planet)):
        actions += 1
    return share * sum(worth(view, seat, canister) for canister in canisters_at(planet)) / actions


def worth(view: State, seat: Seat, canister: Canister) -> float:
    """The points that a canister should bring, going by what the seat has learnt."""
    # Black scores only with the most of it, which is likelier at a small table and with some in hand.
    black = min(1.0, 1 / len(seats_in_play(view)) + 0.1 * haul(view, seat).count(BLACK))
    points = {WHITE: WHITE_POINTS, GREEN: 1, BLACK: black}
    if cubes := view.cubes[canister]:
        return sum(each * cubes.count(cube) for cube, each in points.items())
    mean = sum(each * CUBES.count(cube) for cube, each in points.items()) / len(CUBES)
    return mean * (view.counts[canister] or MEAN_CUBES)
