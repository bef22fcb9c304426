"""The sensible bot. It plans its move over the turned tiles, and counts the cards that have been drawn."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TypeVar

from farside.games.hubble.moves import Decline, Maintain, Move, PlayCharacter, Privatise, Step
from farside.games.hubble.pieces import DECKS, Card, Deck
from farside.games.hubble.routes import Planner
from farside.games.hubble.sliders import FULL, Sliders, after_card, after_fine, after_maintenance, at_zero
from farside.games.hubble.state import State, crew_of, failing, is_team, seats_in_play, telescope_of
from farside.games.hubble.turn import cards_left
from farside.games.kit import Bot, Dice, Seat, Turn, random_move

M = TypeVar("M")

_POINTS_PER_STEP = 3.0
"""A turn costs about ten points of health and funds, and is worth three and a half steps."""
_DECISIVE = 100.0


class SensibleBot(Bot[State, Move]):
    def choose(self, turn: Turn[State, Move]) -> Move | None:
        view, seat, offers = turn.view, turn.seat, turn.offers
        if PlayCharacter() in offers and _wants_character(view, seat):
            return PlayCharacter()
        if not turn.awaited:
            return None
        if Privatise() in offers and _wants_privatising(view, seat):
            return Privatise()
        if steps := [move for move in offers if isinstance(move, Step)]:
            if len(steps) == 1:
                return steps[0]
            planner = _planner(view, seat)
            return _best(steps, lambda step: planner.worth(step.dot), turn.dice)
        if works := [move for move in offers if isinstance(move, Maintain)]:
            return _best(works, lambda move: _worth_of_work(view, seat, move), turn.dice)
        if Decline() in offers:
            return Decline()
        # Every tile is still face down, so one first step is as good as another.
        return random_move([move for move in offers if move != PlayCharacter()], turn.dice)


def _best(moves: Sequence[M], worth: Callable[[M], float], dice: Dice) -> M:
    worths = [round(worth(move), 6) for move in moves]
    return dice.pick([move for move, each in zip(moves, worths, strict=True) if each == max(worths)])


def _to_come(view: State, deck: Deck) -> Sequence[Card]:
    return [DECKS[deck][number] for number in cards_left(view, deck)] or DECKS[deck]


def _worth(view: State, sliders: Sliders) -> float:
    """Health and funds are worth more as they run low, and science as it nears the win."""
    # Funds can buy health back from 0 in the one more turn, and health can't buy funds.
    reserves = 0.85 * sliders.health - 200 / (sliders.health + 5) + sliders.funds - 100 / (sliders.funds + 5)
    if is_team(view):
        return reserves + sliders.science**2 / 150 + _DECISIVE * (sliders.science == FULL)
    return reserves + 1.5 * sliders.science


def _worth_after_draw(view: State, seat: Seat, sliders: Sliders, deck: Deck) -> float:
    privatised, players = telescope_of(view, seat).privatised, len(crew_of(view, seat))
    drawn = (
        after_card(sliders, card, privatised=privatised, players=players) for card in _to_come(view, deck)
    )
    return fmean(_worth(view, each) for each in drawn)


def _lead(view: State, seat: Seat) -> int:
    rivals = [view.telescopes[other].sliders.science for other in seats_in_play(view) if other != seat]
    return view.telescopes[seat].sliders.science - max(rivals)


def _planner(view: State, seat: Seat) -> Planner:
    sliders = telescope_of(view, seat).sliders
    discovery = (
        _worth_after_draw(view, seat, sliders, "discovery") - _worth(view, sliders)
    ) / _POINTS_PER_STEP
    is_last = len(view.turned) == view.hexes - 1
    if is_team(view):
        return Planner(view, discovery=discovery, tile=_DECISIVE if is_last else 1, haste=1)
    # The last tile ends the game, which only the leader wants.
    if _lead(view, seat) > 0:
        return Planner(view, discovery=discovery, tile=_DECISIVE if is_last else 2, haste=0.5)
    return Planner(view, discovery=discovery, tile=-_DECISIVE if is_last else 1, haste=0)


def _worth_of_work(view: State, seat: Seat, move: Maintain) -> float:
    telescope = telescope_of(view, seat)
    sliders = after_maintenance(telescope.sliders, move.work)
    if sliders.science == 0:
        sliders = after_fine(sliders)
    fatal = any(vital in telescope.warned for vital in at_zero(sliders))
    return _worth_after_draw(view, seat, sliders, "event") - _DECISIVE * fatal


def _wants_character(view: State, seat: Seat) -> bool:
    card, telescope = view.characters[seat], telescope_of(view, seat)
    assert card, "a seat knows its own character"
    together = telescope.sliders
    for player in crew_of(view, seat):
        if (held := view.characters[player]) and not view.played[player]:
            together = after_card(together, held, privatised=telescope.privatised)
    if card.science and together.science == FULL:
        return True
    is_closing = not is_team(view) and view.hexes - len(view.turned) <= 2
    if card.science and (is_closing or telescope.sliders.science == 0):
        return True
    # A card that lifts a zero buys the most time when it is played last.
    gains = {"health": card.health, "funds": card.funds}
    is_asked = view.phase == "rescuing" and seat in view.asked
    return is_asked and any(gains[vital] for vital in failing(telescope))


def _wants_privatising(view: State, seat: Seat) -> bool:
    """Only to save the telescope: with new funds, or with the repair that they pay for."""
    vitals = failing(telescope_of(view, seat))
    if view.phase == "rescuing":
        return "funds" in vitals
    return view.phase == "maintaining" and "health" in vitals
