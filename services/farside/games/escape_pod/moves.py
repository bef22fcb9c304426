"""What a player can do. Each action costs a tank, and is narrated in `words`."""

from farside.games.kit import Seat, Tagged


class MoveToPod(Tagged, frozen=True):
    words: str


class GetIn(Tagged, frozen=True):
    words: str


class LaunchEarly(Tagged, frozen=True):
    words: str


class Overcome(Tagged, frozen=True):
    words: str


class DestroyTank(Tagged, frozen=True):
    target: Seat
    words: str


class ThrowObstacle(Tagged, frozen=True):
    words: str


class PickNext(Tagged, frozen=True):
    """An escaper says whose turn is next. It is free."""

    seat: Seat


Action = MoveToPod | GetIn | LaunchEarly | Overcome | DestroyTank | ThrowObstacle
Move = Action | PickNext
