"""How each event changes a state, be it the truth or a view."""

from typing import TypeVar, assert_never

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies.catalogue import SCAN_FOR
from farside.games.celestial_bodies.moves import Scan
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
from farside.games.kit import Seat, put, replace

TURNS_PER_COIN = 2
T = TypeVar("T")


def evolve(state: State, event: e.Event) -> State:
    # Nearly every event is a probe, and it is folded into each view: it gets the shortest way.
    if isinstance(event, e.Probed):
        target, cell, probes = event.target, event.cell, list(state.probes)
        record = probes[target]
        probes[target] = f"{record[:cell]}{MARKS[event.report]}{record[cell + 1 :]}"
        if state.second_probe or state.last_scan:
            state = replace(state, second_probe=False, last_scan=None)
        if event.body:
            state = replace(state, named=(*state.named, (target, cell, event.body)))
        return replace(
            state,
            probes=tuple(probes),
            turn=_next_seat(state, event.seat) if state.out else (event.seat + 1) % len(probes),
            probe_count=state.probe_count + 1,
            last_probe=(target, cell),
        )
    if isinstance(event, e.Private):
        return replace(state, secrets=put(state.secrets, event.seat, _secrets_after(state, event)))
    match event:
        case e.ProbesAgain():
            return replace(state, turn=event.seat, second_probe=True)
        case e.Fell():
            return _after_fall(state, event)
        case e.PowerWon():
            return replace(state, won=put(state.won, event.seat, (*state.won[event.seat], event.power)))
        case e.Scanned():
            won = state.won[event.seat]
            left = _without(won, SCAN_FOR[event.line]) if event.won else won
            scan = Scan(event.target, event.line, event.cell)
            return replace(state, won=put(state.won, event.seat, left), last_scan=scan)
        case e.Charted():
            chart = list(state.charts[event.target] or BLANK * len(state.probes[event.target]))
            for cell in event.occupied + event.empty:
                chart[cell] = OCCUPIED if cell in event.occupied else EMPTY
            return replace(state, charts=put(state.charts, event.target, "".join(chart)))
        case e.SpendingFinished():
            return replace(state, spending=_without(state.spending, event.seat))
        case e.ProbingStarted():
            return replace(state, phase="probing", turn=event.seat)
        case e.Eliminated() | e.Withdrew():
            return _after_leaving(state, event.seat)
        case _:
            assert_never(event)


def _secrets_after(state: State, event: e.Private) -> Secrets:
    if isinstance(event, e.Funded):
        return Secrets(event.coins)
    own = secrets_of(state, event.seat)
    match event:
        case e.Grazed():
            return replace(own, grazed=(*own.grazed, event.cell))
        case e.HandChanged():
            name = event.body
            return replace(own, held=Held(name, outlines(shop_of(state).body(name))) if name else None)
        case e.Placed():
            return replace(own, coins=own.coins - event.price, bodies=(*own.bodies, event.body), held=None)
        case e.PowerGained():
            return replace(own, coins=own.coins - event.price, powers=(*own.powers, event.power))
        case e.PowerSpent():
            return replace(own, powers=_without(own.powers, event.power))
        case e.Armed():
            return replace(own, armed=event.lie)
        case e.Lied():
            powers = _without(own.powers, "false_report")
            return replace(own, armed=None, powers=powers, lied_at=(*own.lied_at, event.cell))
        case e.Shone():
            bodies = tuple(
                replace(body, pays_in=body.pays_in - 1 or TURNS_PER_COIN) if body.pays_in else body
                for body in own.bodies
            )
            return replace(own, coins=own.coins + event.coins, bodies=bodies)
        case _:
            assert_never(event)


def _after_fall(state: State, event: e.Fell) -> State:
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


def _after_leaving(state: State, seat: Seat) -> State:
    state = replace(state, out=(*state.out, seat), spending=_without(state.spending, seat))
    if state.turn == seat:
        state = replace(state, turn=_next_seat(state, seat), second_probe=False)
    return replace(state, phase="over", spending=()) if len(state.out) == len(state.probes) - 1 else state


def _next_seat(state: State, seat: Seat) -> Seat:
    following = (seat + 1) % len(state.probes)
    return _next_seat(state, following) if following in state.out else following


def _without(items: tuple[T, ...], item: T) -> tuple[T, ...]:
    """Less one copy of the item, if there is any."""
    if item not in items:
        return items
    index = items.index(item)
    return items[:index] + items[index + 1 :]
