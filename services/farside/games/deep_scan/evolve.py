"""How each event changes a state, be it the truth or a view."""

from operator import add
from typing import assert_never

from farside.games.deep_scan import events as e
from farside.games.deep_scan.moves import DeepScan, MoveShip, Navigate, Research, SurfaceScan
from farside.games.deep_scan.pieces import (
    ACTIONS_PER_TURN,
    DECK,
    DEEP_SCAN_COST,
    Canister,
    Cards,
    canisters_at,
    tally,
)
from farside.games.deep_scan.state import Choice, State
from farside.games.kit import Seat, put, replace

Witnesses = tuple[tuple[Seat, ...], ...]


def evolve(state: State, event: e.Event) -> State:
    # Cases are tried in order for every view, so the commonest events come first.
    match event:
        case e.Drew():
            sizes = put(state.hand_sizes, event.seat, state.hand_sizes[event.seat] + event.count)
            return replace(state, hand_sizes=sizes, deck_size=state.deck_size - event.count)
        case e.TurnStarted():
            return replace(
                state, phase="playing", turn=event.seat, round=event.round, actions_left=ACTIONS_PER_TURN
            )
        case e.ShipMoved():
            return replace(
                state,
                ships=put(state.ships, event.seat, event.planet),
                actions_left=state.actions_left - 1,
                last_action=MoveShip(event.planet),
            )
        case e.CardsSeen():
            return replace(state, hands=put(state.hands, event.seat, state.hands[event.seat] + event.cards))
        case e.Researched():
            return replace(state, actions_left=state.actions_left - 1, last_action=Research())
        case e.SurfaceScanned():
            return replace(
                state,
                shaken_by=_witnessed(state.shaken_by, event.seat, event.canister),
                actions_left=state.actions_left - 1,
                last_action=SurfaceScan(event.canister),
            )
        case e.DeepScanned():
            return replace(
                state,
                opened_by=_witnessed(state.opened_by, event.seat, event.canister),
                actions_left=state.actions_left - DEEP_SCAN_COST,
                last_action=DeepScan(event.canister),
            )
        case e.Navigated():
            return replace(
                _discard(state, event.seat, event.cards),
                chips=put(state.chips, event.planet, (*state.chips[event.planet], event.seat)),
                actions_left=state.actions_left - 1,
                last_action=Navigate(event.cards),
            )
        case e.CubesCounted():
            return replace(state, counts=put(state.counts, event.canister, event.count))
        case e.ContentsSeen():
            return replace(
                state,
                counts=put(state.counts, event.canister, len(event.cubes)),
                cubes=put(state.cubes, event.canister, event.cubes),
            )
        case e.Reshuffled():
            return replace(state, deck_size=state.deck_size + sum(state.discards), discards=(0,) * len(DECK))
        case e.PairOpened():
            return replace(
                state,
                choice=Choice(event.seat, event.other, event.planet),
                opened_by=_witnessed(state.opened_by, event.seat, *canisters_at(event.planet)),
            )
        case e.Collected():
            left, right = canisters_at(event.planet)
            owners = state.owners[:left] + event.owners + state.owners[right + 1 :]
            return replace(state, owners=owners, chips=put(state.chips, event.planet, ()), choice=None)
        case e.PlacingStarted():
            return replace(state, turn=event.seat)
        case e.ShipPlaced():
            return replace(state, ships=put(state.ships, event.seat, event.planet))
        case e.PlanetsLaid():
            return replace(state, planets=event.planets)
        case e.CanistersFilled():
            return replace(state, cubes=event.cubes, counts=tuple(map(len, event.cubes)))
        case e.CanistersRevealed():
            counts = tuple(map(len, event.cubes))
            return replace(state, cubes=event.cubes, counts=counts, phase="over", actions_left=0, choice=None)
        case e.Withdrew():
            return replace(
                _discard(state, event.seat, event.cards),
                ships=put(state.ships, event.seat, None),
                resigned=(*state.resigned, event.seat),
            )
        case _:
            assert_never(event)


def _witnessed(witnesses: Witnesses, seat: Seat, *canisters: Canister) -> Witnesses:
    for canister in canisters:
        if seat not in witnesses[canister]:
            witnesses = put(witnesses, canister, (*witnesses[canister], seat))
    return witnesses


def _discard(state: State, seat: Seat, cards: Cards) -> State:
    hand = list(state.hands[seat])
    if hand:
        for card in cards:
            hand.remove(card)
    return replace(
        state,
        hands=put(state.hands, seat, tuple(hand)),
        hand_sizes=put(state.hand_sizes, seat, state.hand_sizes[seat] - len(cards)),
        discards=tuple(map(add, state.discards, tally(cards))),
        last_discarded=cards,
    )
