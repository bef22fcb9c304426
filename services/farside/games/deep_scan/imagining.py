"""A whole truth that agrees with one seat's view. It reads nothing into what the rivals have done."""

from collections import Counter
from itertools import islice
from operator import add

from farside.games.deep_scan.pieces import CANISTER_SIZES, CUBES, by_colour
from farside.games.deep_scan.rules import cards_in_deck
from farside.games.deep_scan.state import State
from farside.games.kit import Dice, Seat, replace


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    sizes = iter(dice.shuffled((Counter(CANISTER_SIZES) - Counter(filter(None, view.counts))).elements()))
    counts = tuple(count or next(sizes) for count in view.counts)
    seen = "".join(filter(None, view.cubes))
    pile = iter(dice.shuffled((Counter(CUBES) - Counter(seen)).elements()))
    cubes = tuple(
        known or by_colour(islice(pile, count)) for known, count in zip(view.cubes, counts, strict=True)
    )

    missing = [size - len(hand) for size, hand in zip(view.hand_sizes, view.hands, strict=True)]
    hands = tuple(map(add, view.hands, cards_in_deck(view).deal(dice, missing)))
    return replace(view, counts=counts, cubes=cubes, hands=hands)
