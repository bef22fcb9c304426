"""Why a move isn't offered, from the asker's own view."""

from collections import Counter

from farside.games.deep_scan import moves as m
from farside.games.deep_scan.navigation import navigations, required_numbers
from farside.games.deep_scan.pieces import ADJACENT, CANISTERS, PLANETS, STAGES, Cards, Planet, planet_of
from farside.games.deep_scan.state import State, is_collected, ship_of
from farside.games.deep_scan.wording import canister_name, listed, planet_name
from farside.games.kit import Seat


def why_not(view: State, seat: Seat, move: m.Move) -> str | None:
    if seat != (view.choice.seat if view.choice else view.turn):
        return None
    if view.choice:
        return f"First choose which canister of planet {planet_name(view.choice.planet)} to keep."
    if view.phase == "placing":
        return None if isinstance(move, m.PlaceShip) else "First choose a planet for your ship to start at."
    here = ship_of(view, seat)
    match move:
        case m.PlaceShip():
            return "Your ship has started already."
        case m.Keep():
            return "A canister is chosen only after a landing on a planet that you share."
        case m.MoveShip() if move.planet == here:
            return f"Your ship is at planet {planet_name(here)} already."
        case m.MoveShip() if move.planet in PLANETS:
            reach = _joined([planet_name(planet) for planet in ADJACENT[here]], "or")
            return (
                f"A ship flies one planet up, down, left or right. From {planet_name(here)}, that is {reach}."
            )
        case m.SurfaceScan() | m.DeepScan() if move.canister in CANISTERS:
            planet = planet_of(move.canister)
            if is_collected(view, planet):
                return f"{canister_name(move.canister)} has been collected, and can't be scanned."
            if planet != here:
                return f"Fly to planet {planet_name(planet)} first: you can scan only where your ship is."
            return "A deep scan takes both of a turn's actions, and you have one left."
        case m.Navigate():
            return _why_not_navigate(view, seat, here, move.cards)
    return None


def _why_not_navigate(view: State, seat: Seat, here: Planet, cards: Cards) -> str:
    name, hand, numbers = planet_name(here), view.hands[seat], required_numbers(view, seat, here)
    if is_collected(view, here):
        return f"Planet {name} has been collected. Fly on to another."
    if not numbers:
        return f"Two rivals have chips on planet {name}, so you can't navigate here."
    *held, wanted = numbers
    need = f"{STAGES[len(view.chips[here])]} at {name} takes exactly {wanted}"
    if held:
        need += f", and a rival is ahead, so you must also make their {_joined(list(map(str, held)), 'and')}"
    if unmade := [str(number) for number in numbers if not navigations(hand, (number,))]:
        return f"{need}. Your hand can't make {_joined(unmade, 'or')}."
    if Counter(cards) - Counter(hand):
        return "You don't hold those cards."
    if list(cards) != sorted(cards, reverse=True):
        return "List the cards highest first."
    return f"{need}. Playing {listed(cards) or 'nothing'} doesn't do that."


def _joined(words: list[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else words[0]
