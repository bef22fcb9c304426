"""How the bots plan a flight, over the paths that the turned tiles show."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from farside.games.hubble.lattice import START, Dot, Place, Point, crossings, dot_at, links, place_of
from farside.games.hubble.pieces import YELLOW, Tile
from farside.games.hubble.state import State

ROLLS = range(1, 7)
BLIND_CHANCES = (0.0, 0.25, 0.28, 0.27, 0.41, 0.46)
"""By the steps left on entering a face-down tile: the share of all tiles' entries that then reach a star."""
CHANCE_ON_A_NEW_TILE = 0.65
"""More than on most dots, as turning a tile also widens the choice of later flights."""

Stop = tuple[Dot, int]
"""Where a flight ends or enters a face-down tile, and in that case how many steps are left."""


class Routes:
    """The paths that everyone can see. They are worked out once for each tile that is turned."""

    def __init__(self, cells: tuple[Point, ...], turned: tuple[tuple[Place, Tile | None], ...]) -> None:
        self._crossings = crossings(cells)
        self.paths = {START: self._crossings[START]}
        """For each dot that can be seen, those that are a step away."""
        self.stars: set[Dot] = set()
        self.tiles = {tile for _, tile in turned}
        for place, tile in turned:
            assert tile, "a turned tile is known"
            paths, stars = _laid(cells, place, tile)
            self.paths.update(paths)
            self.stars.update(stars)
        self._chances: dict[Dot, float] = {}

    def stops(self, trail: tuple[Dot, ...], steps: int) -> Iterator[Stop]:
        """Of every way to go on from the trail."""
        flights = [(trail, steps)]
        for trail, steps in flights:
            here = trail[-1]
            if here not in self.paths:
                yield here, steps
            elif steps and (
                on := [((*trail, dot), steps - 1) for dot in self.paths[here] if dot not in trail]
            ):
                flights += on
            else:
                yield here, 0

    def stops_by_roll(self, start: Dot) -> list[list[Stop]]:
        """What `stops` gives for each roll from the dot, in one pass."""
        paths = self.paths
        trails: list[tuple[Dot, ...]] = [(start,)]
        by_steps: list[list[Stop]] = [[] for _ in (0, *ROLLS)]
        for trail in trails:
            here, steps = trail[-1], len(trail) - 1
            if here not in paths:
                for left, stops in enumerate(by_steps[steps:]):
                    stops.append((here, left))
            elif steps < len(ROLLS) and (on := [(*trail, dot) for dot in paths[here] if dot not in trail]):
                by_steps[steps].append((here, 0))
                trails += on
            else:
                for stops in by_steps[steps:]:
                    stops.append((here, 0))
        return by_steps[1:]

    def chance(self, start: Dot) -> float:
        """That a flight from the dot can end on a star, before the die is rolled."""
        if start not in self._chances:
            self._chances[start] = self._chance(start)
        return self._chances[start]

    def _chance(self, start: Dot) -> float:
        if start not in self.paths:
            return CHANCE_ON_A_NEW_TILE
        return sum([max(map(self.star_chance, stops)) for stops in self.stops_by_roll(start)]) / len(ROLLS)

    def star_chance(self, stop: Stop) -> float:
        dot, left = stop
        return dot in self.stars if dot in self.paths else BLIND_CHANCES[left]

    @cached_property
    def entries(self) -> dict[Dot, Dot]:
        """Each way into a face-down tile, and the dot before it."""
        return {entry: dot for dot, dots in self.paths.items() for entry in dots if entry not in self.paths}

    @cached_property
    def to_face_down(self) -> dict[Dot, int]:
        """The steps from each dot to the nearest face-down tile."""
        queue = list(self.entries)
        distances = dict.fromkeys(queue, 0)
        for dot in queue:
            for other in self.paths.get(dot) or self._crossings[dot]:
                if other not in distances:
                    distances[other] = distances[dot] + 1
                    queue.append(other)
        return distances

    @cached_property
    def face_down_borders(self) -> int:
        """How many pairs of face-down tiles touch."""
        paths = self.paths
        return sum(dot not in paths and dots[0] not in paths for dot, dots in self._crossings.items()) // 2

    def face_down_beside(self, entry: Dot) -> int:
        place = place_of(entry)
        return sum(
            dots[0] not in self.paths for dot, dots in self._crossings.items() if place_of(dot) == place
        )


def routes_of(state: State) -> Routes:
    return _routes(state.cells, tuple([(place, state.tiles[place]) for place in state.turned]))


_routes = lru_cache(64)(Routes)


@lru_cache(512)
def _laid(cells: tuple[Point, ...], place: Place, tile: Tile) -> tuple[dict[Dot, tuple[Dot, ...]], list[Dot]]:
    first, over = dot_at(place, 0), crossings(cells)
    paths = {
        dot: (*[first + site for site in sites], *over.get(dot, ()))
        for dot, sites in enumerate(links(tile.paths), first)
        if sites
    }
    return paths, [dot for dot, mark in enumerate(tile.dots, first) if mark == YELLOW]
