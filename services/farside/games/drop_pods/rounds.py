"""The course of a match: set-up, rounds, turns and the end."""

from collections.abc import Iterator

from farside.games.drop_pods import events as e
from farside.games.drop_pods.hexes import hex_map
from farside.games.drop_pods.resources import RESOURCES, shelf_of
from farside.games.drop_pods.state import SET_UP_PODS, State, first_supply, seats_in_play, towed
from farside.games.kit import Seat, Table, Told, next_in_round, next_seat, private, public, sealed

Events = Iterator[Told[e.Event]]


def set_up(table: Table[State]) -> Events:
    yield sealed(e.SupplyStocked((first_supply(table.truth),) * len(RESOURCES)))
    yield from stock_the_bag(table)


def stock_the_bag(table: Table[State]) -> Events:
    """Three times round the table, and then the first round."""
    truth = table.truth
    seat = min(seats_in_play(truth), key=truth.in_bag.__getitem__)
    if truth.in_bag[seat] < SET_UP_PODS:
        yield from ask_to_load(truth, seat)
    else:
        yield from start_round(table, seat)


def ask_to_load(truth: State, seat: Seat) -> Events:
    yield public(e.StepStarted(seat, "load"))
    yield private(seat, e.ShelfSeen(seat, shelf_of(truth.supply)))


def start_round(table: Table[State], start: Seat) -> Events:
    truth = table.truth
    pods = len(seats_in_play(truth)) if truth.options.pod_each and not truth.round else 1
    yield public(e.RoundStarted(truth.round + 1, start))
    for _ in range(min(pods, sum(truth.in_bag))):
        yield from drop_pod(table)
    yield public(e.TurnStarted(start))


def drop_pod(table: Table[State]) -> Events:
    space = hex_map(table.truth.options.radius)
    if len(table.truth.warp_discards) == len(space.warp_cards):
        yield public(e.WarpCardsShuffled())
    truth = table.truth
    cell = table.dice("warp").pick(space.warp_cards.without(truth.warp_discards))
    # Two draws: had one picked from the whole bag, its public colour would be tied to its secret load.
    colour = table.dice("bag").pick([seat for seat, count in enumerate(truth.in_bag) for _ in range(count)])
    cargo = table.dice(f"cargo/{colour}").pick(truth.bag[colour])
    yield public(e.PodLanded(truth.landed + 1, colour, cell, space.name(cell)))
    yield sealed(e.CargoDrawn(truth.landed + 1, cargo))


def end_turn(table: Table[State]) -> Events:
    truth = table.truth
    seats = len(truth.systems)
    following = next_in_round(truth.turn, seats, truth.resigned, first=truth.start)
    if following is not None:
        yield public(e.TurnStarted(following))
    elif truth.round == truth.last_round:
        yield public(e.Ended("supply"))
    elif truth.round == truth.options.round_limit:
        yield public(e.Ended("round_limit"))
    else:
        passed_to = next_seat(truth.start, seats, truth.resigned)
        yield from start_round(table, passed_to if truth.next_start is None else truth.next_start)


def no_pod_is_left(state: State) -> bool:
    return not (state.adrift or any(state.in_bag) or any(towed(state)))
