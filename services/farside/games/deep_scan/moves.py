"""What a player can do."""

from farside.games.deep_scan.pieces import Canister, Cards, Planet
from farside.games.kit import Tagged


class PlaceShip(Tagged, frozen=True):
    planet: Planet


class MoveShip(Tagged, frozen=True):
    planet: Planet


class Research(Tagged, frozen=True):
    pass


class SurfaceScan(Tagged, frozen=True):
    canister: Canister


class DeepScan(Tagged, frozen=True):
    canister: Canister


class Navigate(Tagged, frozen=True):
    cards: Cards
    """Highest first."""


class Keep(Tagged, frozen=True):
    """Keep one canister of a shared pair, and give the other away."""

    canister: Canister


Action = MoveShip | Research | SurfaceScan | DeepScan | Navigate
Move = PlaceShip | Action | Keep
