"""What an arena keeps beside its round, so that nothing need go through the tables already played."""

from dataclasses import dataclass, field
from typing import NamedTuple

from farside.league.standings.model import tidy

POINTS_FACTOR = 2
WINS_FOR_A_STREAK = 2


class TableResult(NamedTuple):
    """What one table gave one entrant."""

    points: float
    mark: str
    """"w" for a win, "d" for a first place that isn't one, and otherwise "l"."""
    doubled: bool
    streak: int
    """Wins in a row, with this one."""


@dataclass(slots=True)
class Tally:
    """An entrant's results, added up in the order of their tables."""

    results: dict[int, TableResult] = field(default_factory=dict)
    """By table. A table that doesn't count isn't here, and so leaves a streak as it was."""
    points: float = 0
    streak: int = 0
    played: int = 0
    wins: int = 0
    games_won: int = 0
    score: int = 0
    player_id: str = ""
    """The last who played a game for this place."""

    def add(self, table: int, place_points: float, mark: str, score: int, played_by: str) -> None:
        """`played_by` is empty for a forfeit, won or lost."""
        doubled, won = self.streak >= WINS_FOR_A_STREAK, mark == "w"
        points = tidy(place_points * POINTS_FACTOR * (1 + doubled))
        self.streak = self.streak + 1 if won else 0
        self.results[table] = TableResult(points, mark, doubled, self.streak)
        self.points = tidy(self.points + points)
        self.wins += won
        self.score += score
        if played_by:
            self.played, self.games_won, self.player_id = self.played + 1, self.games_won + won, played_by


@dataclass(slots=True)
class Card:
    tables: list[int] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    lateness: float = 0
    """Their first seats count -1 and their last seats 1, so that they can take turns to begin."""


@dataclass(slots=True)
class Arena:
    cards: dict[int, Card]
    free: dict[int, int] = field(default_factory=dict)
    """Who waits for a table, and since when."""
    open_tables: dict[int, None] = field(default_factory=dict)
    bell_ms: int = 0
    """When the bell rang."""
    late: set[int] = field(default_factory=set)
    """The tables whose matches were still going at the bell."""
    called: dict[int, int] = field(default_factory=dict)
    """The revision at which each entrant was last called to a table, with the latest last."""
    called_ms: int = 0

    def called_since(self, revision: int) -> list[int]:
        found = []
        for entrant in reversed(self.called):
            if self.called[entrant] <= revision:
                break
            found.append(entrant)
        return found
