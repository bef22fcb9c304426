"""What can happen. An event that moves the sliders says where they end up."""

from farside.games.hubble.lattice import Dot, Place, Point
from farside.games.hubble.pieces import Card, Deck, Tile
from farside.games.hubble.sliders import Sliders, Vital, Work
from farside.games.hubble.state import Cause
from farside.games.kit import Seat, Tagged

# Told to everyone.


class TilesLaid(Tagged, frozen=True):
    cells: tuple[Point, ...]


class StartRolled(Tagged, frozen=True):
    seats: tuple[Seat, ...]
    rolls: tuple[int, ...]


class StarterFound(Tagged, frozen=True):
    seat: Seat


class HeadStartGiven(Tagged, frozen=True):
    seat: Seat
    science: int
    sliders: Sliders


class VoteOpened(Tagged, frozen=True):
    ways: tuple[Dot, ...]


class Voted(Tagged, frozen=True):
    seat: Seat
    dot: Dot


class PickOpened(Tagged, frozen=True):
    seat: Seat
    ways: tuple[Dot, ...]


class FirstStepSet(Tagged, frozen=True):
    dot: Dot


class TurnStarted(Tagged, frozen=True):
    seat: Seat
    round: int


class Reshuffled(Tagged, frozen=True):
    deck: Deck


class CardDrawn(Tagged, frozen=True):
    seat: Seat
    deck: Deck
    number: int
    card: Card
    sliders: Sliders


class Rolled(Tagged, frozen=True):
    seat: Seat
    roll: int


class Stepped(Tagged, frozen=True):
    seat: Seat
    dot: Dot


class TileTurned(Tagged, frozen=True):
    place: Place
    tile: Tile


class MoveEnded(Tagged, frozen=True):
    seat: Seat
    dot: Dot
    steps_unused: int


class Maintained(Tagged, frozen=True):
    seat: Seat
    work: Work
    sliders: Sliders


class Fined(Tagged, frozen=True):
    """Science is at 0, so funds fall."""

    seat: Seat
    sliders: Sliders


class WarningSet(Tagged, frozen=True):
    seat: Seat
    warned: tuple[Vital, ...]


class RescueOpened(Tagged, frozen=True):
    asked: tuple[Seat, ...]
    failing: tuple[Vital, ...]


class RescueAnswered(Tagged, frozen=True):
    seat: Seat


class TelescopeLost(Tagged, frozen=True):
    seat: Seat


class CharacterPlayed(Tagged, frozen=True):
    seat: Seat
    card: Card
    sliders: Sliders


class Privatised(Tagged, frozen=True):
    seat: Seat
    sliders: Sliders


class Withdrew(Tagged, frozen=True):
    seat: Seat


class Ended(Tagged, frozen=True):
    cause: Cause


# Told to the holder, or to the whole team.


class CharacterDealt(Tagged, frozen=True):
    seat: Seat
    card: Card


# Sealed.


class TilesDealt(Tagged, frozen=True):
    tiles: tuple[Tile, ...]


Event = (
    TilesLaid
    | StartRolled
    | StarterFound
    | HeadStartGiven
    | VoteOpened
    | Voted
    | PickOpened
    | FirstStepSet
    | TurnStarted
    | Reshuffled
    | CardDrawn
    | Rolled
    | Stepped
    | TileTurned
    | MoveEnded
    | Maintained
    | Fined
    | WarningSet
    | RescueOpened
    | RescueAnswered
    | TelescopeLost
    | CharacterPlayed
    | Privatised
    | Withdrew
    | Ended
    | CharacterDealt
    | TilesDealt
)
