"""What comes of each move, and of a resignation."""

from typing import assert_never

from farside.games.hubble import events as e
from farside.games.hubble import moves as m
from farside.games.hubble.opening import count_votes, set_first_step
from farside.games.hubble.sliders import FULL, after_card, after_privatising
from farside.games.hubble.state import State, failing, is_team, telescope_of
from farside.games.hubble.turn import Events, end_turn, maintain, next_turn, step, too_few_left
from farside.games.kit import Seat, Table, public


def decide(table: Table[State], seat: Seat, move: m.Move) -> Events:
    match move:
        case m.Step():
            return step(table, seat, move.dot)
        case m.Maintain():
            return maintain(table, seat, move.work)
        case m.PlayCharacter():
            return play_character(table, seat)
        case m.Privatise():
            return privatise(table, seat)
        case m.Decline():
            return _answer_rescue(table, seat)
        case m.Vote():
            return vote(table, seat, move)
        case m.PickFirstStep():
            return set_first_step(table, move.dot)
        case _:
            assert_never(move)


def vote(table: Table[State], seat: Seat, move: m.Vote) -> Events:
    yield public(e.Voted(seat, move.dot))
    yield from count_votes(table)


def play_character(table: Table[State], seat: Seat) -> Events:
    card, telescope = table.truth.characters[seat], telescope_of(table.truth, seat)
    assert card, "the truth holds every character"
    sliders = after_card(telescope.sliders, card, privatised=telescope.privatised)
    yield public(e.CharacterPlayed(seat, card, sliders))
    if sliders.science == FULL:
        yield public(e.Ended("science"))
    else:
        yield from _answer_if_saved(table, seat)


def privatise(table: Table[State], seat: Seat) -> Events:
    yield public(e.Privatised(seat, after_privatising(telescope_of(table.truth, seat).sliders)))
    yield from _answer_if_saved(table, seat)


def _answer_if_saved(table: Table[State], seat: Seat) -> Events:
    truth = table.truth
    if truth.phase == "rescuing" and seat in truth.asked and not failing(telescope_of(truth, seat)):
        yield from _answer_rescue(table, seat)


def _answer_rescue(table: Table[State], seat: Seat) -> Events:
    yield public(e.RescueAnswered(seat))
    # The others stay asked even if the telescope is saved, so that an answer on its way isn't refused.
    if not table.truth.asked:
        yield from end_turn(table)


def resign(table: Table[State], seat: Seat) -> Events:
    yield public(e.Withdrew(seat))
    truth = table.truth
    if ending := too_few_left(truth):
        yield from ending
    elif truth.phase == "voting":
        yield from count_votes(table)
    elif is_team(truth):
        # The team's telescope flies on, so a turn that is under way is finished by defaults.
        if truth.phase == "rescuing" and not truth.asked:
            yield from end_turn(table)
    elif truth.round and seat == truth.turn:
        yield from next_turn(table)
