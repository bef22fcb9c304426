"""Where things lie. Tiles sit on one triangular lattice, and dots on another that is five times as fine.

A point is (x, y), with y in rows downward and x in half steps, so the point to the east is (x + 2, y).
"""

from collections.abc import Mapping
from functools import lru_cache

Point = tuple[int, int]
Place = int
"""A tile's position in the layout, in reading order."""
Site = int
"""One of the nineteen points of a tile that can hold a dot, in reading order."""
Dot = int
"""19 * place + site, or START."""

START: Dot = -1
START_CELL: Point = (0, 0)
CELL_STEPS = 5

COMPASS: Mapping[Point, str] = {
    (2, 0): "east",
    (1, 1): "south-east",
    (-1, 1): "south-west",
    (-2, 0): "west",
    (-1, -1): "north-west",
    (1, -1): "north-east",
}
SITES: tuple[Point, ...] = tuple((x, y) for y in range(-2, 3) for x in range(abs(y) - 4, 5 - abs(y), 2))
SITE_LETTERS = "abcdefghijklmnopqrs"
ENTRIES: Mapping[Point, Site] = {(x, y): SITES.index((2 * x, 2 * y)) for x, y in COMPASS}
"""The entry dot of the side that faces each way."""


def dot_at(place: Place, site: Site) -> Dot:
    return place * len(SITES) + site


def place_of(dot: Dot) -> Place:
    """The start dot is at place -1."""
    return dot // len(SITES)


def site_of(dot: Dot) -> Site:
    return dot % len(SITES)


def around(cell: Point) -> list[Point]:
    return [(cell[0] + x, cell[1] + y) for x, y in COMPASS]


def point_of(cells: tuple[Point, ...], dot: Dot) -> Point:
    if dot == START:
        return START_CELL
    (cell_x, cell_y), (x, y) = cells[place_of(dot)], SITES[site_of(dot)]
    return CELL_STEPS * cell_x + x, CELL_STEPS * cell_y + y


def heading(cells: tuple[Point, ...], here: Dot, there: Dot) -> Point:
    """Which way a step goes, as a key of COMPASS."""
    (from_x, from_y), (x, y) = point_of(cells, here), point_of(cells, there)
    steps = abs(y - from_y) or abs(x - from_x) // 2
    return (x - from_x) // steps, (y - from_y) // steps


@lru_cache(maxsize=1024)
def crossings(cells: tuple[Point, ...]) -> Mapping[Dot, tuple[Dot, ...]]:
    """The steps that leave a tile or the start dot. They follow from the layout, whatever the tiles are."""
    places = {cell: place for place, cell in enumerate(cells)}
    steps: dict[Dot, tuple[Dot, ...]] = {}
    for place, cell in enumerate(cells):
        for ((x, y), site), beside in zip(ENTRIES.items(), around(cell), strict=True):
            entry = dot_at(place, site)
            if beside == START_CELL:
                steps[entry] = (START,)
                steps[START] = (*steps.get(START, ()), entry)
            elif beside in places:
                steps[entry] = (dot_at(places[beside], ENTRIES[-x, -y]),)
    return steps


@lru_cache(maxsize=256)
def links(paths: str) -> tuple[tuple[Site, ...], ...]:
    """For each site, the sites that a tile's paths join it to."""
    pairs = [(SITE_LETTERS.index(path[0]), SITE_LETTERS.index(path[1])) for path in paths.split()]
    pairs += [(other, one) for one, other in pairs]
    return tuple(tuple(sorted(other for one, other in pairs if one == site)) for site in range(len(SITES)))
