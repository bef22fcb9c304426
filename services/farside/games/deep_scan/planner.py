"""The expert: it plans its turn, and judges where each plan ends by the outlook there."""

from collections.abc import Iterator

from farside.games.deep_scan import events as e
from farside.games.deep_scan.bot import good_moves, scans_here
from farside.games.deep_scan.evolve import evolve
from farside.games.deep_scan.moves import Action, Keep, Move, MoveShip, Navigate, PlaceShip, Research
from farside.games.deep_scan.navigation import navigations, required_numbers
from farside.games.deep_scan.network import Network, network_for
from farside.games.deep_scan.outlook import Outlook
from farside.games.deep_scan.pieces import ADJACENT, PLANETS, STAGES, canisters_at
from farside.games.deep_scan.stakes import expected_worths
from farside.games.deep_scan.state import State, ship_of
from farside.games.kit import Bot, Dice, Seat, Turn

CANDIDATES_MAX = 6
FOLLOWED_UP_MAX = 4
PLAYS_MAX = 6
"""A large hand can make a number in dozens of ways. Only those of the fewest cards are weighed."""
HAND_MAX = 16
"""With more cards it plays as `sensible` does, or two experts might each wait for the other to begin."""
HOPELESS = 0.3
"""A first action that looks this many canisters worse than the best isn't followed up."""
FIRST_SIGHT = 0.25
"""The weight of a first action's own outlook beside its plan's. Their errors partly cancel."""


class ExpertBot(Bot[State, Move]):
    """It makes no playouts, since the unseen canisters move their results far more than a move does."""

    def choose(self, turn: Turn[State, Move]) -> Move:
        return candidates(turn.view, turn.seat, turn.dice)[0]


def candidates(view: State, seat: Seat, dice: Dice) -> list[Move]:
    if view.choice:
        worths = expected_worths(view, seat)
        return [Keep(each) for each in sorted(canisters_at(view.choice.planet), key=lambda c: -worths[c])]
    network = network_for(len(view.ships) == 2)
    if network is None or view.hand_sizes[seat] > HAND_MAX or not _has_work(view, seat):
        return list(dict.fromkeys(good_moves(view, seat)))[:CANDIDATES_MAX]
    outlook = Outlook(network, view, seat)
    values = {move: outlook.after(move) for move in _moves(view, seat)}
    best = sorted(values, key=values.__getitem__, reverse=True)[:CANDIDATES_MAX]
    hopeful = [move for move in best[:FOLLOWED_UP_MAX] if values[move] > values[best[0]] - HOPELESS]
    if view.actions_left > 1 and len(hopeful) > 1:
        for move in hopeful:
            if isinstance(move, MoveShip | Navigate):
                plan = outlook.gain(move) + _best_value(network, _then(view, seat, move), seat)
                values[move] = FIRST_SIGHT * values[move] + (1 - FIRST_SIGHT) * plan
        best[: len(hopeful)] = sorted(hopeful, key=values.__getitem__, reverse=True)
    return [*best]


def _best_value(network: Network, view: State, seat: Seat) -> float:
    if None not in view.owners:
        return 0
    return max(map(Outlook(network, view, seat).after, _moves(view, seat)))


def _then(view: State, seat: Seat, move: MoveShip | Navigate) -> State:
    """The view after a move that brings no news."""
    if isinstance(move, MoveShip):
        return evolve(view, e.ShipMoved(seat, move.planet))
    here = ship_of(view, seat)
    stage = len(view.chips[here])
    view = evolve(view, e.Navigated(seat, here, move.cards, view.planets[here][stage]))
    # An outlook counts only what is still to come, so it doesn't matter who gets the canisters.
    return evolve(view, e.Collected(here, (seat, seat))) if stage == len(STAGES) - 1 else view


def _has_work(view: State, seat: Seat) -> bool:
    """Whether the seat may still put a chip anywhere, with cards left to draw. The fit saw little else."""
    has_cards = view.deck_size or any(view.discards)
    return bool(has_cards) and any(required_numbers(view, seat, planet) for planet in PLANETS)


def _moves(view: State, seat: Seat) -> Iterator[PlaceShip | Action]:
    if view.phase == "placing":
        yield from map(PlaceShip, PLANETS)
        return
    here = ship_of(view, seat)
    yield from map(MoveShip, ADJACENT[here])
    numbers = required_numbers(view, seat, here)
    shake, look = scans_here(view, seat) if numbers else (None, None)
    yield from filter(None, (shake, look))
    yield from navigations(view.hands[seat], numbers)[:PLAYS_MAX]
    # In a survey, a Surface Scan draws the same card.
    if not (shake and view.survey):
        yield Research()
