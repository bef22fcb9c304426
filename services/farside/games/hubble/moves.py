"""What a player can do."""

from farside.games.hubble.lattice import Dot
from farside.games.hubble.sliders import Work
from farside.games.kit import Tagged


class Vote(Tagged, frozen=True):
    dot: Dot


class PickFirstStep(Tagged, frozen=True):
    dot: Dot


class Step(Tagged, frozen=True):
    dot: Dot


class Maintain(Tagged, frozen=True):
    work: Work


class PlayCharacter(Tagged, frozen=True):
    pass


class Privatise(Tagged, frozen=True):
    pass


class Decline(Tagged, frozen=True):
    """Do nothing more to rescue the telescope."""


Move = Vote | PickFirstStep | Step | Maintain | PlayCharacter | Privatise | Decline
