"""The shape that the tiles are laid in: a host's own, or a random one."""

import re
from collections.abc import Iterable

from farside.games.hubble.lattice import START_CELL, Point, around
from farside.games.hubble.pieces import TILES
from farside.games.kit import BadOptions, Dice

START_MARK, TILE_MARK, GAP_MARK = "@", "#", "."


def read_layout(layout: str) -> tuple[Point, ...]:
    """The cells of a layout such as "@##/###", with the start dot at (0, 0). Raises BadOptions."""
    marks: dict[str, list[Point]] = {START_MARK: [], TILE_MARK: [], GAP_MARK: []}
    for y, row in enumerate(re.split(r"/\s*|\r\n?|\n", layout.lstrip("\ufeff").strip())):
        for column, mark in enumerate("".join(row.split())):
            if mark not in marks:
                raise BadOptions(
                    f"Row {y + 1} of the layout has {mark!r}. Write # for a tile, @ for the start dot, "
                    "a full stop for a gap and / between rows.",
                    option="layout",
                )
            marks[mark].append((2 * column + y % 2, y))
    if len(marks[START_MARK]) != 1:
        raise BadOptions(
            f"The layout needs one start dot (@), and has {len(marks[START_MARK])}.", option="layout"
        )
    start_x, start_y = marks[START_MARK][0]
    cells = tuple((x - start_x, y - start_y) for x, y in marks[TILE_MARK])
    if not 1 <= len(cells) <= len(TILES):
        raise BadOptions(f"The layout needs 1 to {len(TILES)} tiles, and has {len(cells)}.", option="layout")
    if (pieces := _count_pieces(cells)) > 1:
        raise BadOptions(
            f"The layout's tiles are in {pieces} pieces. They must make one connected shape.", option="layout"
        )
    if not any(cell in cells for cell in around(START_CELL)):
        raise BadOptions("No tile of the layout touches the start dot.", option="layout")
    return cells


def random_layout(hexes: int, dice: Dice) -> tuple[Point, ...]:
    """It starts from two tiles at the start dot, so that the first step is a real choice."""
    first = dice.pick(around(START_CELL))
    second = dice.pick([cell for cell in around(first) if cell in around(START_CELL)])
    cells = [first, second][:hexes]
    while len(cells) < hexes:
        # A cell is listed once for each tile that it touches, which keeps the shape from straggling.
        free = [cell for laid in cells for cell in around(laid) if cell not in cells and cell != START_CELL]
        cells.append(dice.pick(free))
    return tuple(sorted(cells, key=lambda cell: cell[::-1]))


def _count_pieces(cells: Iterable[Point]) -> int:
    left, pieces = set(cells), 0
    while left:
        pieces += 1
        edge = {min(left)}
        while edge:
            left -= edge
            edge = {beside for cell in edge for beside in around(cell)} & left
    return pieces
