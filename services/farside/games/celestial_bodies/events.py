"""What can happen, by audience."""

from farside.games.celestial_bodies.grid import Cell, Line
from farside.games.celestial_bodies.moves import Lie
from farside.games.celestial_bodies.powers import Ability, Power
from farside.games.celestial_bodies.state import Body, Report
from farside.games.kit import Seat, Tagged

# Public.


class SpendingFinished(Tagged, frozen=True):
    seat: Seat


class ProbingStarted(Tagged, frozen=True):
    seat: Seat


class Probed(Tagged, frozen=True, omit_defaults=True):
    """A probe and its report, true or not. The turn passes, unless ProbesAgain follows."""

    seat: Seat
    target: Seat
    cell: Cell
    at: str
    """The cell's name, such as C4."""
    report: Report
    body: str | None = None


class ProbesAgain(Tagged, frozen=True):
    seat: Seat


class Scanned(Tagged, frozen=True):
    seat: Seat
    target: Seat
    line: Line
    cell: Cell
    at: str
    won: bool
    """Whether it used up a scan that was won by conquest."""


class Charted(Tagged, frozen=True):
    """What a scan or a fallen nebula reports."""

    target: Seat
    occupied: tuple[Cell, ...]
    empty: tuple[Cell, ...]


class Fell(Tagged, frozen=True):
    seat: Seat
    target: Seat
    body: str
    cell: Cell
    population: int


class PowerWon(Tagged, frozen=True):
    seat: Seat
    power: Power


class Eliminated(Tagged, frozen=True):
    seat: Seat


class Withdrew(Tagged, frozen=True):
    seat: Seat


# Private to `seat`.


class Funded(Tagged, frozen=True):
    seat: Seat
    coins: int


class HandChanged(Tagged, frozen=True):
    seat: Seat
    body: str | None


class Placed(Tagged, frozen=True):
    seat: Seat
    body: Body
    at: str
    price: int


class Attached(Tagged, frozen=True):
    """The loose junk on `cell` now has a body beside it."""

    seat: Seat
    cell: Cell


class PowerGained(Tagged, frozen=True):
    seat: Seat
    power: str
    price: int


class PowerSpent(Tagged, frozen=True):
    seat: Seat
    power: Ability


class Earned(Tagged, frozen=True):
    """A bounty or salvage is paid for the body that has just fallen."""

    seat: Seat
    coins: int


class Armed(Tagged, frozen=True):
    seat: Seat
    lie: Lie | None


class Lied(Tagged, frozen=True):
    seat: Seat
    cell: Cell
    instead_of: Report


class Grazed(Tagged, frozen=True):
    """The true record marks a near miss on the cell that caused it."""

    seat: Seat
    cell: Cell


class Shone(Tagged, frozen=True):
    """The seat's turn is over, and its stars are a turn nearer to paying."""

    seat: Seat
    coins: int


Public = (
    SpendingFinished
    | ProbingStarted
    | Probed
    | ProbesAgain
    | Scanned
    | Charted
    | Fell
    | PowerWon
    | Eliminated
    | Withdrew
)
Private = (
    Funded
    | HandChanged
    | Placed
    | Attached
    | PowerGained
    | PowerSpent
    | Armed
    | Lied
    | Grazed
    | Shone
    | Earned
)
Event = Public | Private
