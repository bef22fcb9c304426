"""What standings are made from, and what they give."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from msgspec import Struct

POINTS_MAX = 1_000_000

TIE_BREAKS = (
    "buchholz",
    "buchholz-cut-1",
    "sonneborn-berger",
    "direct-encounter",
    "wins",
    "games-won",
    "game-score",
)
DEFAULT_TIE_BREAKS = tuple(name for name in TIE_BREAKS if name != "games-won")

ByeKind = Literal["pairing-bye", "half-bye", "zero-bye"]
"""Given by the pairing, asked for by the player, or a round missed (also the idle round of a round robin)."""
Kind = Literal["played", "forfeit", "pairing-bye", "half-bye", "zero-bye"]


class ScoringError(ValueError):
    """The settings or results make no sense. The message is a sentence for the director."""


class Scoring(Struct, frozen=True):
    table_size: int = 2
    """The event's usual table. It sets what a win and a bye are worth."""
    places: dict[int, tuple[float, ...]] = {}
    """Points by finishing place, per table size. A size left out gets even steps from the usual table's
    first place to its last, which by default are `table_size - 1` and 0."""
    bye: float | None = None
    """For a bye that the pairing gave. By default a win."""
    requested_bye: float | None = None
    """By default a draw."""
    matches: int = 1
    """How many matches make one pairing."""
    sum_matches: bool = False
    """Whether every match of a pairing earns points. Otherwise their total ranks the table, once."""

    def __post_init__(self) -> None:
        if self.table_size < 2 or self.matches < 1:
            raise ScoringError("A pairing needs at least two players and one match.")
        for size, points in self.places.items():
            if size < 2 or len(points) != size:
                raise ScoringError(f"A table of {size} needs points for {size} places, not {len(points)}.")
            if any(better < worse for better, worse in pairwise(points)) or points[0] == points[-1]:
                raise ScoringError(f"At a table of {size}, points must fall from first place to last.")
        for value in (self.bye, self.requested_bye, *(p for points in self.places.values() for p in points)):
            if value is not None and not abs(value) <= POINTS_MAX:
                raise ScoringError(f"Points must lie between -{POINTS_MAX} and {POINTS_MAX}, not at {value}.")

    def by_place(self, size: int) -> tuple[float, ...]:
        if size in self.places:
            return self.places[size]
        usual = self.places.get(self.table_size, (self.table_size - 1, 0))
        return tuple(usual[0] - (usual[0] - usual[-1]) * place / max(1, size - 1) for place in range(size))

    @property
    def win(self) -> float:
        """The most that one round at the usual table gives."""
        return self.by_place(self.table_size)[0] * (self.matches if self.sum_matches else 1)

    @property
    def draw(self) -> float:
        """What each player gets when the whole table ties."""
        mean = sum(self.by_place(self.table_size)) / self.table_size
        return mean * (self.matches if self.sum_matches else 1)


class MatchResult(Struct, frozen=True):
    """One match of a pairing, in its own seat order. Ranks count from 1, and equal ranks are a tie."""

    seats: tuple[str, ...]
    ranks: tuple[int, ...]
    scores: tuple[float, ...] = ()


class Outcome(Struct, frozen=True):
    """One table of one round, scored. The tuples line up with `seats`."""

    seats: tuple[str, ...]
    points: tuple[float, ...]
    kind: Kind = "played"
    ranks: tuple[int, ...] = ()
    """The finishing order of the whole pairing. If empty, it follows the points."""
    scores: tuple[float, ...] = ()
    """Game scores, added over the pairing's matches."""
    absent: tuple[str, ...] = ()
    """Who forfeited. The others at a larger table may still have played."""


class Standing(Struct, frozen=True):
    player: str
    rank: int
    """From 1. Players whom no tie-break separates share a rank, and are listed in seed order."""
    points: float
    tie_breaks: dict[str, float]
    """Every figure in TIE_BREAKS. More is better, but `direct-encounter` is a place: 1 is best, 0 is none."""
    played: int
    decided_by: str = ""
    """The last tie-break that this place needed. Empty if points were enough, or if none helped."""


def check_tie_breaks(names: Sequence[str]) -> None:
    for index, name in enumerate(names):
        if name not in TIE_BREAKS:
            raise ScoringError(f"There is no tie-break {name[:40]!r}. There are: {', '.join(TIE_BREAKS)}.")
        if name in names[:index]:
            raise ScoringError(f"The tie-break {name} is listed twice.")


def tidy(value: float) -> float:
    """Thirds added in different orders must still come out equal."""
    return round(value, 6) + 0.0
