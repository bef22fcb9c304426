"""What every pairing method takes and gives."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

PLAYERS_MAX = 4096
ROUNDS_MAX = 200
TABLE_SIZE_MAX = 16

History = Sequence[Sequence[Sequence[str]]]
"""Past rounds, each a list of tables, each a list of players."""


Teams = Mapping[str, int]
"""The team of each player who has one."""


class PairingError(ValueError):
    """The request can't work. The message is a sentence for the director."""


class Table(Struct, frozen=True):
    seats: tuple[str, ...]
    """In seat order. A table of one is a bye."""
    reason: str
    """Why these players have this table. It names nobody, so it outlives a change of name."""
    label: str = ""
    """The table's part in a knockout, such as "Semi-final"."""


Round = tuple[Table, ...]


class Sizes(Struct, frozen=True):
    """The size that tables should have, and how far one may differ so that nobody sits out."""

    preferred: int
    smallest: int
    largest: int

    def __post_init__(self) -> None:
        if not 2 <= self.preferred <= TABLE_SIZE_MAX:
            raise PairingError(f"A table seats 2 to {TABLE_SIZE_MAX} players, not {self.preferred}.")
        if not self.smallest <= self.preferred <= self.largest:
            allowed = " to ".join(map(str, sorted({self.smallest, self.largest})))
            raise PairingError(f"The game is for {allowed} players, not for tables of {self.preferred}.")

    @property
    def fewest(self) -> int:
        """A game may allow solo play, but a table of one is a bye."""
        return max(2, self.smallest)


TWO = Sizes(2, 2, 2)


@dataclass(eq=False)
class Slot:
    """A place in a bracket, which a seed or an earlier tie fills. It may stay empty."""

    player: str | None = None


@dataclass(eq=False)
class Tie:
    """A meeting of two in a bracket."""

    sides: tuple[Slot, Slot]
    round: int
    label: str
    place: int | None
    """The loser's final place. None where the loser plays on."""
    lower: bool = False
    """It is in the losers' bracket."""
    optional: bool = False
    settled: bool = False
    winner: Slot = field(default_factory=Slot)
    loser: Slot = field(default_factory=Slot)


class Bracket(Struct, frozen=True):
    """Where a knockout stands."""

    tables: Round
    """The next round. Empty once the knockout is over."""
    places: dict[str, int]
    """The final place of each player who is out, and of everyone at the end. Places can be shared."""
    reasons: dict[str, str]
    """A sentence for each of those places."""
    ties: tuple[Tie, ...] = ()
    """The whole draw, each tie after those that lead to it. Empty where each round is seated afresh."""
    for_third: tuple[str, ...] = ()
    """Those who are out of the running for the title, and are still to play for third place."""

    @property
    def finished(self) -> bool:
        return not self.tables


def check_players(players: Sequence[str]) -> None:
    if len(players) > PLAYERS_MAX:
        raise PairingError(f"At most {PLAYERS_MAX} players can be paired, not {len(players)}.")
    for player, count in Counter(players).items():
        if count > 1:
            raise PairingError(f"The player {player[:60]!r} is listed {count} times.")
