"""Which chips are worth working toward."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from farside.games.deep_scan.appraisal import cards_and_draws, counted_hand, learnt, stakes
from farside.games.deep_scan.navigation import numbers_after
from farside.games.deep_scan.pieces import PLANETS, NavNumbers, Planet, distance, tally
from farside.games.deep_scan.state import State, ship_of
from farside.games.kit import Seat


class Weights(NamedTuple):
    gains: Mapping[str, tuple[float, float]]
    """What the next chip gains, of the worse canister and of the gap to the better one.

    It goes by the chips so far: "m" for mine, and "r" for a rival's.
    """
    draw: float
    """What each card that is still missing adds to the cost, in actions."""
    deep_scan_draws: float
    """A survey's deep scan is made only with more than this many cards to draw."""


# Fitted by self-play. At a larger table, a rival's planet must be joined before a third player does it.
TWO_PLAYERS = Weights(
    {"": (1.15, 0.5), "m": (0.35, 0.65), "r": (0.6, 0.4), "mm": (0.9, 0), "rr": (0.8, 0)}
    | dict.fromkeys(("mr", "rm"), (0, 0.4)),
    draw=0.25,
    deep_scan_draws=1.2,
)
MORE_PLAYERS = Weights(
    {"": (1.2, 0.35), "m": (0.3, 0.45), "r": (0.95, 0.6), "mm": (1, 0), "rr": (1.1, 0)}
    | dict.fromkeys(("mr", "rm"), (0, 0.45)),
    draw=0.4,
    deep_scan_draws=1.9,
)
FLIGHT_COST, CARD_COST = 1.85, 0.7


class Goal(Struct, frozen=True, order=True, gc=False):
    promise: float
    """Points gained for each action spent."""
    planet: Planet
    draws: float


def weights_for(seats: int) -> Weights:
    return TWO_PLAYERS if seats == 2 else MORE_PLAYERS


def goals_of(view: State, seat: Seat) -> list[Goal]:
    """Every planet where the seat may put a chip, the most promising first."""
    here, seats = ship_of(view, seat), len(view.ships)
    hand = counted_hand(tally(view.hands[seat]))
    # With no card left to draw, only what the hand can pay for is of use.
    draw_cost = weights_for(seats).draw if view.deck_size or any(view.discards) else 100
    goals = []
    for planet in PLANETS:
        if view.owners[2 * planet] is not None:
            continue
        numbers, of_worse, of_gap = _next_chip(
            view.planets[planet], view.chips[planet], seat, seats, view.resigned
        )
        if numbers:
            worse, gap = stakes(learnt(view, seat, 2 * planet), learnt(view, seat, 2 * planet + 1), seats)
            cards, draws = cards_and_draws(hand, numbers)
            cost = 1 + FLIGHT_COST * distance(here, planet) + CARD_COST * cards + draw_cost * draws
            goals.append(Goal((of_worse * worse + of_gap * gap) / cost, planet, draws))
    return sorted(goals, reverse=True)


@lru_cache(8192)
def _next_chip(
    printed: NavNumbers, chips: tuple[Seat, ...], seat: Seat, seats: int, resigned: tuple[Seat, ...]
) -> tuple[tuple[int, ...], float, float]:
    """The numbers to make for it, and its gains."""
    holders = "".join("m" if holder == seat else "r" for holder in chips)
    return numbers_after(printed, chips, seat, resigned), *weights_for(seats).gains.get(holders, (0, 0))
