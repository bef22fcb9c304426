"""The moves. A scout is named by its number, from 1."""

from farside.games.kit import Tagged
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import Marker


class BuyScout(Tagged, frozen=True):
    pass


class BuyTechnology(Tagged, frozen=True):
    pass


class Look(Tagged, frozen=True):
    scout: int
    cell: Cell


class Reveal(Tagged, frozen=True):
    pass


class Leave(Tagged, frozen=True):
    pass


class Fly(Tagged, frozen=True):
    """A scout's whole move. Nothing happens in a hex that it can pass through, so the way isn't named."""

    scout: int
    cell: Cell


class Hook(Tagged, frozen=True):
    scout: int
    cargo: Marker


class Push(Tagged, frozen=True):
    cell: Cell


class Vote(Tagged, frozen=True):
    keep: bool


class EndTurn(Tagged, frozen=True):
    pass


Move = BuyScout | BuyTechnology | Look | Reveal | Leave | Fly | Hook | Push | Vote | EndTurn
