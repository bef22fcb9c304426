"""A sensible bot: it works toward the chip that gains the most points for the fewest actions and cards."""

from collections.abc import Iterator
from itertools import islice
from operator import sub

from farside.games.deep_scan.appraisal import ALIKE_CARDS_COUNTED, cards_and_draws, learnt, stakes, worth
from farside.games.deep_scan.moves import DeepScan, Keep, Move, MoveShip, PlaceShip, Research, SurfaceScan
from farside.games.deep_scan.navigation import navigations, required_numbers
from farside.games.deep_scan.pieces import ADJACENT, PLANETS, Planet, canisters_at, distance, tally
from farside.games.deep_scan.state import State, ship_of
from farside.games.kit import Bot, Dice, Seat, Turn

CANDIDATES_MAX = 6
GAINS = {
    (): (1.0, 0.3),
    (True,): (0.3, 0.6),
    (False,): (0.8, 0.4),
    (True, True): (0.8, 0),
    (True, False): (0, 1),
    (False, True): (0, 1),
    (False, False): (1, 0),
}


class SensibleBot(Bot[State, Move]):
    def choose(self, turn: Turn[State, Move]) -> Move:
        return next(good_moves(turn.view, turn.seat))


def candidates(view: State, seat: Seat, dice: Dice) -> list[Move]:
    return list(islice(dict.fromkeys(good_moves(view, seat)), CANDIDATES_MAX))


def good_moves(view: State, seat: Seat) -> Iterator[Move]:
    seats = len(view.ships)
    if view.choice:
        pair = canisters_at(view.choice.planet)
        yield Keep(max(pair, key=lambda canister: worth(learnt(view, seat, canister), seats)))
        return
    if view.phase == "placing":
        yield from map(PlaceShip, sorted(PLANETS, key=lambda p: (view.ships.count(p), sum(view.planets[p]))))
        return
    here, hand = ship_of(view, seat), tuple(min(n, ALIKE_CARDS_COUNTED) for n in tally(view.hands[seat]))
    goals: list[tuple[float, Planet]] = []
    for planet in PLANETS:
        if numbers := required_numbers(view, seat, planet):
            worse, gap = stakes(learnt(view, seat, 2 * planet), learnt(view, seat, 2 * planet + 1), seats)
            of_worse, of_gap = GAINS[tuple(holder == seat for holder in view.chips[planet])]
            cards, draws = cards_and_draws(hand, numbers)
            cost = 1 + distance(here, planet) + 0.7 * cards + 0.5 * draws
            goals.append((-(of_worse * worse + of_gap * gap) / cost, planet))
    for _, goal in sorted(goals):
        if goal != here:
            yield MoveShip(min(ADJACENT[here], key=lambda planet: distance(planet, goal)))
        elif plays := navigations(view.hands[seat], required_numbers(view, seat, here)):
            yield min(plays, key=lambda play: (len(play.cards), -min(map(sub, hand, tally(play.cards)))))
        else:
            yield Research()
    if not goals:
        yield MoveShip(ADJACENT[here][0])
    yield Research()
    if view.owners[2 * here] is None:
        for canister in canisters_at(here):
            if learnt(view, seat, canister) is None:
                yield DeepScan(canister) if view.actions_left > 1 else SurfaceScan(canister)
                return
