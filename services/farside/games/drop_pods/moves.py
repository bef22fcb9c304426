"""What a player can do. A player's tugs are numbered from 1."""

from farside.games.drop_pods.hexes import Cell
from farside.games.drop_pods.resources import Goods, Resource
from farside.games.drop_pods.upgrades import Upgrade
from farside.games.kit import Seat, Tagged


class Fly(Tagged, frozen=True):
    tug: int
    cell: Cell


class Hook(Tagged, frozen=True):
    """Fly to a drifting pod, unless the tug is there already, and take it in tow."""

    tug: int
    pod: int


class Steal(Tagged, frozen=True):
    """Fly to a pod that a weaker tug is towing, and take it."""

    tug: int
    pod: int


class Deliver(Tagged, frozen=True):
    """Fly home, and open every pod in tow."""

    tug: int


class TakeStartMarker(Tagged, frozen=True):
    pass


class EndTurn(Tagged, frozen=True):
    pass


class OfferTrade(Tagged, frozen=True):
    to: Seat
    give: Resource
    want: Resource


class SkipTrading(Tagged, frozen=True):
    pass


class Accept(Tagged, frozen=True):
    pass


class Decline(Tagged, frozen=True):
    pass


class Buy(Tagged, frozen=True):
    upgrade: Upgrade


class StopBuying(Tagged, frozen=True):
    pass


class Load(Tagged, frozen=True):
    cargo: Goods


class SkipLoading(Tagged, frozen=True):
    pass


Move = (
    Fly
    | Hook
    | Steal
    | Deliver
    | TakeStartMarker
    | EndTurn
    | OfferTrade
    | SkipTrading
    | Accept
    | Decline
    | Buy
    | StopBuying
    | Load
    | SkipLoading
)
