"""What a pair of canisters should bring the planner, in average canisters, with no sampling."""

from collections import Counter
from functools import cache, lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from farside.games.deep_scan.appraisal import Learnt, learnt
from farside.games.deep_scan.pieces import (
    BLACK,
    CANISTER_SIZES,
    CANISTERS,
    CUBES,
    GREEN,
    WHITE,
    Canister,
    Cubes,
    by_colour,
)
from farside.games.deep_scan.scoring import WHITE_POINTS
from farside.games.deep_scan.state import State
from farside.games.kit import Seat

UNSEEN, SHAKEN, OPENED = range(3)
Looks = tuple[int, ...]
"""How closely a seat has looked at each canister of a pair."""

BLACK_WORTH = {2: 2.6, 3: 2.2, 4: 1.9, 5: 1.7, 6: 1.5}
"""By the number of players, about how many green cubes do as much for the chance to win as a black one."""


def look_at(view: State, seat: Seat, canister: Canister) -> int:
    if seat in view.opened_by[canister]:
        return OPENED
    return SHAKEN if seat in view.shaken_by[canister] else UNSEEN


def expected_worths(view: State, seat: Seat) -> list[float]:
    """By canister. What the seat has seen is taken out of what the others may hold."""
    seats = len(view.ships)
    known = [learnt(view, seat, canister) for canister in CANISTERS]
    seen = "".join(each for each in known if isinstance(each, str))
    unseen = len(CUBES) - len(seen)
    a_cube = (_worth(CUBES, seats) - _worth(seen, seats)) / max(1, unseen)
    size = (unseen - sum(each for each in known if isinstance(each, int))) / max(1, known.count(None))
    return [_worth(each, seats) if isinstance(each, str) else (each or size) * a_cube for each in known]


@lru_cache(8192)
def edge(left: Learnt, right: Learnt, looks: Looks, seats: int) -> float:
    """How much more a picker with those looks keeps than it gives, to a seat that has learnt this much."""
    return sum(
        a.chance * b.chance * (a.worth - b.worth) * ((a.guess > b.guess) - (a.guess < b.guess))
        for a, b in product(_cases(left, looks[0], seats), _cases(right, looks[1], seats))
    )


class _Case(NamedTuple):
    chance: float
    worth: float
    guess: float
    """What the picker takes the canister to be worth."""


@cache
def _cases(known: Learnt, look: int, seats: int) -> list[_Case]:
    cases = []
    for cubes, chance in _fillings(known).items():
        worth = _worth(cubes, seats)
        guess = (1, len(cubes) * len(CANISTERS) / len(CUBES), worth)[look]
        cases.append(_Case(chance, worth, round(guess, 9)))
    return cases


@cache
def _fillings(known: Learnt) -> dict[Cubes, float]:
    if isinstance(known, str):
        return {known: 1}
    sizes = (known,) if known else CANISTER_SIZES
    chances: dict[Cubes, float] = {}
    for size, count in Counter(sizes).items():
        for cubes in product((WHITE, GREEN, BLACK), repeat=size):
            chance = count / len(sizes) * prod(CUBES.count(cube) / len(CUBES) for cube in cubes)
            chances[by_colour(cubes)] = chances.get(by_colour(cubes), 0) + chance
    return chances


def _worth(cubes: Cubes, seats: int) -> float:
    def points(some: Cubes) -> float:
        return WHITE_POINTS * some.count(WHITE) + some.count(GREEN) + BLACK_WORTH[seats] * some.count(BLACK)

    return points(cubes) * len(CANISTERS) / points(CUBES)
