"""Whose move it is and what they may do. Nothing here can see more than the asker's own view."""

from farside.games.deep_scan.moves import DeepScan, Keep, Move, MoveShip, PlaceShip, Research, SurfaceScan
from farside.games.deep_scan.navigation import navigations, required_numbers
from farside.games.deep_scan.pieces import ADJACENT, CENTRE, DEEP_SCAN_COST, PLANETS, canisters_at
from farside.games.deep_scan.state import State, is_collected, ship_of
from farside.games.kit import Dice, Prompt, Seat

_PLACINGS = tuple(PlaceShip(planet) for planet in PLANETS)
_FLIGHTS = tuple(tuple(map(MoveShip, ADJACENT[planet])) for planet in PLANETS)
_SURFACE_SCANS = tuple(tuple(map(SurfaceScan, canisters_at(planet))) for planet in PLANETS)
_DEEP_SCANS = tuple(tuple(map(DeepScan, canisters_at(planet))) for planet in PLANETS)


def waiting_for(public: State) -> dict[Seat, Prompt]:
    if public.phase == "over":
        return {}
    if public.phase == "placing":
        return {public.turn: "place"}
    if public.choice:
        return {public.choice.seat: f"choose at {public.choice.planet}"}
    return {public.turn: f"round {public.round}, {public.actions_left} left"}


def offer(view: State, seat: Seat) -> tuple[Move, ...]:
    if view.choice:
        return tuple(map(Keep, canisters_at(view.choice.planet))) if seat == view.choice.seat else ()
    if seat != view.turn or view.phase == "over":
        return ()
    if view.phase == "placing":
        return _PLACINGS
    here = ship_of(view, seat)
    anywhere: tuple[Move, ...] = (*_FLIGHTS[here], Research())
    if is_collected(view, here):
        return anywhere
    return (
        *navigations(view.hands[seat], required_numbers(view, seat, here)),
        *anywhere,
        *_SURFACE_SCANS[here],
        *(_DEEP_SCANS[here] if view.actions_left >= DEEP_SCAN_COST else ()),
    )


def default(view: State, seat: Seat, dice: Dice) -> Move:
    if view.phase == "placing":
        return PlaceShip(CENTRE)
    if view.choice:
        return Keep(canisters_at(view.choice.planet)[0])
    # Research looks more harmless, but an absent seat would hoard the deck.
    return dice.pick(_FLIGHTS[ship_of(view, seat)])
