"""How each event changes a state, be it the truth or a view."""

from collections.abc import Callable
from typing import Any

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies.moves import Scan
from farside.games.celestial_bodies.powers import LASTING, SCAN_FOR, STANDARD_POWERS, Ability
from farside.games.celestial_bodies.shapes import outlines
from farside.games.celestial_bodies.state import (
    BLANK,
    EMPTY,
    MARKS,
    OCCUPIED,
    Held,
    Secrets,
    State,
    secrets_of,
    shop_of,
)
from farside.games.kit import Changes, Fields, Seat, drop, next_seat, put, replace

TURNS_PER_COIN = 2


def _probed(state: State, event: e.Probed) -> Fields:
    target, cell, probes = event.target, event.cell, list(state.probes)
    record = probes[target]
    probes[target] = f"{record[:cell]}{MARKS[event.report]}{record[cell + 1 :]}"
    fields: Fields = {
        "probes": tuple(probes),
        "turn": next_seat(event.seat, len(probes), state.out),
        "probe_count": state.probe_count + 1,
        "last_probe": (target, cell),
        "last_cells": put(state.last_cells, target, cell),
    }
    if state.second_probe or state.last_scan:
        fields.update(second_probe=False, last_scan=None)
    if event.body:
        fields["named"] = (*state.named, (target, cell, event.body))
        fields["shown"] = _shown(state, event.seat, "kind_reports")
    return fields


def _probes_again(state: State, event: e.ProbesAgain) -> Fields:
    return {"turn": event.seat, "second_probe": True, "shown": _shown(state, event.seat, "double_probe")}


def _shown(state: State, seat: Seat, ability: Ability) -> tuple[tuple[Seat, Ability], ...]:
    known = ability in state.won[seat] or (ability in LASTING and (seat, ability) in state.shown)
    return state.shown if known else (*state.shown, (seat, ability))


def _power_won(state: State, event: e.PowerWon) -> Fields:
    return {"won": put(state.won, event.seat, state.won[event.seat] + STANDARD_POWERS[event.power].abilities)}


def _scanned(state: State, event: e.Scanned) -> Fields:
    won, scan = state.won[event.seat], SCAN_FOR[event.line]
    return {
        "won": put(state.won, event.seat, drop(won, scan) if event.won else won),
        "shown": _shown(state, event.seat, scan),
        "last_scan": Scan(event.target, event.line, event.cell),
    }


def _charted(state: State, event: e.Charted) -> Fields:
    chart = list(state.charts[event.target] or BLANK * len(state.probes[event.target]))
    for cell in event.occupied + event.empty:
        chart[cell] = OCCUPIED if cell in event.occupied else EMPTY
    return {"charts": put(state.charts, event.target, "".join(chart))}


def _funded(state: State, event: e.Funded) -> State:
    return replace(state, secrets=put(state.secrets, event.seat, Secrets(event.coins)))


def _hand_changed(state: State, event: e.HandChanged) -> State:
    held = Held(event.body, outlines(shop_of(state).body(event.body))) if event.body else None
    return replace(
        state, secrets=put(state.secrets, event.seat, replace(secrets_of(state, event.seat), held=held))
    )


def _in_secret(change: Callable[[Secrets, Any], Secrets]) -> Callable[[State, e.Private], State]:
    """For an event that changes only its seat's secrets."""

    def changed(state: State, event: e.Private) -> State:
        secrets = change(secrets_of(state, event.seat), event)
        return replace(state, secrets=put(state.secrets, event.seat, secrets))

    return changed


def _placed(own: Secrets, event: e.Placed) -> Secrets:
    return replace(own, coins=own.coins - event.price, bodies=(*own.bodies, event.body), held=None)


def _attached(own: Secrets, event: e.Attached) -> Secrets:
    bodies = (replace(body, near="orthogonal") if event.cell in body.cells else body for body in own.bodies)
    return replace(own, bodies=tuple(bodies))


def _power_gained(state: State, event: e.PowerGained) -> State:
    own, card = secrets_of(state, event.seat), shop_of(state).power(event.power)
    cards = own.cards if card.power in STANDARD_POWERS else (*own.cards, card.power)
    own = replace(own, coins=own.coins - event.price, powers=own.powers + card.abilities, cards=cards)
    return replace(state, secrets=put(state.secrets, event.seat, own))


def _lied(own: Secrets, event: e.Lied) -> Secrets:
    powers = drop(own.powers, "false_report")
    return replace(own, armed=None, powers=powers, lied_at=(*own.lied_at, event.cell))


def _shone(own: Secrets, event: e.Shone) -> Secrets:
    bodies = [
        replace(body, pays_in=body.pays_in - 1 or TURNS_PER_COIN) if body.pays_in else body
        for body in own.bodies
    ]
    return replace(own, coins=own.coins + event.coins, bodies=tuple(bodies))


def _fell(state: State, event: e.Fell) -> State:
    target, secrets = event.target, state.secrets
    if own := secrets[target]:
        bodies = tuple(
            replace(body, fallen=True, pays_in=0) if event.cell in body.cells else body for body in own.bodies
        )
        secrets = put(secrets, target, replace(own, bodies=bodies))
    return replace(
        state,
        fallen=put(state.fallen, target, (*state.fallen[target], (event.body, event.cell))),
        scores=put(state.scores, event.seat, state.scores[event.seat] + event.population),
        secrets=secrets,
    )


def _left(state: State, event: e.Eliminated | e.Withdrew) -> State:
    seat = event.seat
    state = replace(state, out=(*state.out, seat), spending=drop(state.spending, seat))
    if state.turn == seat:
        state = replace(state, turn=next_seat(seat, len(state.probes), state.out), second_probe=False)
    return replace(state, phase="over", spending=()) if len(state.out) == len(state.probes) - 1 else state


evolve = Changes[State](
    alike={
        e.SpendingFinished: lambda state, event: {"spending": drop(state.spending, event.seat)},
        e.ProbingStarted: lambda _, event: {"phase": "probing", "turn": event.seat},
        e.Probed: _probed,
        e.ProbesAgain: _probes_again,
        e.Scanned: _scanned,
        e.Charted: _charted,
        e.PowerWon: _power_won,
    },
    apart={
        e.Fell: _fell,
        e.Eliminated: _left,
        e.Withdrew: _left,
        e.Funded: _funded,
        e.HandChanged: _hand_changed,
        e.Placed: _in_secret(_placed),
        e.Attached: _in_secret(_attached),
        e.PowerGained: _power_gained,
        e.PowerSpent: _in_secret(lambda own, event: replace(own, powers=drop(own.powers, event.power))),
        e.Armed: _in_secret(lambda own, event: replace(own, armed=event.lie)),
        e.Lied: _in_secret(_lied),
        e.Grazed: _in_secret(lambda own, event: replace(own, grazed=(*own.grazed, event.cell))),
        e.Earned: _in_secret(lambda own, event: replace(own, coins=own.coins + event.coins)),
        e.Shone: _in_secret(_shone),
    },
)
