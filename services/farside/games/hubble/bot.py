"""The sensible bot. It plans its flight over the turned tiles, and counts the cards that have been drawn."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import TypeVar

from farside.games.hubble.lattice import Dot
from farside.games.hubble.moves import Decline, Maintain, Move, PlayCharacter, Privatise, Step
from farside.games.hubble.pieces import DECKS, Card, Deck
from farside.games.hubble.routes import BLIND_CHANCES, Routes, routes_of
from farside.games.hubble.sliders import FULL, Sliders, after_card, after_fine, after_maintenance, at_zero
from farside.games.hubble.state import (
    State,
    crew_of,
    failing,
    is_team,
    seats_in_play,
    steps_left,
    telescope_of,
    with_characters,
)
from farside.games.hubble.turn import cards_left
from farside.games.kit import Bot, Dice, Seat, Turn, random_move

M = TypeVar("M")
Worth = Callable[[Dot, int], float]
"""Of a flight that ends on a dot, or that enters a face-down tile there with so many steps left."""

DECISIVE = 100.0
_POINTS_PER_STEP = 3.0
"""A turn costs about ten points of health and funds, and is worth three and a half steps."""
_STARS_PER_STEP = 0.07
_CHARACTER, _PRIVATISE, _DECLINE = PlayCharacter(), Privatise(), Decline()


class SensibleBot(Bot[State, Move]):
    def choose(self, turn: Turn[State, Move]) -> Move | None:
        view, seat, offers = turn.view, turn.seat, turn.offers
        if _CHARACTER in offers and self.wants_character(view, seat):
            return _CHARACTER
        if not turn.awaited:
            return None
        if _PRIVATISE in offers and _wants_privatising(view, seat):
            return _PRIVATISE
        if steps := [move for move in offers if isinstance(move, Step)]:
            if len(steps) == 1:
                return steps[0]
            routes, worth = self.routes(view), self.flight_worth(view, seat)
            return _best(steps, lambda step: _worth_of_step(view, routes, step, worth), turn.dice)
        if works := [move for move in offers if isinstance(move, Maintain)]:
            return _best(works, lambda move: self.work_worth(view, seat, move), turn.dice)
        if _DECLINE in offers:
            return _DECLINE
        # Every tile is still face down, so one first step is as good as another.
        return random_move([move for move in offers if move != _CHARACTER], turn.dice)

    def routes(self, view: State) -> Routes:
        return routes_of(view)

    def flight_worth(self, view: State, seat: Seat) -> Worth:
        if is_team(view):
            return _team_flight(view, seat)
        return rival_flight(view, seat, routes_of(view).chance)

    def work_worth(self, view: State, seat: Seat, move: Maintain) -> float:
        telescope = telescope_of(view, seat)
        sliders = after_maintenance(telescope.sliders, move.work)
        if sliders.science == 0:
            sliders = after_fine(sliders)
        fatal = DECISIVE * sum(vital in telescope.warned for vital in at_zero(sliders))
        return self.sliders_worth(view, seat, sliders) - fatal

    def sliders_worth(self, view: State, seat: Seat, sliders: Sliders) -> float:
        return _worth_after_draw(view, seat, sliders, "event") if is_team(view) else thrifty_worth(sliders)

    def wants_character(self, view: State, seat: Seat) -> bool:
        card, telescope = view.characters[seat], telescope_of(view, seat)
        assert card, "a seat knows its own character"
        if card.science:
            is_closing = not is_team(view) and view.hexes - len(view.turned) == 1
            if with_characters(view, seat).science == FULL or is_closing or telescope.sliders.science == 0:
                return True
        # A card that lifts a zero buys the most time when it is played last.
        if view.phase == "rescuing" and seat in view.asked:
            return any(getattr(card, vital) for vital in failing(telescope))
        is_short = view.phase == "maintaining" and seat == view.turn and telescope.sliders.funds <= 10
        return is_short and not is_team(view) and card.funds > 0 and "health" in failing(telescope)


def thrifty_worth(sliders: Sliders) -> float:
    """Damage stops at 0 health, where a repair in every second turn is enough. So funds count for more."""
    return sliders.health / 2 + sliders.funds + 2 * sliders.science


def _worth_of_step(view: State, routes: Routes, step: Step, worth: Worth) -> float:
    """Of the best flight that goes on with it."""
    stops = routes.stops((*view.trail, step.dot), steps_left(view) - 1)
    return max([worth(dot, steps) for dot, steps in stops])


def lead_of(view: State, seat: Seat) -> int:
    rivals = [view.telescopes[other].sliders.science for other in seats_in_play(view) if other != seat]
    return view.telescopes[seat].sliders.science - max(rivals, default=0)


def rival_flight(view: State, seat: Seat, later: Callable[[Dot], float]) -> Worth:
    """In discoveries: the one that the flight makes, and those that can be expected `later` from its end."""
    routes, face_down = routes_of(view), view.hexes - len(view.turned)
    # The last tile ends the game, which only the leader wants.
    hurries = face_down <= 2 and lead_of(view, seat) > 0

    def worth(dot: Dot, steps: int) -> float:
        if dot in routes.paths:
            delay = _STARS_PER_STEP * routes.to_face_down[dot] if hurries else 0
            return (dot in routes.stars) + later(dot) - delay
        if face_down == 1:
            return DECISIVE if hurries else -DECISIVE
        return BLIND_CHANCES[steps] + later(dot)

    return worth


def _team_flight(view: State, seat: Seat) -> Worth:
    """In steps saved on the way to the next tile."""
    routes, sliders = routes_of(view), telescope_of(view, seat).sliders
    discovery = (_worth_after_draw(view, seat, sliders, "discovery") - _worth(sliders)) / _POINTS_PER_STEP
    tile = DECISIVE if len(view.turned) == view.hexes - 1 else 1

    def worth(dot: Dot, steps: int) -> float:
        if dot in routes.paths:
            return discovery * (dot in routes.stars) - routes.to_face_down[dot]
        # A tile with few face-down neighbours is best turned now, or it will cost a trip back.
        return tile + steps - 0.5 * routes.face_down_beside(dot)

    return worth


def _best(moves: Sequence[M], worth: Callable[[M], float], dice: Dice) -> M:
    worths = [round(worth(move), 6) for move in moves]
    most = max(worths)
    return dice.pick([move for move, each in zip(moves, worths, strict=True) if each == most])


def cards_to_come(view: State, deck: Deck) -> Sequence[Card]:
    return [DECKS[deck][number] for number in cards_left(view, deck)] or DECKS[deck]


def _worth(sliders: Sliders) -> float:
    """To a team, health and funds are worth more as they run low, and science as it nears the win."""
    # Funds can buy health back from 0 in the one more turn, and health can't buy funds.
    reserves = 0.85 * sliders.health - 200 / (sliders.health + 5) + sliders.funds - 100 / (sliders.funds + 5)
    return reserves + sliders.science**2 / 150 + DECISIVE * (sliders.science == FULL)


def _worth_after_draw(view: State, seat: Seat, sliders: Sliders, deck: Deck) -> float:
    privatised, players = telescope_of(view, seat).privatised, len(crew_of(view, seat))
    drawn = (
        after_card(sliders, card, privatised=privatised, players=players)
        for card in cards_to_come(view, deck)
    )
    return fmean([_worth(each) for each in drawn])


def _wants_privatising(view: State, seat: Seat) -> bool:
    """Only to save the telescope: with new funds, or with the repair that they pay for."""
    vitals = failing(telescope_of(view, seat))
    if view.phase == "rescuing":
        return "funds" in vitals
    return view.phase == "maintaining" and "health" in vitals
