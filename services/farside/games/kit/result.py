"""How a match came out."""

from typing import Literal

from farside.games.kit.data import Data

Ending = Literal["played_out", "round_limit", "resignation", "called_off"]


class Result(Data, frozen=True):
    """A rank (from 1; ties share one) and a score for each seat."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    ending: Ending = "played_out"
    won: bool | None = None
    """For a cooperative match, whether the team won."""
    rated: bool = True
    """False where the rules make the result meaningless for ratings."""
    notes: tuple[str, ...] = ()
    """A phrase per seat that explains its score."""


class Finale(Data, frozen=True):
    """What a game adds to its ranks once it is over. Everyone is told it."""

    detail: str = ""
    """A sentence on what ended the game, with `who(seat)` for names."""
    tie_break: str = ""
    """A sentence that names the tie-break, if one decided a place."""
    losers: tuple[int, ...] = ()
    """Seats that can't win, even if nobody ranks above them."""
