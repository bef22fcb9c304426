"""Why a move isn't on offer, going by the mover's own view."""

from farside.games.celestial_bodies import moves as m
from farside.games.celestial_bodies.offers import adds_to, held_back
from farside.games.celestial_bodies.options import too_shallow
from farside.games.celestial_bodies.powers import SCAN_FOR
from farside.games.celestial_bodies.state import Secrets, State, has_power, seats_in_play, secrets_of, shop_of
from farside.games.celestial_bodies.wording import POWERS
from farside.games.kit import Seat, counted

_HANDS_FULL = "Place the body in your hand, or put it back, first."


def why_not(version: int, view: State, seat: Seat, move: m.Move) -> str | None:
    if seat in view.out:
        return "All your bodies are colonised, so you are out."
    own = secrets_of(view, seat)
    match move:
        case m.PickUp():
            return _no_body(view, own, move.body)
        case m.BuyPower():
            return _no_power(view, seat, move)
        case m.Place() if own.held:
            return f"The {own.held.name} doesn't fit there. It needs free cells that have no report yet."
        case m.Place() | m.PutBack():
            return "You have no body in hand. Pick one up first."
        case m.SampleGalaxy() if version < 2:
            return "This match began under older rules, which have no sample galaxy."
        case m.SampleGalaxy() | m.FinishSpending() if seat not in view.spending:
            return "You have finished the spending round. The shop still sells to you."
        case m.SampleGalaxy():
            return _HANDS_FULL if own.held else "No other body is both within your means and able to fit."
        case m.FinishSpending():
            return _HANDS_FULL if own.held else "You need at least one body."
        case m.HideNextHit() | m.FakeNextMiss() if own.armed:
            return "One lie is armed at a time. Disarm the other first."
        case m.HideNextHit() | m.FakeNextMiss() if "false_report" not in own.powers:
            return "You have no false report. The shop may sell one, or a body that brings one."
        case m.Disarm():
            return "No lie is armed."
        case m.Probe() | m.Scan():
            return _no_launch(view, seat, move)
    return None


def _no_body(view: State, own: Secrets, name: str) -> str | None:
    card = next((card for card in shop_of(view).bodies if card.name == name), None)
    if card is None:
        return too_shallow(name, view.depth) or "No such body is for sale in this match."
    if sum(body.name == name for body in own.bodies) >= view.copies:
        return f"Your deck has no {name} left."
    if own.held and own.held.name == name:
        return "It is already in your hand."
    return _too_dear(card.price, own.coins)


def _no_power(view: State, seat: Seat, move: m.BuyPower) -> str | None:
    shop, own = shop_of(view), secrets_of(view, seat)
    if all(card.power != move.power for card in shop.powers):
        return too_shallow(move.power, view.depth) or "No such power is for sale in this match."
    if own.held:
        return _HANDS_FULL
    card = shop.power(move.power)
    if not adds_to(card, view.won[seat] + own.powers):
        return f"You already have {' and '.join(POWERS[ability] for ability in card.abilities)}."
    if own.cards.count(card.power) >= view.copies:
        return f"Your deck has no {card.power} left."
    keep = f"You must keep {counted(held_back(shop), 'coin')} for your first body."
    return _too_dear(card.price, own.coins) or keep


def _too_dear(price: int, coins: int) -> str | None:
    return f"That costs {counted(price, 'coin')}, and you have {coins}." if price > coins else None


def _no_launch(view: State, seat: Seat, move: m.Probe | m.Scan) -> str:
    if view.phase == "spending":
        return "The spending round isn't over."
    if seat != view.turn:
        return "It isn't your turn."
    if move.target == seat or move.target not in seats_in_play(view):
        return "Aim at a rival who is still in."
    if isinstance(move, m.Probe):
        return "Pick a cell of the board that hasn't been probed."
    if not has_power(view, seat, SCAN_FOR[move.line]):
        return f"You don't have {POWERS[SCAN_FOR[move.line]]}."
    return "Pick a cell of the board that has no report yet."
