"""Turning a body, and finding where it fits. Sets of cells are integers here, with a bit per cell."""

from collections.abc import Iterable
from functools import lru_cache

from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.grid import SHIFTS, Cell, Grid, Shift
from farside.games.kit import Data

Offset = tuple[int, int]


class Outline(Data, frozen=True, omit_defaults=True):
    """A body after some quarter turns, as (x, y) from its pivot: the cell that a player points at."""

    cells: tuple[Offset, ...]
    centre: Offset | None = None


@lru_cache(maxsize=256)
def outlines(card: BodyCard) -> tuple[Outline, ...]:
    """One for each clockwise quarter turn, until they repeat."""
    count = len(card.shape)
    sum_x, sum_y = map(sum, zip(*card.shape, strict=True))
    px, py = min(card.shape, key=lambda p: ((p[0] * count - sum_x) ** 2 + (p[1] * count - sum_y) ** 2, p))
    cells = [(x - px, y - py) for x, y in card.shape]
    centres = [(card.centre[0] - px, card.centre[1] - py)] if card.centre else []
    found: dict[tuple[Offset, ...], Outline] = {}
    for _ in range(4):
        cells.sort(key=lambda offset: offset[::-1])
        left, top = cells[0]
        look = tuple((x - left, y - top) for x, y in cells + centres)
        found.setdefault(look, Outline(tuple(cells), *centres))
        cells, centres = [(-y, x) for x, y in cells], [(-y, x) for x, y in centres]
    return tuple(found.values())


def covered(grid: Grid, offsets: Iterable[Offset], pivot: Cell, shift: Shift = "none") -> tuple[Cell, ...]:
    dx, dy, dz = SHIFTS[shift]
    return tuple(grid.stepped(pivot, ((x + dx, y + dy, dz) for x, y in offsets)))


def pivots(grid: Grid, outline: Outline, allowed: int, shift: Shift = "none") -> int:
    """The pivots at which the outline, moved by `shift`, lies wholly on allowed cells."""
    found, distances = on_the_board(grid, outline, shift)
    for distance in distances:
        found &= allowed >> distance if distance >= 0 else allowed << -distance
    return found


def fits(grid: Grid, card: BodyCard, allowed: int) -> bool:
    return any(pivots(grid, outline, allowed) for outline in outlines(card))


@lru_cache(maxsize=2048)
def on_the_board(grid: Grid, outline: Outline, shift: Shift) -> tuple[int, tuple[int, ...]]:
    """The pivots at which nothing wraps round an edge, and how far each cell's number is from the pivot's."""
    dx, dy, dz = SHIFTS[shift]
    xs, ys = [x + dx for x, _ in outline.cells], [y + dy for _, y in outline.cells]
    across = as_bits(range(max(0, -min(xs)), grid.width - max(0, *xs)))
    down = range(max(0, -min(ys)), grid.height - max(0, *ys))
    inside = sum(across << row * grid.width for row in range(grid.rows) if row % grid.height in down)
    return inside, tuple((dz * grid.height + y) * grid.width + x for x, y in zip(xs, ys, strict=True))


def as_bits(cells: Iterable[Cell]) -> int:
    return sum(1 << cell for cell in cells)


def mask_to_bits(mask: str) -> int:
    return int(mask[::-1], 2)


def bits_to_mask(bits: int, size: int) -> str:
    return f"{bits:0{size}b}"[::-1]


def shifts_of(card: BodyCard) -> tuple[Shift, ...]:
    """Where a body's image may lie."""
    return tuple(SHIFTS) if card.special == "afterimage" else ("none",)
