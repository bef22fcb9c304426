"""All that a game or a bot needs. This module is public surface: import from here, not from its parts."""

from msgspec.structs import replace

from farside.games.kit.audience import EVERYTHING, PUBLIC, Told, Viewer, private, public, sealed, shared
from farside.games.kit.binding import bind
from farside.games.kit.bot import Bot, Later, RandomBot, Turn
from farside.games.kit.changes import Changes, Fields
from farside.games.kit.data import Data, Millis, Seat, Tagged, drop, put
from farside.games.kit.deck import Deck
from farside.games.kit.dice import Dice
from farside.games.kit.game import BadOptions, Game, Prompt, Table, Timer
from farside.games.kit.grids import HexGrid, cell_name
from farside.games.kit.offers import Cells, Offer, OneOf, Text, is_offered, random_move, whole_moves
from farside.games.kit.options import Preset, control
from farside.games.kit.result import Finale, Result
from farside.games.kit.secrecy import Facts, Secrecy, Secret
from farside.games.kit.sentences import list_lines, quote, who, with_names
from farside.games.kit.turns import next_in_round, next_seat, seats_from
from farside.games.kit.tutorial import Plays, Step, Tutorial, Wait
from farside.games.kit.twins import Stage, Twins
from farside.outcomes.facts import ranks_by
from farside.text import counted

__all__ = [
    "EVERYTHING",
    "PUBLIC",
    "BadOptions",
    "Bot",
    "Cells",
    "Changes",
    "Data",
    "Deck",
    "Dice",
    "Facts",
    "Fields",
    "Finale",
    "Game",
    "HexGrid",
    "Later",
    "Millis",
    "Offer",
    "OneOf",
    "Plays",
    "Preset",
    "Prompt",
    "RandomBot",
    "Result",
    "Seat",
    "Secrecy",
    "Secret",
    "Stage",
    "Step",
    "Table",
    "Tagged",
    "Text",
    "Timer",
    "Told",
    "Turn",
    "Tutorial",
    "Twins",
    "Viewer",
    "Wait",
    "bind",
    "cell_name",
    "control",
    "counted",
    "drop",
    "is_offered",
    "list_lines",
    "next_in_round",
    "next_seat",
    "private",
    "public",
    "put",
    "quote",
    "random_move",
    "ranks_by",
    "replace",
    "sealed",
    "seats_from",
    "shared",
    "who",
    "whole_moves",
    "with_names",
]
