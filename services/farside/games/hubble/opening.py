"""Set-up: the deal, who starts, and the first step."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable
from typing import TypeVar

from farside.games.hubble import events as e
from farside.games.hubble.lattice import START, Dot, crossings
from farside.games.hubble.layout import random_layout
from farside.games.hubble.pieces import CHARACTERS, TILES
from farside.games.hubble.sliders import moved
from farside.games.hubble.state import State, is_team, seats_in_play
from farside.games.hubble.turn import Events, next_turn
from farside.games.kit import Deck, Seat, Table, Told, public, sealed, seats_from, shared

T = TypeVar("T")
Rolls = dict[Seat, int]


def set_up(table: Table[State]) -> Events:
    truth = table.truth
    seats = seats_in_play(truth)
    cells = truth.cells or random_layout(truth.hexes, table.dice("layout"))
    yield public(e.TilesLaid(cells))
    yield sealed(e.TilesDealt(_deal(table, "tile", TILES, len(cells))))
    for seat, card in enumerate(_deal(table, "character", CHARACTERS, len(seats))):
        yield shared(seats if is_team(truth) else [seat], e.CharacterDealt(seat, card))

    ways = crossings(cells)[START]
    picker = None if is_team(truth) else (yield from _roll_for_start(table, seats))
    yield from _give_head_starts(table.truth)
    if len(ways) == 1:
        yield from set_first_step(table, ways[0])
    else:
        yield public(e.VoteOpened(ways) if picker is None else e.PickOpened(picker, ways))


def _deal(table: Table[State], purpose: str, deck: Deck[T], count: int) -> tuple[T, ...]:
    """Each card is a secret of its own, so it has its own dice."""
    dealt: list[T] = []
    for index in range(count):
        dealt.append(table.dice(f"{purpose}/{index}").pick(deck.without(dealt)))
    return tuple(dealt)


def _give_head_starts(truth: State) -> Events:
    if truth.head_start and not is_team(truth):
        order = seats_from(truth.starter, len(truth.played))
        for seat in order[(len(order) + 1) // 2 :]:
            sliders = moved(truth.telescopes[seat].sliders, 0, 0, truth.head_start)
            yield public(e.HeadStartGiven(seat, truth.head_start, sliders))


def _roll_for_start(table: Table[State], seats: list[Seat]) -> Generator[Told[e.Event], None, Seat]:
    """The lowest starts. Returns the highest."""
    rolls = yield from _roll(table, seats)
    while len(set(rolls.values())) == 1:
        rolls = yield from _roll(table, seats)
    lowest = yield from _roll_off(table, rolls, min)
    highest = yield from _roll_off(table, rolls, max)
    yield public(e.StarterFound(lowest))
    return highest


def _roll(table: Table[State], seats: list[Seat]) -> Generator[Told[e.Event], None, Rolls]:
    rolls = {seat: table.dice("start").roll() for seat in seats}
    yield public(e.StartRolled(tuple(rolls), tuple(rolls.values())))
    return rolls


def _roll_off(
    table: Table[State], rolls: Rolls, best: Callable[[Iterable[int]], int]
) -> Generator[Told[e.Event], None, Seat]:
    while len(tied := [seat for seat, roll in rolls.items() if roll == best(rolls.values())]) > 1:
        rolls = yield from _roll(table, tied)
    return tied[0]


def count_votes(table: Table[State]) -> Events:
    """Once all have voted. The first player's vote breaks a tie; if it went elsewhere, they pick."""
    truth = table.truth
    if truth.asked:
        return
    votes = Counter(truth.votes)
    most = max(votes[dot] for dot in truth.ways)
    tied = tuple(dot for dot in truth.ways if votes[dot] == most)
    first = seats_in_play(truth)[0]
    own = truth.votes[first]
    if own is not None and own in tied:
        yield from set_first_step(table, own)
    elif len(tied) == 1:
        yield from set_first_step(table, tied[0])
    else:
        yield public(e.PickOpened(first, tied))


def set_first_step(table: Table[State], dot: Dot) -> Events:
    yield public(e.FirstStepSet(dot))
    yield from next_turn(table)
