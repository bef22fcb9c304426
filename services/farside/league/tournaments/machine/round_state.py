"""The stages, rounds and tables of a tournament as they stand. Only `evolve` changes them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from farside.league import standings
from farside.league.pairing.third_place import THIRD_PLACE
from farside.league.tournaments.formats import format_of
from farside.league.tournaments.formats.base import Format, StagePlan
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.arena_state import Arena
from farside.league.tournaments.machine.settings import RoundTerms
from farside.outcomes.sides import seats_by_side
from farside.runtime.refusals import Refusal


@dataclass(slots=True)
class TableMatch:
    """One match of a table."""

    match_id: str
    round: int
    table: int
    entrants: tuple[int, ...]
    players: tuple[str, ...]
    terms: RoundTerms
    deal: str
    holidays_ms: tuple[int, ...]
    heard: ev.MatchHeard | None = None
    created: bool = False
    counted: bool = False
    set_aside: bool = False
    additions: int = 0
    sides: tuple[int, ...] = ()
    """For pairs: which of the `entrants` has each seat. `players` is by seat, and `heard` by entrant."""

    def seats_of(self, entrant: int) -> list[int]:
        return seats_by_side(self.sides, len(self.players))[self.entrants.index(entrant)]

    @property
    def is_live(self) -> bool:
        """As far as anyone may know."""
        return not (self.counted or self.set_aside)


class BracketResult(NamedTuple):
    """What a bracket takes from one of its tables."""

    order: tuple[int, ...]
    """The finishing order, with no tie left."""
    forfeited: frozenset[int] = frozenset()


class Occupant(NamedTuple):
    """Who had an entrant's place at some time, and how they stood."""

    player_id: str
    status: str


@dataclass(slots=True)
class RoundTable:
    number: int
    pairing: ev.Pairing
    advancing: int = 0
    """In a knockout: how many go through, or 1 in a final."""
    players: dict[int, str] = field(default_factory=dict)
    """Who sat for each entrant and any partner, from its release on. No later substitute changes it."""
    seat_by_ms: int = 0
    seated: set[int] = field(default_factory=set)
    forfeited: set[int] = field(default_factory=set)
    matches: list[TableMatch] = field(default_factory=list)
    outcome: ev.TableOutcome | None = None
    cause: str = ""
    outcomes: tuple[str, ...] = ()
    """How the result came about, and for each seat, in the words of a match's result. Empty if unknown."""
    ties: int = 0
    """How often a tie that a director entered has had it played again."""
    paused: bool = False
    replayed: bool = False
    first_match: int = 0
    """Where its matches begin since it was last replayed."""
    capped: bool = False
    fault: str = ""
    bracket_result: BracketResult | None = None
    """It is fixed here once the next round is released."""
    reports: dict[int, ev.ResultReported] = field(default_factory=dict)
    """Each seat's latest, until a director gives the result."""
    agreed: tuple[int, ...] = ()
    """Whose reports made its result."""
    scored: standings.Outcome | None = field(default=None, compare=False)
    """A cache of `points_of`'s. It goes when `outcome` changes."""

    @property
    def entrants(self) -> tuple[int, ...]:
        return self.pairing.entrants

    @property
    def is_for_third(self) -> bool:
        return self.pairing.label == THIRD_PLACE

    @property
    def is_open(self) -> bool:
        return self.outcome is None and not self.pairing.bye

    @property
    def is_disputed(self) -> bool:
        """Whether its reports differ from each other, or from its result."""
        if not self.reports:
            return False
        said: list[ev.ResultReported | ev.TableOutcome] = [
            *self.reports.values(),
            *filter(None, [self.outcome]),
        ]
        return len({each.ranks for each in said}) > 1 or len({each.scores for each in said} - {()}) > 1

    @property
    def live_match(self) -> TableMatch | None:
        return self.matches[-1] if self.matches and self.matches[-1].is_live else None

    @property
    def current_matches(self) -> list[TableMatch]:
        """Those since it was last replayed."""
        return self.matches[self.first_match :]

    @property
    def counted_matches(self) -> list[TableMatch]:
        return [match for match in self.matches if match.counted and not match.set_aside]

    @property
    def sat_out(self) -> set[int]:
        return set(self.entrants) - {entrant for match in self.counted_matches for entrant in match.entrants}

    @property
    def has_play(self) -> bool:
        """Whether a game that counts has been played at it."""
        if self.outcome:
            return not (self.outcome.void or self.outcome.unplayed)
        return bool(self.counted_matches or self.ties)


@dataclass(slots=True)
class Round:
    number: int
    stage: int
    name: str
    opens: ev.StageOpening | None
    tables: list[RoundTable] = field(default_factory=list)
    table_of: dict[int, RoundTable] = field(default_factory=dict)
    set_aside: list[TableMatch] = field(default_factory=list)
    """The matches of tables that were reseated."""
    terms: RoundTerms = field(default_factory=RoundTerms)
    forfeits_lose: bool = True
    serial: int = 0
    """Differs even between two releases of one round."""
    seated_at: int = 0
    """The revision at which it was released, or last reseated."""
    released_ms: int = 0
    ends_ms: int = 0
    held_ms: int | None = None
    """What is left on a timer that is stopped. `ends_ms` is then 0."""
    timer_waits: bool = False
    """It is stopped at its start."""
    warned: bool = False
    capped: bool = False
    finished: bool = False
    arena: Arena | None = None
    """In an arena, `tables` grows all the time, and `table_of` has each entrant's latest."""

    @property
    def open_tables(self) -> list[RoundTable]:
        if self.arena:
            return [self.tables[number - 1] for number in self.arena.open_tables]
        return [table for table in self.tables if table.is_open]

    def seat(self, pairings: tuple[ev.Pairing, ...]) -> None:
        self.tables = [RoundTable(number, pairing) for number, pairing in enumerate(pairings, 1)]
        self.index()

    def index(self) -> None:
        self.table_of = {entrant: table for table in self.tables for entrant in table.entrants}
        for table in self.tables:
            # A knockout's lone table is its final, which only one can win.
            table.advancing = table.pairing.advance if len(self.tables) > 1 else min(1, table.pairing.advance)

    def player_who_played(self, entrant: int) -> str:
        """Empty unless the entrant has a result from a game in this round."""
        if self.arena:
            return card.tally.player_id if (card := self.arena.cards.get(entrant)) else ""
        table = self.table_of.get(entrant)
        if table and table.outcome and table.has_play and table.outcome.ranks[table.entrants.index(entrant)]:
            return table.players[entrant]
        return ""

    def table(self, number: int) -> RoundTable:
        if not 1 <= number <= len(self.tables):
            raise Refusal("not_found", f"{self.name} has no table {number}.")
        return self.tables[number - 1]

    def of_group(self, group: int) -> list[RoundTable]:
        return [table for table in self.tables if table.pairing.group == group]

    def matches(self) -> Iterator[TableMatch]:
        yield from (match for table in self.tables for match in table.matches)
        yield from self.set_aside


@dataclass(slots=True)
class Stage:
    number: int
    plan: StagePlan
    groups: list[list[int]]
    """Each in seed order."""
    planned_rounds: int
    began_ms: int
    schedule: tuple[tuple[ev.Pairing, ...], ...]
    rounds: list[Round] = field(default_factory=list)
    finished_ms: int = 0
    rounds_logged: int = 0
    """How many rounds the log last said that it has."""
    occupants: dict[int, Occupant] = field(default_factory=dict)
    """Who had each place, as it finished."""
    left: set[int] = field(default_factory=set)
    """Who withdrew while it ran."""
    disqualified: set[int] = field(default_factory=set)
    teams: dict[int, int] = field(default_factory=dict)
    """For a league's season: each entrant's team, as it finished."""
    rankings: dict[bool, Any] = field(default_factory=dict, compare=False)
    """A cache of `ranking`'s, by whether the running round is counted."""
    is_boxed: bool = False

    @property
    def format(self) -> Format:
        return format_of(self.plan)

    @property
    def arena(self) -> Arena | None:
        return self.rounds[0].arena if self.rounds else None

    @property
    def is_knockout(self) -> bool:
        return self.format.lives > 0

    @property
    def has_play(self) -> bool:
        return any(table.has_play for played in self.rounds for table in played.tables)

    def round_name(self, number: int) -> str:
        """`number` counts within the stage."""
        kind = self.format
        # A hosted game's only round has its stage's name, which programs may rely on.
        if self.is_boxed and self.plan.name == kind.title and not (kind.continuous or kind.lives):
            return f"{self.plan.name}, round {number}"
        return kind.round_name(number, self.planned_rounds)

    def group_of(self, entrant: int) -> int:
        if arena := self.arena:
            return int(entrant in arena.cards)
        return next((number for number, group in enumerate(self.groups, 1) if entrant in group), 0)
