"""Events and moves in words. Planets are lettered A to I, and planet E's canisters are E1 and E2."""

from typing import assert_never

from farside.games.deep_scan import events as e
from farside.games.deep_scan import moves as m
from farside.games.deep_scan.pieces import (
    BLACK,
    GREEN,
    STAGES,
    WHITE,
    Canister,
    Cards,
    Cubes,
    Planet,
    canisters_at,
    planet_of,
)
from farside.games.deep_scan.state import State, is_collected, ship_of
from farside.games.kit import counted, who

_COLOURS = {WHITE: "white", GREEN: "green", BLACK: "black"}


def planet_name(planet: Planet) -> str:
    return "ABCDEFGHI"[planet]


def canister_name(canister: Canister) -> str:
    return f"{planet_name(planet_of(canister))}{canister % 2 + 1}"


def in_colours(cubes: Cubes) -> str:
    return ", ".join(f"{cubes.count(cube)} {name}" for cube, name in _COLOURS.items() if cube in cubes)


def listed(cards: Cards) -> str:
    return ", ".join(map(str, cards))


def what_is_known(view: State, canister: Canister) -> str | None:
    cubes, count = view.cubes[canister], view.counts[canister]
    return in_colours(cubes) if cubes else counted(count, "cube") if count else None


def sentence(event: e.Event) -> str | None:
    match event:
        case e.Drew():
            return f"{who(event.seat)} draws {counted(event.count, 'card')}."
        case e.TurnStarted():
            return f"Round {event.round}: {who(event.seat)} to play."
        case e.ShipMoved():
            return f"{who(event.seat)} moves to planet {planet_name(event.planet)}."
        case e.CardsSeen():
            return f"New in {who(event.seat)}'s hand: {listed(event.cards)}."
        case e.Researched():
            return f"{who(event.seat)} does research."
        case e.SurfaceScanned():
            return f"{who(event.seat)} shakes canister {canister_name(event.canister)}."
        case e.CubesCounted():
            return f"Canister {canister_name(event.canister)} holds {counted(event.count, 'cube')}."
        case e.DeepScanned():
            return f"{who(event.seat)} looks inside canister {canister_name(event.canister)}."
        case e.PairScanned():
            return f"{who(event.seat)} looks inside {_pair_name(planet_of(event.canister))}."
        case e.ContentsSeen():
            return f"Canister {canister_name(event.canister)} holds {in_colours(event.cubes)}."
        case e.Navigated():
            # Orbits are 1 to 4, atmospheres 5 to 8 and surfaces 9 to 12.
            goal = f"{STAGES[(event.number - 1) // 4]} ({event.number})"
            place = planet_name(event.planet)
            return f"{who(event.seat)} plays {listed(event.cards)} for the {goal} of planet {place}."
        case e.PairOpened():
            pair = _pair_name(event.planet)
            return f"{who(event.seat)} looks inside {pair}, and must give one to {who(event.other)}."
        case e.PairShared():
            pair = _pair_name(event.planet)
            return f"{who(event.seat)} must give one of {pair} to {who(event.other)}, without a look."
        case e.Collected():
            (first, second), (left, right) = event.owners, map(canister_name, canisters_at(event.planet))
            if first == second:
                return f"{who(first)} collects {left} and {right}."
            return f"{who(first)} collects {left}, and {who(second)} collects {right}."
        case e.Reshuffled():
            return "The discards are shuffled into a new deck."
        case e.PlanetsLaid():
            return "Nine planets are laid out, each with two closed canisters."
        case e.ShipPlaced():
            return f"{who(event.seat)} starts at planet {planet_name(event.planet)}."
        case e.Withdrew():
            return f"{who(event.seat)} discards {listed(event.cards)}." if event.cards else None
        case e.CanistersRevealed():
            return "The game is over, and every canister is opened."
        case e.PlacingStarted() | e.CanistersFilled():
            return None
        case _:
            assert_never(event)


def label(view: State, move: m.Move) -> str:
    match move:
        case m.PlaceShip():
            return f"Start at {_planet(view, move.planet)}"
        case m.MoveShip():
            return f"Move to {_planet(view, move.planet)}"
        case m.Research():
            return (
                "Research: draw a card" if view.deck_size or any(view.discards) else "Research: no cards left"
            )
        case m.SurfaceScan() if view.survey:
            return f"Surface scan: count the cubes in {_canister(view, move.canister)}, and draw a card"
        case m.DeepScan() if view.survey:
            pair = f"{canister_name(move.canister)} and {canister_name(move.canister ^ 1)}"
            return f"Deep scan, for both actions: look inside {pair}, and draw 2 cards"
        case m.SurfaceScan():
            return f"Surface scan: count the cubes in {_canister(view, move.canister)}"
        case m.DeepScan():
            return f"Deep scan, for both actions: look inside {_canister(view, move.canister)}"
        case m.Navigate():
            here = ship_of(view, view.turn)
            stage = len(view.chips[here])
            return f"Navigate to {STAGES[stage]} ({view.planets[here][stage]}) with {listed(move.cards)}"
        case m.Keep():
            return f"Keep {_canister(view, move.canister)}"
        case _:
            assert_never(move)


def _pair_name(planet: Planet) -> str:
    return " and ".join(map(canister_name, canisters_at(planet)))


def _planet(view: State, planet: Planet) -> str:
    detail = "collected" if is_collected(view, planet) else "/".join(map(str, view.planets[planet]))
    return f"planet {planet_name(planet)} ({detail})"


def _canister(view: State, canister: Canister) -> str:
    known = what_is_known(view, canister)
    return f"{canister_name(canister)} ({known})" if known else canister_name(canister)
