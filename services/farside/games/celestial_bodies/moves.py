"""What a player can do. A body is bought in two steps, so that no frame has to list every place for each."""

from farside.games.celestial_bodies.grid import Cell, Line, Shift
from farside.games.kit import Seat, Tagged


class PickUp(Tagged, frozen=True):
    """Take a body from the shop to see where it fits. It costs nothing until it is placed."""

    body: str


class Place(Tagged, frozen=True):
    """Pay for the body in hand, and put its pivot on `cell` after `turns` clockwise quarter turns."""

    turns: int
    cell: Cell
    shift: Shift = "none"


class PutBack(Tagged, frozen=True):
    pass


class BuyPower(Tagged, frozen=True):
    power: str
    """The card's name."""


class SampleGalaxy(Tagged, frozen=True):
    """Spend the coins that are left on random bodies in random places. From rules version 2."""


class FinishSpending(Tagged, frozen=True):
    pass


class HideNextHit(Tagged, frozen=True):
    pass


class FakeNextMiss(Tagged, frozen=True):
    body: str
    """What the fake is called, if the prober has kind reports."""


class Disarm(Tagged, frozen=True):
    pass


class Scan(Tagged, frozen=True):
    """Scan the line that runs through `cell`, or the square around it."""

    target: Seat
    line: Line
    cell: Cell


class Probe(Tagged, frozen=True):
    target: Seat
    cell: Cell


Lie = HideNextHit | FakeNextMiss
Preparation = PickUp | Place | PutBack | BuyPower | SampleGalaxy | FinishSpending | Lie | Disarm | Scan
Move = Preparation | Probe
