"""The events. Each is public unless it says otherwise.

An event that names a hex also has `at`, the hex's name, since a sentence is made from the event alone.
"""

from collections.abc import Iterator
from typing import Literal

from farside.games.kit import Seat, Tagged, Told
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import Marker

Fate = Literal["stays", "removed", "strikes", "lapses", "read", "explodes", "replaces", "put_to_vote"]


class Dealt(Tagged, frozen=True):
    """Sealed. Second markers are dealt now too, so tables that share a seed share them in any order."""

    first: str
    second: str


class TurnStarted(Tagged, frozen=True):
    seat: Seat
    round: int
    income: int


class ScoutBought(Tagged, frozen=True):
    seat: Seat
    scout: int


class TechnologyBought(Tagged, frozen=True):
    seat: Seat


class InHex(Tagged, frozen=True):
    """What every event in a hex begins with."""

    seat: Seat
    cell: Cell
    at: str


class Looked(InHex, frozen=True):
    scout: int


class Seen(InHex, frozen=True):
    """Private."""

    marker: Marker


class LookEnded(InHex, frozen=True):
    revealed: bool


class Flew(InHex, frozen=True):
    scout: int


class Flipped(InHex, frozen=True):
    """Under private charts, for the explorer alone. `terrain` is all that the hex then holds."""

    marker: Marker
    second: bool
    fate: Fate
    terrain: str


class Charted(InHex, frozen=True):
    how: Literal["for_all", "second_marker", "privately"]


class Bounced(InHex, frozen=True):
    """The scout is back in this hex."""

    scout: int


class BlackHoleRolled(InHex, frozen=True):
    """Under private charts, for those who have charted the hex."""

    roll: int


class ScoutLost(InHex, frozen=True):
    scout: int
    dropped: Marker


class WentAstray(InHex, frozen=True):
    scout: int
    came_from: Cell
    pusher: Seat


class Pushed(InHex, frozen=True):
    scout: int
    pusher: Seat


class VoteCalled(InHex, frozen=True):
    pass


class Voted(Tagged, frozen=True):
    seat: Seat
    keep: bool


class VoteClosed(InHex, frozen=True):
    kept: bool


class Claimed(InHex, frozen=True):
    pass


class PiratesJoined(InHex, frozen=True):
    scout: int


class Hooked(InHex, frozen=True):
    scout: int
    cargo: Marker


class Delivered(Tagged, frozen=True):
    seat: Seat
    scout: int
    cargo: Marker


class Fired(InHex, frozen=True):
    """Under private charts, for those who have charted the hex. No `enemy` is a Doomsday Machine."""

    dice: tuple[int, ...]
    enemy: Seat | None
    enemy_dice: tuple[int, ...]
    hit_on: int


class MachineDestroyed(InHex, frozen=True):
    pass


class PlanetsScored(Tagged, frozen=True):
    seat: Seat
    planets: int


class Resigned(Tagged, frozen=True):
    seat: Seat


class Ended(Tagged, frozen=True):
    pass


Event = (
    Dealt
    | TurnStarted
    | ScoutBought
    | TechnologyBought
    | Looked
    | Seen
    | LookEnded
    | Flew
    | Flipped
    | Charted
    | Bounced
    | BlackHoleRolled
    | ScoutLost
    | WentAstray
    | Pushed
    | VoteCalled
    | Voted
    | VoteClosed
    | Claimed
    | PiratesJoined
    | Hooked
    | Delivered
    | Fired
    | MachineDestroyed
    | PlanetsScored
    | Resigned
    | Ended
)
Events = Iterator[Told[Event]]
