"""How each event changes a state, be it the truth or a view."""

from operator import add

from farside.games.deep_scan import events as e
from farside.games.deep_scan.moves import DeepScan, MoveShip, Navigate, Research, SurfaceScan
from farside.games.deep_scan.pieces import (
    ACTIONS_PER_TURN,
    DECK,
    DEEP_SCAN_COST,
    Canister,
    Cards,
    canisters_at,
    planet_of,
    tally,
)
from farside.games.deep_scan.state import Choice, State
from farside.games.kit import Changes, Fields, Seat, put, replace

Witnesses = tuple[tuple[Seat, ...], ...]


def _turn_started(_: State, event: e.TurnStarted) -> Fields:
    return {"phase": "playing", "turn": event.seat, "round": event.round, "actions_left": ACTIONS_PER_TURN}


def _drew(state: State, event: e.Drew) -> Fields:
    sizes = put(state.hand_sizes, event.seat, state.hand_sizes[event.seat] + event.count)
    return {"hand_sizes": sizes, "deck_size": state.deck_size - event.count}


def _cards_seen(state: State, event: e.CardsSeen) -> State:
    return replace(state, hands=put(state.hands, event.seat, state.hands[event.seat] + event.cards))


def _reshuffled(state: State, _: e.Reshuffled) -> Fields:
    return {"deck_size": state.deck_size + sum(state.discards), "discards": (0,) * len(DECK)}


def _ship_moved(state: State, event: e.ShipMoved) -> Fields:
    return {
        "ships": put(state.ships, event.seat, event.planet),
        "actions_left": state.actions_left - 1,
        "last_action": MoveShip(event.planet),
    }


def _surface_scanned(state: State, event: e.SurfaceScanned) -> Fields:
    return {
        "shaken_by": _witnessed(state.shaken_by, event.seat, event.canister),
        "actions_left": state.actions_left - 1,
        "last_action": SurfaceScan(event.canister),
    }


def _deep_scanned(state: State, event: e.DeepScanned | e.PairScanned) -> Fields:
    opened = (
        canisters_at(planet_of(event.canister)) if isinstance(event, e.PairScanned) else (event.canister,)
    )
    return {
        "opened_by": _witnessed(state.opened_by, event.seat, *opened),
        "actions_left": state.actions_left - DEEP_SCAN_COST,
        "last_action": DeepScan(event.canister),
    }


def _cubes_counted(state: State, event: e.CubesCounted) -> State:
    return replace(state, counts=put(state.counts, event.canister, event.count))


def _contents_seen(state: State, event: e.ContentsSeen) -> State:
    counts = put(state.counts, event.canister, len(event.cubes))
    return replace(state, counts=counts, cubes=put(state.cubes, event.canister, event.cubes))


def _navigated(state: State, event: e.Navigated) -> State:
    return replace(
        _discard(state, event.seat, event.cards),
        chips=put(state.chips, event.planet, (*state.chips[event.planet], event.seat)),
        actions_left=state.actions_left - 1,
        last_action=Navigate(event.cards),
    )


def _pair_opened(state: State, event: e.PairOpened) -> Fields:
    return {
        "choice": Choice(event.seat, event.other, event.planet),
        "opened_by": _witnessed(state.opened_by, event.seat, *canisters_at(event.planet)),
    }


def _collected(state: State, event: e.Collected) -> Fields:
    left, right = canisters_at(event.planet)
    owners = state.owners[:left] + event.owners + state.owners[right + 1 :]
    return {"owners": owners, "chips": put(state.chips, event.planet, ()), "choice": None}


def _filled(_: State, event: e.CanistersFilled | e.CanistersRevealed) -> Fields:
    return {"cubes": event.cubes, "counts": tuple(map(len, event.cubes))}


def _revealed(state: State, event: e.CanistersRevealed) -> Fields:
    return _filled(state, event) | {"phase": "over", "actions_left": 0, "choice": None}


def _withdrew(state: State, event: e.Withdrew) -> State:
    return replace(
        _discard(state, event.seat, event.cards),
        ships=put(state.ships, event.seat, None),
        resigned=(*state.resigned, event.seat),
    )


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


evolve = Changes[State](
    alike={
        e.CanistersFilled: _filled,
        e.PlanetsLaid: lambda _, event: {"planets": event.planets},
        e.PlacingStarted: lambda _, event: {"turn": event.seat},
        e.ShipPlaced: lambda state, event: {"ships": put(state.ships, event.seat, event.planet)},
        e.TurnStarted: _turn_started,
        e.Drew: _drew,
        e.Reshuffled: _reshuffled,
        e.ShipMoved: _ship_moved,
        e.Researched: lambda state, _: {"actions_left": state.actions_left - 1, "last_action": Research()},
        e.SurfaceScanned: _surface_scanned,
        e.DeepScanned: _deep_scanned,
        e.PairScanned: _deep_scanned,
        e.PairOpened: _pair_opened,
        e.PairShared: lambda _, event: {"choice": Choice(event.seat, event.other, event.planet)},
        e.Collected: _collected,
        e.CanistersRevealed: _revealed,
    },
    apart={
        e.CardsSeen: _cards_seen,
        e.CubesCounted: _cubes_counted,
        e.ContentsSeen: _contents_seen,
        e.Navigated: _navigated,
        e.Withdrew: _withdrew,
    },
)
