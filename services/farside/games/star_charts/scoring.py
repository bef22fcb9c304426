"""Points, at the end or at any moment."""

from farside.games.kit import Result, ranks_by
from farside.games.star_charts.markers import (
    CARGO_POINTS,
    MACHINE_POINTS,
    MINERALS,
    PLANET_POINTS,
    SPACE_WRECK,
)
from farside.games.star_charts.state import Empire, State


def _parts(empire: Empire) -> dict[str, int]:
    planets = len(empire.planets) if empire.scored_planets is None else empire.scored_planets
    return {
        "Planets": planets * PLANET_POINTS,
        "Minerals": empire.delivered.count(MINERALS) * CARGO_POINTS[MINERALS],
        "Space Wrecks": empire.delivered.count(SPACE_WRECK) * CARGO_POINTS[SPACE_WRECK],
        "Doomsday Machines": empire.machines * MACHINE_POINTS,
    }


def points(empire: Empire) -> int:
    return sum(_parts(empire).values())


def explained(empire: Empire) -> str:
    return " + ".join(f"{what} {score}" for what, score in _parts(empire).items() if score) or "no points"


def standing(truth: State) -> Result:
    scores = tuple(map(points, truth.empires))
    return Result(ranks_by(scores), scores, notes=tuple(map(explained, truth.empires)))
