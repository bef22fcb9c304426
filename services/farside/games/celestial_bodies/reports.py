"""What a galaxy answers to a probe or a scan, before any lie."""

from collections.abc import Iterable

from farside.games.celestial_bodies.events import Charted
from farside.games.celestial_bodies.grid import Cell, neighbours
from farside.games.celestial_bodies.state import Body, State, secrets_of, unreported
from farside.games.kit import Seat


def bodies_at(bodies: Iterable[Body], cell: Cell) -> tuple[Body | None, Body | None]:
    """The standing body that is on a cell, and the one that appears to be. A real one outshines an image."""
    real = apparent = None
    for body in bodies:
        if cell in body.cells:
            real = body
            if not body.image:
                return body, body
        if cell in body.image and not body.fallen:
            apparent = body
    return real, apparent


def near_miss_cause(truth: State, bodies: Iterable[Body], cell: Cell) -> Cell | None:
    """The cell that would make a probe here a near miss, if nothing were here."""
    grid = truth.width, truth.height, truth.depth
    for body in bodies:
        if (body.near or body.centre == cell) and not body.fallen:
            apparent = body.image or body.cells
            for other in neighbours(grid, body.near or "adjacent", cell):
                if other in apparent:
                    return body.cells[apparent.index(other)]
    return None


def charted(truth: State, target: Seat, cells: Iterable[Cell]) -> Charted:
    """Report those of the cells that have no report yet."""
    bodies, open_cells = secrets_of(truth, target).bodies, unreported(truth, target)
    found = {cell: bodies_at(bodies, cell)[1] for cell in sorted(cells) if open_cells >> cell & 1}
    occupied = tuple(cell for cell, body in found.items() if body)
    return Charted(target, occupied, tuple(cell for cell in found if cell not in occupied))
