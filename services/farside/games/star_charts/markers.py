"""The markers. Each is one character, so that a hex's contents, or a whole deal, is one string."""

from math import ceil

Marker = str

NOTHING = "."
PLANET = "p"
MINERALS = "m"
SPACE_WRECK = "w"
ASTEROIDS = "a"
NEBULA = "n"
BLACK_HOLE = "b"
SUPERNOVA = "s"
DANGER = "!"
LOST_IN_SPACE = "l"
WARP_POINTS = ("1", "2")
DOOMSDAY_MACHINE = "d"
GALACTIC_CAPITAL = "c"
REGIONAL_MAP = "r"
SPACE_PIRATES = "x"
FOLD_IN_SPACE = "f"

TITLES = {
    NOTHING: "nothing",
    PLANET: "a Planet",
    MINERALS: "Minerals",
    SPACE_WRECK: "a Space Wreck",
    ASTEROIDS: "Asteroids",
    NEBULA: "a Nebula",
    BLACK_HOLE: "a Black Hole",
    SUPERNOVA: "a Supernova",
    DANGER: "Danger!",
    LOST_IN_SPACE: "Lost in Space",
    **{number: f"Warp Point {number}" for number in WARP_POINTS},
    DOOMSDAY_MACHINE: "a Doomsday Machine",
    GALACTIC_CAPITAL: "a Galactic Capital",
    REGIONAL_MAP: "a Regional Map",
    SPACE_PIRATES: "Space Pirates",
    FOLD_IN_SPACE: "a Fold in Space",
}

PLANET_POINTS = 3
MACHINE_POINTS = 4
CARGO_POINTS = {MINERALS: 2, SPACE_WRECK: 4}

HOME_MARKERS = PLANET + MINERALS + ASTEROIDS
SEEN_FROM_AFAR = SUPERNOVA + BLACK_HOLE + FOLD_IN_SPACE
"""As a first marker, these get no second."""
FLEETING = MINERALS + SPACE_WRECK + SPACE_PIRATES + DOOMSDAY_MACHINE + REGIONAL_MAP
"""One player can use these up before another comes."""

_SET = (
    (PLANET + MINERALS) * 6
    + (ASTEROIDS + NEBULA + DANGER) * 4
    + "".join(WARP_POINTS) * 2
    + LOST_IN_SPACE * 3
    + (SPACE_WRECK + BLACK_HOLE) * 2
    + SUPERNOVA
    + DOOMSDAY_MACHINE
)
_REPLICATORS = GALACTIC_CAPITAL + REGIONAL_MAP + SPACE_PIRATES + FOLD_IN_SPACE


def pool(needed: int, replicators: bool) -> str:
    """As many whole sets of 37 as the map needs."""
    return (_SET + _REPLICATORS * replicators) * ceil(needed / len(_SET))
