"""Boards whose cells are numbered in reading order, as a `Cells` mask numbers them."""

_CORNERS_OF_SEATS = {1: (0,), 2: (0, 3), 3: (0, 2, 4), 4: (0, 1, 3, 4), 5: range(5), 6: range(6)}


def cell_name(cell: int, width: int) -> str:
    """A column letter and a row number, such as "B3"."""
    return f"{chr(ord('A') + cell % width)}{cell // width + 1}"


class HexGrid:
    """A hexagon of hexes, cut from a square whose rows are each set half a hex to the right of the last.

    A cell is its number in that square, so some numbers below `size` are not among the `cells`.
    """

    def __init__(self, radius: int) -> None:
        self.width = width = 2 * radius + 1
        self.size = width**2
        self.centre = self.size // 2
        self.steps = (-1, -width, 1 - width, 1, width, width - 1)
        """What to add to a cell to reach each neighbour, clockwise from the west."""
        self.cells = tuple(cell for cell in range(self.size) if self.distance(self.centre, cell) <= radius)

    def distance(self, start: int, end: int) -> int:
        down, across = start // self.width - end // self.width, start % self.width - end % self.width
        return (abs(across) + abs(down) + abs(across + down)) // 2

    def near(self, cell: int, steps: int = 1) -> tuple[int, ...]:
        """The other `cells` within that many steps, in reading order."""
        return tuple(other for other in self.cells if 0 < self.distance(cell, other) <= steps)

    def name(self, cell: int) -> str:
        return cell_name(cell, self.width)

    @staticmethod
    def corners(seats: int) -> tuple[int, ...]:
        """A direction for each of up to six seats, as an index of `steps`, spread as evenly as can be."""
        return tuple(_CORNERS_OF_SEATS[seats])
