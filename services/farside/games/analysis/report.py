"""What an analysis says. `Analysis` in gateway.proto says what each field means."""

from msgspec import Struct, field

DIGITS = 3
"""Chances are rounded to this many places before they are subtracted, so that the parts add up."""


class SeatAnalysis(Struct):
    start: float
    truth: list[float] = field(default_factory=list)
    judged: list[float] = field(default_factory=list)
    luck: list[float] = field(default_factory=list)
    choice: list[float] = field(default_factory=list)
    total_luck: float = 0.0
    total_choice: float = 0.0
    own_choice: float = 0.0
    moves_weighed: int = 0
    sentence: str = ""


class KeyMoment(Struct, frozen=True):
    step: int
    seat: int
    swing: float
    luck: float
    choice: float
    sentence: str


class PoorMove(Struct, frozen=True):
    step: int
    seat: int
    played: str
    better: str
    cost: float
    sentence: str


class Analysis(Struct):
    status: str = "done"
    reason: str = ""
    doubt: str = ""
    steps: int = 0
    seats: list[SeatAnalysis] = field(default_factory=list)
    key_moments: list[KeyMoment] = field(default_factory=list)
    poor_moves: list[PoorMove] = field(default_factory=list)
