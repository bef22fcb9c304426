"""What canisters are worth to a seat, and what chips cost it, going only by what it has learnt."""

from functools import cache
from itertools import product
from math import prod
from operator import mul, sub

from farside.games.deep_scan.navigation import Tally, affordable
from farside.games.deep_scan.pieces import (
    BLACK,
    CANISTER_SIZES,
    CARD_VALUES,
    CUBES,
    DECK,
    GREEN,
    WHITE,
    Canister,
    Cubes,
    tally,
)
from farside.games.deep_scan.scoring import WHITE_POINTS
from farside.games.deep_scan.state import State
from farside.games.kit import Seat, put

Learnt = Cubes | int | None
"""A canister's cubes, or their number, or nothing."""

BLACK_POINTS = {2: 1.6, 3: 1.2, 4: 1.0, 5: 0.9, 6: 0.8}
"""By the number of players. With few, one black cube often decides who scores them all."""
ALIKE_CARDS_COUNTED = 4


def learnt(view: State, seat: Seat, canister: Canister) -> Learnt:
    """It asks who has looked, so that a bot that is handed the truth doesn't peek."""
    if seat in view.opened_by[canister]:
        return view.cubes[canister]
    return view.counts[canister] if seat in view.shaken_by[canister] else None


@cache
def _chances(known: Learnt, seats: int) -> dict[float, float]:
    """The chance of each number of points."""
    points = {WHITE: WHITE_POINTS, GREEN: 1, BLACK: BLACK_POINTS[seats]}
    if isinstance(known, str):
        return {sum(points[cube] for cube in known): 1}
    chances: dict[float, float] = {}
    sizes = (known,) if known else CANISTER_SIZES
    for size in sizes:
        for cubes in product(points, repeat=size):
            total = sum(sorted(points[cube] for cube in cubes))
            chance = prod(CUBES.count(cube) / len(CUBES) for cube in cubes) / len(sizes)
            chances[total] = chances.get(total, 0) + chance
    return chances


@cache
def worth(known: Learnt, seats: int) -> float:
    return sum(points * chance for points, chance in _chances(known, seats).items())


@cache
def stakes(left: Learnt, right: Learnt, seats: int) -> tuple[float, float]:
    """The points expected of a pair's worse canister, and how many more of the better one."""
    pairs = product(_chances(left, seats).items(), _chances(right, seats).items())
    worse = sum(min(a, b) * chance_a * chance_b for (a, chance_a), (b, chance_b) in pairs)
    return worse, worth(left, seats) + worth(right, seats) - 2 * worse


def counted_hand(hand: Tally) -> Tally:
    """More cards of one value hardly help, and leaving them out bounds the cache below."""
    return hand if max(hand) <= ALIKE_CARDS_COUNTED else tuple(min(n, ALIKE_CARDS_COUNTED) for n in hand)


@cache
def cards_and_draws(hand: Tally, numbers: tuple[int, ...]) -> tuple[float, float]:
    """For a counted hand, how many cards it should take to make the numbers, and how many draws first."""
    if plays := affordable(hand, numbers):
        return len(plays[0].cards), 0
    cards = draws = useful = 0.0
    for index, printed in enumerate(DECK):
        if hand[index] < ALIKE_CARDS_COUNTED:
            later_cards, later_draws = cards_and_draws(put(hand, index, hand[index] + 1), numbers)
            cards += printed * later_cards
            draws += printed * later_draws
            useful += printed
    return cards / useful, (draws + sum(DECK)) / useful


@cache
def draws_for_run(hand: Tally, numbers: tuple[int, ...], later: tuple[int, ...]) -> float:
    """For a counted hand, the draws that it should take to make the numbers and then each later one."""
    if _pays_for_run(hand, numbers, later):
        return 0
    draws = useful = 0.0
    for index, printed in enumerate(DECK):
        if hand[index] < ALIKE_CARDS_COUNTED:
            draws += printed * draws_for_run(put(hand, index, hand[index] + 1), numbers, later)
            useful += printed
    return (draws + sum(DECK)) / useful


def _pays_for_run(hand: Tally, numbers: tuple[int, ...], later: tuple[int, ...]) -> bool:
    if sum(map(mul, hand, CARD_VALUES)) < numbers[-1] + sum(later):
        return False
    return any(
        not later or _pays_for_run(tuple(map(sub, hand, tally(play.cards))), later[:1], later[1:])
        for play in affordable(hand, numbers)
    )
