"""A turn: the event card, the move, a discovery, maintenance, and the check for zero."""

from collections.abc import Iterator

from farside.games.hubble import events as e
from farside.games.hubble.lattice import Dot, place_of
from farside.games.hubble.pieces import DECKS, Deck
from farside.games.hubble.sliders import FULL, Work, after_card, after_fine, after_maintenance, at_zero
from farside.games.hubble.state import (
    State,
    crew_of,
    failing,
    free_dots,
    is_face_down,
    is_team,
    is_yellow,
    seats_in_play,
    seats_out,
    steps_left,
    telescope_of,
)
from farside.games.kit import Seat, Table, Told, next_in_round, public, seats_from

Events = Iterator[Told[e.Event]]


def next_turn(table: Table[State]) -> Events:
    truth = table.truth
    seats, out = len(truth.played), seats_out(truth)
    following = next_in_round(truth.turn, seats, out, truth.starter) if truth.round else None
    if following is None and truth.round == truth.round_limit:
        yield public(e.Ended("round_limit"))
        return
    seat = seats_from(truth.starter, seats, out)[0] if following is None else following
    yield public(e.TurnStarted(seat, truth.round + (following is None)))
    yield from draw(table, seat, "event")
    if table.truth.phase != "over":
        yield public(e.Rolled(seat, table.dice(f"roll/{seat}").roll()))


def cards_left(state: State, deck: Deck) -> list[int]:
    discards = state.discards[deck]
    return [number for number in range(len(DECKS[deck])) if number not in discards]


def draw(table: Table[State], seat: Seat, deck: Deck) -> Events:
    if len(table.truth.discards[deck]) == len(DECKS[deck]):
        yield public(e.Reshuffled(deck))
    truth = table.truth
    number = table.dice(deck).pick(cards_left(truth, deck))
    card, telescope = DECKS[deck][number], telescope_of(truth, seat)
    players = len(crew_of(truth, seat)) if card.per_player else 1
    sliders = after_card(telescope.sliders, card, privatised=telescope.privatised, players=players)
    yield public(e.CardDrawn(seat, deck, number, card, sliders))
    if sliders.science == FULL:
        yield public(e.Ended("science"))


def step(table: Table[State], seat: Seat, dot: Dot) -> Events:
    yield public(e.Stepped(seat, dot))
    truth = table.truth
    if is_face_down(truth, dot):
        tile = truth.tiles[place_of(dot)]
        assert tile, "the truth holds every tile"
        yield public(e.TileTurned(place_of(dot), tile))
        truth = table.truth
        if len(truth.turned) == truth.hexes:
            yield public(e.Ended("tiles"))
            return
    if steps_left(truth) and free_dots(truth):
        return
    yield public(e.MoveEnded(seat, dot, steps_left(truth)))
    if is_yellow(truth, dot):
        yield from draw(table, seat, "discovery")


def maintain(table: Table[State], seat: Seat, work: Work) -> Events:
    sliders = after_maintenance(telescope_of(table.truth, seat).sliders, work)
    yield public(e.Maintained(seat, work, sliders))
    if sliders.science == 0:
        yield public(e.Fined(seat, after_fine(sliders)))
    truth = table.truth
    if vitals := failing(telescope_of(truth, seat)):
        yield public(e.RescueOpened(tuple(crew_of(truth, seat)), vitals))
    else:
        yield from end_turn(table)


def end_turn(table: Table[State]) -> Events:
    """After maintenance, or once everyone has answered a rescue."""
    truth = table.truth
    telescope = telescope_of(truth, truth.turn)
    if failing(telescope):
        yield public(e.TelescopeLost(truth.turn))
    elif (warned := at_zero(telescope.sliders)) != telescope.warned:
        yield public(e.WarningSet(truth.turn, warned))
    yield from too_few_left(table.truth) or next_turn(table)


def too_few_left(truth: State) -> list[Told[e.Event]]:
    """The end of the game, if losses and resignations have brought it."""
    if is_team(truth):
        if seats_in_play(truth):
            return []
        return [public(e.Ended("lost" if truth.telescopes[0].lost else "stopped"))]
    return [] if len(seats_in_play(truth)) > 1 else [public(e.Ended("last_flying"))]
