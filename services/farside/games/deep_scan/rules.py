"""What comes of each move, and who is told. Moves have been checked against the offers by now."""

from collections.abc import Iterator
from itertools import islice
from typing import assert_never

from farside.games.deep_scan import events as e
from farside.games.deep_scan import moves as m
from farside.games.deep_scan.pieces import (
    CANISTER_SIZES,
    CARD_VALUES,
    CUBES,
    DECK,
    DEEP_SCAN_COST,
    PLANET_CARDS,
    STAGES,
    Canister,
    Cards,
    Planet,
    by_colour,
    canisters_at,
    planet_of,
)
from farside.games.deep_scan.state import Choice, State, contents, opening_hand, seats_in_play, ship_of
from farside.games.kit import Deck, Seat, Table, Told, next_in_round, private, public, sealed

VERSIONS = (1, 2)

Events = Iterator[Told[e.Event]]


def set_up(table: Table[State]) -> Events:
    sizes = table.dice("sizes").shuffled(CANISTER_SIZES)
    pile = iter(table.dice("cubes").shuffled(CUBES))
    # Looking into a real canister doesn't show the order that its cubes went in, so that order is dropped.
    yield sealed(e.CanistersFilled(tuple(by_colour(islice(pile, size)) for size in sizes)))
    yield public(e.PlanetsLaid(table.dice("planets").shuffled(PLANET_CARDS)))
    yield public(e.PlacingStarted(0))


def decide(table: Table[State], seat: Seat, move: m.Move) -> Events:
    match move:
        case m.MoveShip():
            yield public(e.ShipMoved(seat, move.planet))
        case m.Research():
            yield public(e.Researched(seat))
            yield from draw(table, seat)
        case m.SurfaceScan():
            yield from surface_scan(table, seat, move.canister)
        case m.DeepScan():
            yield from deep_scan(table, seat, move.canister)
        case m.Navigate():
            yield from navigate(table, seat, move.cards)
        case m.Keep():
            assert table.truth.choice
            yield keep(table.truth.choice, move.canister)
        case m.PlaceShip():
            yield public(e.ShipPlaced(seat, move.planet))
        case _:
            assert_never(move)
    yield from go_on(table)


def surface_scan(table: Table[State], seat: Seat, canister: Canister) -> Events:
    yield public(e.SurfaceScanned(seat, canister))
    yield private(seat, e.CubesCounted(canister, len(table.truth.cubes[canister] or "")))
    if table.truth.survey:
        yield from draw(table, seat)


def deep_scan(table: Table[State], seat: Seat, canister: Canister) -> Events:
    if not table.truth.survey:
        yield public(e.DeepScanned(seat, canister))
        yield look_inside(table.truth, seat, canister)
        return
    yield public(e.PairScanned(seat, canister))
    for each in canisters_at(planet_of(canister)):
        yield look_inside(table.truth, seat, each)
    # One at a time, since the deck may run out in between.
    for _ in range(DEEP_SCAN_COST):
        yield from draw(table, seat)


def look_inside(truth: State, seat: Seat, canister: Canister) -> Told[e.Event]:
    return private(seat, e.ContentsSeen(canister, truth.cubes[canister] or ""))


def navigate(table: Table[State], seat: Seat, cards: Cards) -> Events:
    planet = ship_of(table.truth, seat)
    stage = len(table.truth.chips[planet])
    yield public(e.Navigated(seat, planet, cards, table.truth.planets[planet][stage]))
    if stage == len(STAGES) - 1:
        yield from collect(table.truth, planet)


def collect(truth: State, planet: Planet) -> Events:
    chips = [seat for seat in reversed(truth.chips[planet]) if seat not in truth.resigned]
    # Beside a resigner's chip two seats can have one each. Then the one who landed, listed first, chooses.
    chooser = max(chips, key=chips.count)
    other = next((seat for seat in chips if seat != chooser), None)
    if other is None:
        yield public(e.Collected(planet, (chooser, chooser)))
    elif truth.survey:
        yield public(e.PairShared(chooser, other, planet))
    else:
        yield public(e.PairOpened(chooser, other, planet))
        for canister in canisters_at(planet):
            yield look_inside(truth, chooser, canister)


def keep(choice: Choice, canister: Canister) -> Told[e.Event]:
    keeps_left = canister == canisters_at(choice.planet)[0]
    owners = (choice.seat, choice.other) if keeps_left else (choice.other, choice.seat)
    return public(e.Collected(choice.planet, owners))


def resign(table: Table[State], seat: Seat) -> Events:
    # Sorted, or the table would learn the order in which the cards were drawn.
    yield public(e.Withdrew(seat, tuple(sorted(table.truth.hands[seat], reverse=True))))
    choice = table.truth.choice
    if choice and seat in (choice.seat, choice.other):
        yield from collect(table.truth, choice.planet)
    if len(seats_in_play(table.truth)) > 1:
        yield from go_on(table)


def go_on(table: Table[State]) -> Events:
    """Pass play on, or end the game, if the seat in turn has nothing left to do."""
    truth = table.truth
    is_out = truth.turn in truth.resigned
    if truth.phase == "placing":
        if is_out or truth.ships[truth.turn] is not None:
            yield from next_placing(table)
    elif None not in truth.owners:
        yield reveal(truth)
    elif not truth.choice and (is_out or not truth.actions_left):
        yield from next_turn(table)


def next_placing(table: Table[State]) -> Events:
    truth = table.truth
    if (following := next_in_round(truth.turn, len(truth.ships), truth.resigned)) is not None:
        yield public(e.PlacingStarted(following))
        return
    seats = seats_in_play(truth)
    for seat in seats:
        yield from draw(table, seat, opening_hand(truth, seat), f"deal/{seat}")
    yield from start_turn(table, seats[0], 1)


def next_turn(table: Table[State]) -> Events:
    truth = table.truth
    if (following := next_in_round(truth.turn, len(truth.ships), truth.resigned)) is not None:
        yield from start_turn(table, following, truth.round)
    elif truth.round < truth.round_limit:
        yield from start_turn(table, seats_in_play(truth)[0], truth.round + 1)
    else:
        yield reveal(truth)


def start_turn(table: Table[State], seat: Seat, round_number: int) -> Events:
    yield public(e.TurnStarted(seat, round_number))
    yield from draw(table, seat)


def draw(table: Table[State], seat: Seat, count: int = 1, purpose: str = "deck") -> Events:
    if not table.truth.deck_size:
        if not any(table.truth.discards):
            return
        yield public(e.Reshuffled())
    cards = sorted(cards_in_deck(table.truth).draw(table.dice(purpose), count), reverse=True)
    yield public(e.Drew(seat, count))
    yield private(seat, e.CardsSeen(seat, tuple(cards)))


def cards_in_deck(state: State) -> Deck[int]:
    """In a view, it includes the hands that the viewer can't see."""
    held = sum(state.hands, ())
    deck: list[int] = []
    for value, printed, discarded in zip(CARD_VALUES, DECK, state.discards, strict=True):
        deck += [value] * (printed - discarded - held.count(value))
    return Deck(deck)


def reveal(truth: State) -> Told[e.Event]:
    return public(e.CanistersRevealed(contents(truth)))
