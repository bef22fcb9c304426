"""A public record as sets of cells, and the ways that a body may lie on it. A set has a bit per cell."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from farside.games.celestial_bodies.catalogue import BodyCard
from farside.games.celestial_bodies.grid import SHIFTS, Cell, Grid, Reach, Shift
from farside.games.celestial_bodies.shapes import as_bits, on_the_board, outlines, shifts_of
from farside.games.celestial_bodies.state import BLANK, EMPTY, HIT, MISS, NEAR_MISS, OCCUPIED, State
from farside.games.kit import Dice, Seat

_DIGITS = {
    mark: bytes(ord("1" if code == ord(mark) else "0") for code in range(256))
    for mark in (BLANK, HIT, NEAR_MISS, MISS, OCCUPIED, EMPTY)
}


class Reports(NamedTuple):
    unprobed: int
    hit: int
    near: int
    miss: int
    occupied: int
    empty: int
    blank: int
    """Neither probed nor charted."""


@lru_cache(maxsize=256)
def reports_of(record: str, chart: str) -> Reports:
    probes = record.encode()[::-1]
    unprobed, hit, near, miss = [int(probes.translate(_DIGITS[m]), 2) for m in (BLANK, HIT, NEAR_MISS, MISS)]
    occupied, empty = _charted(chart) if chart else (0, 0)
    return Reports(unprobed, hit, near, miss, occupied, empty, unprobed & ~(occupied | empty))


def blank_in(state: State, seat: Seat) -> int:
    """What `unreported` gives, but kept for the bot, which asks about each record many times."""
    return reports_of(state.probes[seat], state.charts[seat]).blank


@lru_cache(maxsize=64)
def _charted(chart: str) -> tuple[int, int]:
    marks = chart.encode()[::-1]
    return int(marks.translate(_DIGITS[OCCUPIED]), 2), int(marks.translate(_DIGITS[EMPTY]), 2)


class Steps:
    """Moves a whole set of cells at once. Each method gives the cells that are one step from any of them."""

    def __init__(self, grid: Grid) -> None:
        self._width, self._layer, self._board = grid.width, grid.width * grid.height, (1 << grid.size) - 1
        self._right, self._left, self._down, self._up = (
            as_bits(cell for cell in range(grid.size) if list(grid.stepped(cell, [SHIFTS[shift]])))
            for shift in ("+x", "-x", "+y", "-y")
        )
        self.edges = self._board & ~(self._right & self._left & self._down & self._up)

    def across(self, bits: int) -> int:
        return (bits & self._right) << 1 | (bits & self._left) >> 1

    def along(self, bits: int) -> int:
        return (bits & self._down) << self._width | (bits & self._up) >> self._width

    def through(self, bits: int) -> int:
        return (bits << self._layer | bits >> self._layer) & self._board

    def beside(self, bits: int) -> int:
        return self.across(bits) | self.along(bits)

    def around(self, bits: int) -> int:
        across = self.across(bits)
        return across | self.along(across | bits)

    def within(self, reach: Reach, bits: int) -> int:
        if reach == "all":
            return self.around(bits | self.through(bits)) | self.through(bits | self.around(bits))
        return self.beside(bits) if reach == "orthogonal" else self.around(bits)


steps_of = lru_cache(maxsize=64)(Steps)


def cells_in(bits: int) -> Iterator[Cell]:
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def any_of(bits: int, dice: Dice) -> Cell:
    for _ in range(dice.below(bits.bit_count())):
        bits &= bits - 1
    return next(cells_in(bits))


class Way(NamedTuple):
    """One way for a body to lie."""

    cells: int
    image: int
    """Where it is reported to be, which is usually its cells."""
    centre: int
    turns: int
    pivot: Cell
    shift: Shift


class _Form(NamedTuple):
    """A body, turned and shifted. Its sets are for a pivot at `origin`, so that no bit is below zero."""

    turns: int
    shift: Shift
    pivots: int
    origin: int
    cells: int
    image: int
    centre: int
    distances: tuple[int, ...]
    image_distances: tuple[int, ...]


@lru_cache(maxsize=512)
def forms(grid: Grid, card: BodyCard) -> tuple[_Form, ...]:
    found, board = [], (1 << grid.size) - 1
    for turns, outline in enumerate(outlines(card)):
        room, distances = on_the_board(grid, outline, "none")
        for shift in shifts_of(card):
            inside, seen = on_the_board(grid, outline, shift)
            for distance in distances + seen:
                inside &= _back(board, distance)
            centres = (
                [outline.centre[1] * grid.width + outline.centre[0] + seen[0] - distances[0]]
                if outline.centre
                else []
            )
            origin = -min(*distances, *seen, *centres)
            sets = (as_bits(origin + distance for distance in each) for each in (distances, seen, centres))
            if room & inside:
                found.append(
                    _Form(
                        turns,
                        shift,
                        room & inside,
                        origin,
                        next(sets),
                        next(sets),
                        next(sets),
                        distances,
                        seen,
                    )
                )
    return tuple(found)


def _back(bits: int, distance: int) -> int:
    return bits >> distance if distance >= 0 else bits << -distance


def ways(grid: Grid, card: BodyCard, meeting: int, *, by_image: bool = False) -> Iterator[Way]:
    """Those whose cells, or whose image, include any of some cells."""
    for turns, shift, room, origin, cells, image, centre, distances, image_distances in forms(grid, card):
        pivots = 0
        for distance in image_distances if by_image else distances:
            pivots |= meeting >> distance if distance >= 0 else meeting << -distance
        for pivot in cells_in(pivots & room):
            yield Way(
                cells << pivot >> origin,
                image << pivot >> origin,
                centre << pivot >> origin,
                turns,
                pivot,
                shift,
            )
