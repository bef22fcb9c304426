"""What can happen. Where part of a happening is secret, it is two events, each with its own audience."""

from farside.games.deep_scan.pieces import Canister, Cards, Cubes, NavNumbers, Planet
from farside.games.kit import Seat, Tagged

# Told to everyone.


class PlanetsLaid(Tagged, frozen=True):
    planets: tuple[NavNumbers, ...]


class PlacingStarted(Tagged, frozen=True):
    seat: Seat


class ShipPlaced(Tagged, frozen=True):
    seat: Seat
    planet: Planet


class TurnStarted(Tagged, frozen=True):
    seat: Seat
    round: int


class Drew(Tagged, frozen=True):
    seat: Seat
    count: int


class Reshuffled(Tagged, frozen=True):
    pass


class ShipMoved(Tagged, frozen=True):
    seat: Seat
    planet: Planet


class Researched(Tagged, frozen=True):
    seat: Seat


class SurfaceScanned(Tagged, frozen=True):
    seat: Seat
    canister: Canister


class DeepScanned(Tagged, frozen=True):
    seat: Seat
    canister: Canister


class PairScanned(Tagged, frozen=True):
    """A survey's Deep Scan, which opens this canister and the one beside it."""

    seat: Seat
    canister: Canister


class Navigated(Tagged, frozen=True):
    seat: Seat
    planet: Planet
    cards: Cards
    number: int


class PairOpened(Tagged, frozen=True):
    """`seat` looks into both of a planet's canisters, and must give one to `other`."""

    seat: Seat
    other: Seat
    planet: Planet


class PairShared(Tagged, frozen=True):
    """In a survey, `seat` must give one of a planet's canisters to `other`, without a look inside."""

    seat: Seat
    other: Seat
    planet: Planet


class Collected(Tagged, frozen=True):
    planet: Planet
    owners: tuple[Seat, Seat]


class Withdrew(Tagged, frozen=True):
    """A seat has resigned, and discards its hand."""

    seat: Seat
    cards: Cards


class CanistersRevealed(Tagged, frozen=True):
    """The end of the game."""

    cubes: tuple[Cubes, ...]


# Told to one seat.


class CardsSeen(Tagged, frozen=True):
    seat: Seat
    cards: Cards


class CubesCounted(Tagged, frozen=True):
    canister: Canister
    count: int


class ContentsSeen(Tagged, frozen=True):
    canister: Canister
    cubes: Cubes


# Sealed.


class CanistersFilled(Tagged, frozen=True):
    cubes: tuple[Cubes, ...]


Event = (
    PlanetsLaid
    | PlacingStarted
    | ShipPlaced
    | TurnStarted
    | Drew
    | Reshuffled
    | ShipMoved
    | Researched
    | SurfaceScanned
    | DeepScanned
    | Navigated
    | PairOpened
    | Collected
    | Withdrew
    | CanistersRevealed
    | CardsSeen
    | CubesCounted
    | ContentsSeen
    | CanistersFilled
    | PairScanned
    | PairShared
)
