"""A whole truth that agrees with one seat's view. It reads nothing into what the rivals have done."""

from collections import Counter
from itertools import islice

from farside.games.deep_scan.pieces import CANISTER_SIZES, CARD_VALUES, CUBES, DECK, by_colour
from farside.games.deep_scan.state import State
from farside.games.kit import Dice, Seat, replace


def imagine(view: State, seat: Seat, dice: Dice) -> State:
    sizes = iter(dice.shuffled((Counter(CANISTER_SIZES) - Counter(view.counts)).elements()))
    counts = tuple(count or next(sizes) for count in view.counts)
    seen = "".join(filter(None, view.cubes))
    pile = iter(dice.shuffled((Counter(CUBES) - Counter(seen)).elements()))
    cubes = tuple(
        known or by_colour(islice(pile, count)) for known, count in zip(view.cubes, counts, strict=True)
    )

    own, unseen = view.hands[seat], []
    for value, printed, discarded in zip(CARD_VALUES, DECK, view.discards, strict=True):
        unseen += [value] * (printed - discarded - own.count(value))
    hands = tuple(
        own if holder == seat else tuple(unseen.pop(dice.below(len(unseen))) for _ in range(size))
        for holder, size in enumerate(view.hand_sizes)
    )
    return replace(view, counts=counts, cubes=cubes, hands=hands)
