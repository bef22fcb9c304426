"""What is in the box, and the numbers printed on it."""

from collections.abc import Iterable
from functools import cache

Planet = int
"""A place in the 3x3 grid, from 0 to 8 in reading order."""
Canister = int
"""A place beside a planet, from 0 to 17. It says nothing of what the canister holds."""
Cards = tuple[int, ...]
Cubes = str
"""A letter per cube, such as "wgg"."""
NavNumbers = tuple[int, int, int]

WHITE, GREEN, BLACK = "w", "g", "b"
CUBES = WHITE * 7 + GREEN * 14 + BLACK * 14
CANISTER_SIZES = (1,) * 6 + (2,) * 7 + (3,) * 5
CANISTERS = range(len(CANISTER_SIZES))

CARD_VALUES = (1, 2, 3, 4)
DECK = (12, 12, 18, 18)
"""How many cards there are of each value."""
OPENING_HAND = 5
FIRST_STAGGERED_HAND = 3
ACTIONS_PER_TURN = 2
DEEP_SCAN_COST = 2

STAGES = ("Orbit", "Atmosphere", "Surface")
PLANET_CARDS: tuple[NavNumbers, ...] = (
    (1, 5, 9),
    (3, 5, 9),
    (4, 5, 9),
    (1, 6, 10),
    (2, 7, 11),
    (2, 8, 12),
    (3, 6, 11),
    (4, 7, 12),
    (4, 8, 10),
)
PLANETS = range(len(PLANET_CARDS))
GRID_WIDTH = 3
CENTRE = 4


@cache
def distance(start: Planet, end: Planet) -> int:
    return abs(start // GRID_WIDTH - end // GRID_WIDTH) + abs(start % GRID_WIDTH - end % GRID_WIDTH)


ADJACENT = tuple(tuple(other for other in PLANETS if distance(planet, other) == 1) for planet in PLANETS)


def canisters_at(planet: Planet) -> tuple[Canister, Canister]:
    return 2 * planet, 2 * planet + 1


def planet_of(canister: Canister) -> Planet:
    return canister // 2


def by_colour(cubes: Iterable[str]) -> Cubes:
    return "".join(sorted(cubes, key=CUBES.index))


def tally(cards: Cards) -> tuple[int, ...]:
    """How many of the cards have each value."""
    return tuple(map(cards.count, CARD_VALUES))
