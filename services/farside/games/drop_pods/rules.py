"""What comes of each move, and who is told. Moves have been checked against the offers by now."""

from typing import assert_never

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.offers import turn_actions
from farside.games.drop_pods.resources import RESOURCES, Goods
from farside.games.drop_pods.rounds import Events, ask_to_load, end_turn, no_pod_is_left, stock_the_bag
from farside.games.drop_pods.state import CLOSING_ROUNDS, State, locate, seats_in_play
from farside.games.drop_pods.upgrades import DECK
from farside.games.kit import Seat, Table, private, public

_CHEAPEST = min(len(card.cost) for card in DECK.values())


def decide(table: Table[State], seat: Seat, move: m.Move) -> Events:
    match move:
        case m.Fly():
            yield from fly(table.truth, seat, move.tug, move.cell)
            yield from move_on(table)
        case m.EndTurn():
            yield from end_turn(table)
        case m.Hook() | m.Steal():
            yield from take_in_tow(table.truth, seat, move.tug, move.pod)
            yield from move_on(table)
        case m.Deliver():
            yield from deliver(table.truth, seat, move.tug)
            yield from on_to_trading(table)
        case m.Load():
            yield from load(table, seat, move.cargo)
            yield from on_to_loading(table) if table.truth.round else stock_the_bag(table)
        case m.SkipLoading():
            yield from finish_delivery(table)
        case m.Buy():
            yield public(e.Bought(seat, move.upgrade))
            yield from on_to_buying(table)
        case m.StopBuying():
            yield from on_to_loading(table)
        case m.OfferTrade():
            yield public(e.TradeOffered(seat, move.to, move.give, move.want))
        case m.Accept() | m.Decline():
            yield public(e.TradeAnswered(seat, isinstance(move, m.Accept)))
            yield from on_to_trading(table)
        case m.SkipTrading():
            yield from on_to_buying(table)
        case m.TakeStartMarker():
            yield public(e.StartMarkerTaken(seat))
            yield from move_on(table)
        case _:
            assert_never(move)


def fly(truth: State, seat: Seat, tug: int, cell: Cell) -> Events:
    space = hex_map(truth.options.radius)
    if steps := space.distance(truth.tugs[seat][tug - 1].cell, cell):
        yield public(e.Flew(seat, tug, cell, space.name(cell), steps))


def take_in_tow(truth: State, seat: Seat, tug: int, pod: int) -> Events:
    _, cell, victim = locate(truth, pod)
    yield from fly(truth, seat, tug, cell)
    yield public(e.Hooked(seat, tug, pod) if victim is None else e.Stole(seat, tug, pod, victim))


def deliver(truth: State, seat: Seat, tug: int) -> Events:
    cargoes = {pod.number: pod.cargo or "" for pod in truth.tugs[seat][tug - 1].pods}
    yield public(e.Delivered(seat, tug, tuple(cargoes), sum(map(len, cargoes.values()))))
    for pod, cargo in cargoes.items():
        yield private(seat, e.CargoSeen(seat, pod, cargo))


def load(table: Table[State], seat: Seat, cargo: Goods) -> Events:
    yield public(e.Loaded(seat))
    yield private(seat, e.CargoLoaded(seat, cargo))
    truth = table.truth
    for resource, left in zip(RESOURCES, truth.supply, strict=True):
        if not left and resource not in truth.run_out:
            yield public(e.RanOut(resource, truth.last_round or truth.round + CLOSING_ROUNDS))


def move_on(table: Table[State]) -> Events:
    """A turn with nothing left to do ends by itself."""
    truth = table.truth
    if not any(truth.moves_left) and not turn_actions(truth, truth.turn):
        yield from end_turn(table)


# The steps of a delivery. Each is skipped only for a reason that everyone can see: skipping a player who
# can't afford a card would tell the table about their stock.


def on_to_trading(table: Table[State]) -> Events:
    if table.truth.trades_left:
        yield public(e.StepStarted(table.truth.turn, "trade"))
    else:
        yield from on_to_buying(table)


def on_to_buying(table: Table[State]) -> Events:
    truth = table.truth
    if truth.systems[truth.turn].stock_size < _CHEAPEST:
        yield from on_to_loading(table)
    elif truth.step != "buy":
        yield public(e.StepStarted(truth.turn, "buy"))


def on_to_loading(table: Table[State]) -> Events:
    truth = table.truth
    if truth.loads_left and truth.run_out != RESOURCES:
        yield from ask_to_load(truth, truth.turn)
    else:
        yield from finish_delivery(table)


def finish_delivery(table: Table[State]) -> Events:
    truth = table.truth
    if no_pod_is_left(truth):
        yield public(e.Ended("no_pods"))
    elif truth.turn not in truth.resigned and turn_actions(truth, truth.turn):
        yield public(e.StepStarted(truth.turn, "move"))
    else:
        yield from end_turn(table)


def resign(table: Table[State], seat: Seat) -> Events:
    yield public(e.Withdrew(seat))
    truth = table.truth
    if len(seats_in_play(truth)) < 2:
        return
    if seat == truth.turn:
        yield from finish_delivery(table) if truth.round else stock_the_bag(table)
    elif truth.step == "answer" and truth.trade and truth.trade.to == seat:
        yield from decide(table, seat, m.Decline())
