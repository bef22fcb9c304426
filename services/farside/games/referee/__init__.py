"""The one move path. Hosted matches, simulations, checks and `verify` all play through `Match`."""

from farside.games.referee.clock import Clock
from farside.games.referee.entry import Entry
from farside.games.referee.errors import Refused, UsedNumber
from farside.games.referee.frame import Frame, frame_of
from farside.games.referee.match import Match
from farside.games.referee.rulebook import Rulebook
from farside.games.referee.setup import Setup, set_up

__all__ = [
    "Clock",
    "Entry",
    "Frame",
    "Match",
    "Refused",
    "Rulebook",
    "Setup",
    "UsedNumber",
    "frame_of",
    "set_up",
]
