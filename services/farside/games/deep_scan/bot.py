"""A sensible bot: it works toward the chip that gains the most points for the fewest actions and cards."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import sub

from farside.games.deep_scan.appraisal import cards_and_draws, counted_hand, learnt, worth
from farside.games.deep_scan.goals import Goal, goals_of, weights_for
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
from farside.games.deep_scan.navigation import HANDS_CACHED_MAX, Tally, affordable, required_numbers
from farside.games.deep_scan.pieces import (
    ADJACENT,
    CENTRE,
    DEEP_SCAN_COST,
    PLANETS,
    Planet,
    canisters_at,
    distance,
    tally,
)
from farside.games.deep_scan.state import State, is_collected, ship_of
from farside.games.kit import Bot, Seat, Turn

CLOSE_CALL = 0.9
"""A scan that brings no card is worth its price only if the next best goal promises this much of the best."""


class SensibleBot(Bot[State, Move]):
    def choose(self, turn: Turn[State, Move]) -> Move:
        return next(good_moves(turn.view, turn.seat))


def good_moves(view: State, seat: Seat) -> Iterator[Move]:
    """The best first. A move may come twice."""
    if view.choice:
        pair = canisters_at(view.choice.planet)
        yield from map(Keep, sorted(pair, key=lambda each: -worth(learnt(view, seat, each), len(view.ships))))
    elif view.phase == "placing":
        yield from map(PlaceShip, sorted(PLANETS, key=lambda planet: _cost_of_start(view, planet)))
    else:
        yield from moves_toward(view, seat, goals_of(view, seat))


def _cost_of_start(view: State, planet: Planet) -> tuple[int, int]:
    return view.ships.count(planet), sum(view.planets[planet]) + 4 * distance(planet, CENTRE)


def moves_toward(view: State, seat: Seat, goals: Sequence[Goal]) -> Iterator[Move]:
    here = ship_of(view, seat)
    if not goals:
        # Shut out of all that is left. Research would take cards that the others need to end the game.
        yield MoveShip(ADJACENT[here][0])
        return
    if scan := _scan_first(view, seat, goals):
        yield scan
    open_planets = [goal.planet for goal in goals]
    for goal in goals[:3]:
        if goal.planet != here:
            yield MoveShip(
                min(ADJACENT[here], key=lambda p: (distance(p, goal.planet), p not in open_planets))
            )
        elif plays := _plays_here(view, seat):
            yield from plays[:2]
        else:
            yield Research()
    yield from _plays_here(view, seat)[:1]
    scans = [scan for scan in scans_here(view, seat) if scan]
    yield from scans if view.survey and scans else [Research(), *scans]


def scans_here(view: State, seat: Seat) -> tuple[SurfaceScan | None, DeepScan | None]:
    """The scan of each kind that would tell the seat something new."""
    here = ship_of(view, seat)
    if is_collected(view, here):
        return None, None
    unopened = [canister for canister in canisters_at(here) if seat not in view.opened_by[canister]]
    uncounted = [canister for canister in unopened if seat not in view.shaken_by[canister]]
    return (
        SurfaceScan(uncounted[0]) if uncounted else None,
        DeepScan(unopened[0]) if unopened and view.actions_left >= DEEP_SCAN_COST else None,
    )


def _scan_first(view: State, seat: Seat, goals: Sequence[Goal]) -> Move | None:
    goal, here = goals[0], ship_of(view, seat)
    chips = view.chips[here]
    if goal.planet != here and not (view.survey and goal.draws and seat in chips):
        return None
    shake, look = scans_here(view, seat)
    left, right = (learnt(view, seat, canister) for canister in canisters_at(here))
    if not view.survey:
        is_close = len(goals) > 1 and goals[1].promise > CLOSE_CALL * goal.promise
        if chips and is_close and goal.draws > 2 and left is None and right is None:
            return look if look and goal.draws > 3 else shake
        return None
    is_tied = left == right
    if not goal.draws:
        # Landing beside a rival would bring a blind pick.
        return shake if is_tied and len(chips) == 2 and chips.count(seat) == 1 else None
    # The cards must be drawn anyway, so the scan is free.
    is_long = goal.draws > weights_for(len(view.ships)).deep_scan_draws
    return look if look and (is_long or (is_tied and not shake)) else shake


def _plays_here(view: State, seat: Seat) -> Sequence[Navigate]:
    here = ship_of(view, seat)
    numbers = required_numbers(view, seat, here)
    following = view.planets[here][len(view.chips[here]) + 1 :][:1]
    return _best_plays(tally(view.hands[seat]), numbers, following) if numbers else ()


@lru_cache(HANDS_CACHED_MAX)
def _best_plays(hand: Tally, numbers: tuple[int, ...], following: tuple[int, ...]) -> Sequence[Navigate]:
    """Best is a play of few cards that leaves a varied hand, and the following number within reach."""

    def cost(play: Navigate) -> float:
        left = counted_hand(tuple(map(sub, hand, tally(play.cards))))
        draws = cards_and_draws(left, following)[1] if following else 0
        return len(play.cards) + 0.25 * left.count(0) + 0.5 * draws

    return sorted(affordable(hand, numbers), key=cost)
