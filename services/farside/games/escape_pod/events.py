"""What can happen. All of it is public but the deadline."""

from farside.games.escape_pod.moves import Action
from farside.games.kit import Millis, Seat, Tagged


class TurnAnnounced(Tagged, frozen=True):
    seat: Seat


class TurnStarted(Tagged, frozen=True):
    seat: Seat
    pod: int


class DeadlineSet(Tagged, frozen=True):
    """Sealed."""

    ms: Millis


class Acted(Tagged, frozen=True):
    seat: Seat
    action: Action


class Rearmed(Tagged, frozen=True):
    seat: Seat


class Launched(Tagged, frozen=True):
    seat: Seat
    pod: int
    escaped: bool


class PickOpened(Tagged, frozen=True):
    seat: Seat


class Withdrew(Tagged, frozen=True):
    seat: Seat


class ShipDestroyed(Tagged, frozen=True):
    """The end of the game, unless another ship is to come."""

    left_aboard: tuple[Seat, ...]


class StartsPlanned(Tagged, frozen=True):
    """Who goes first on each ship after the first."""

    seats: tuple[Seat, ...]


class ShipBoarded(Tagged, frozen=True):
    """All who haven't resigned are alive again, with full tanks."""

    ship: int


Event = (
    TurnAnnounced
    | TurnStarted
    | DeadlineSet
    | Acted
    | Rearmed
    | Launched
    | PickOpened
    | Withdrew
    | ShipDestroyed
    | StartsPlanned
    | ShipBoarded
)
