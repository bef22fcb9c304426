"""What can happen. Where part of a happening is secret, it is two events, each with its own audience."""

from farside.games.drop_pods.hexes import Cell
from farside.games.drop_pods.resources import Counts, Goods, Resource
from farside.games.drop_pods.state import Ending, Step
from farside.games.drop_pods.upgrades import Upgrade
from farside.games.kit import Seat, Tagged

# Told to everyone. `place` is a cell's name, such as "F6".


class RoundStarted(Tagged, frozen=True):
    round: int
    start: Seat


class WarpCardsShuffled(Tagged, frozen=True):
    pass


class PodLanded(Tagged, frozen=True):
    pod: int
    colour: Seat
    cell: Cell
    place: str


class TurnStarted(Tagged, frozen=True):
    seat: Seat


class StepStarted(Tagged, frozen=True):
    seat: Seat
    step: Step


class Flew(Tagged, frozen=True):
    seat: Seat
    tug: int
    cell: Cell
    place: str
    steps: int


class Hooked(Tagged, frozen=True):
    seat: Seat
    tug: int
    pod: int


class Stole(Tagged, frozen=True):
    seat: Seat
    tug: int
    pod: int
    victim: Seat


class Delivered(Tagged, frozen=True):
    seat: Seat
    tug: int
    pods: tuple[int, ...]
    resources: int


class TradeOffered(Tagged, frozen=True):
    seat: Seat
    to: Seat
    give: Resource
    want: Resource


class TradeAnswered(Tagged, frozen=True):
    seat: Seat
    accepted: bool


class Bought(Tagged, frozen=True):
    seat: Seat
    upgrade: Upgrade


class Loaded(Tagged, frozen=True):
    seat: Seat


class RanOut(Tagged, frozen=True):
    resource: Resource
    last_round: int


class StartMarkerTaken(Tagged, frozen=True):
    seat: Seat


class Withdrew(Tagged, frozen=True):
    """A seat has resigned. Its tugs leave the map, and their pods drift where they were."""

    seat: Seat


class Ended(Tagged, frozen=True):
    ending: Ending


# Told to one seat.


class ShelfSeen(Tagged, frozen=True):
    seat: Seat
    shelf: Counts


class CargoLoaded(Tagged, frozen=True):
    seat: Seat
    cargo: Goods


class CargoSeen(Tagged, frozen=True):
    seat: Seat
    pod: int
    cargo: Goods


# Sealed.


class SupplyStocked(Tagged, frozen=True):
    supply: Counts


class CargoDrawn(Tagged, frozen=True):
    """Which of its colour's loads the pod that has just landed is."""

    pod: int
    cargo: Goods


Event = (
    RoundStarted
    | WarpCardsShuffled
    | PodLanded
    | TurnStarted
    | StepStarted
    | Flew
    | Hooked
    | Stole
    | Delivered
    | TradeOffered
    | TradeAnswered
    | Bought
    | Loaded
    | RanOut
    | StartMarkerTaken
    | Withdrew
    | Ended
    | ShelfSeen
    | CargoLoaded
    | CargoSeen
    | SupplyStocked
    | CargoDrawn
)
