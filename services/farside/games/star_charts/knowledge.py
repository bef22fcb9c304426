"""Who knows what, restated from the truth alone. The leak check holds the events' audiences to this."""

from farside.games.kit import Viewer
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import FLEETING, NOTHING, Marker
from farside.games.star_charts.state import State, charters, is_charted, is_private, map_of


def knows(truth: State, viewer: Viewer) -> dict[str, object]:
    seated = viewer >= 0
    cells = map_of(truth).cells
    if is_private(truth):
        cells = tuple(cell for cell in cells if seated and is_charted(truth, viewer, cell))
    return {
        "play": (truth.round, truth.turn, truth.over, truth.resigned),
        "turn": (truth.moved, truth.looked, truth.looking_at, truth.astray, truth.ballot),
        "scouts, credits, claims and cargo": truth.empires,
        "who has charted what": truth.charted,
        "terrain": [(truth.terrain[cell], _found(truth, cell)) for cell in cells],
        "dice": [roll for roll in truth.rolls if roll.cell in cells],
        "looked at": truth.seen[viewer] if seated else None,
    }


def _found(truth: State, cell: Cell) -> Marker:
    """Under private charts, whether a later explorer still found a marker is told by the terrain alone."""
    marker = truth.found[cell]
    return NOTHING if is_private(truth) and marker in FLEETING and len(charters(truth, cell)) > 1 else marker
