"""An event as it stands. Only `evolve` changes it. Everything is numbered from 1."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from farside.league import standings
from farside.league.events.machine.facts import (
    MatchHeard,
    Opening,
    Outcome,
    Pairing,
    PairingsEdited,
    PlaceClaimed,
    Record,
    RoundDrafted,
)
from farside.league.events.machine.settings import DAY_MS, KNOCKOUTS, GameCard, Settings, StagePlan, Terms
from farside.outcomes import Ruling
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX


@dataclass(slots=True)
class Entrant:
    number: int
    player_id: str
    status: str
    rating: float | None
    vouched: bool
    checked_in: bool
    queued: int
    """Orders the waiting list."""
    no_shows: int = 0
    leaving: bool = False
    barred: bool = False
    """Withdrawn by a director."""
    holiday_spent_ms: int = 0
    byes: dict[int, str] = field(default_factory=dict)

    @property
    def is_hosted_bot(self) -> bool:
        return self.player_id.startswith(BOT_PREFIX)

    @property
    def is_in(self) -> bool:
        return self.status == "entered"


@dataclass(slots=True)
class Leg:
    """One match of a table."""

    match_id: str
    round: int
    table: int
    entrants: tuple[int, ...]
    players: tuple[str, ...]
    terms: Terms
    deal: str
    holidays_ms: tuple[int, ...]
    heard: MatchHeard | None = None
    created: bool = False
    counted: bool = False
    set_aside: bool = False
    additions: int = 0

    @property
    def is_live(self) -> bool:
        """As far as anyone may know."""
        return not (self.counted or self.set_aside)


@dataclass(slots=True)
class Table:
    number: int
    pairing: Pairing
    seat_by_ms: int = 0
    seated: set[int] = field(default_factory=set)
    forfeited: set[int] = field(default_factory=set)
    legs: list[Leg] = field(default_factory=list)
    outcome: Outcome | None = None
    paused: bool = False
    replayed: bool = False
    first_leg: int = 0
    """Where its legs begin since it was last replayed."""
    capped: bool = False
    fault: str = ""
    order: tuple[int, ...] | None = None
    """A knockout table's finishing order. It is fixed here once the next round is released."""
    scored: standings.Outcome | None = field(default=None, compare=False)
    """A cache of `points_of`'s. It goes when `outcome` changes."""

    @property
    def entrants(self) -> tuple[int, ...]:
        return self.pairing.entrants

    @property
    def is_open(self) -> bool:
        return self.outcome is None and not self.pairing.bye

    @property
    def live_leg(self) -> Leg | None:
        return self.legs[-1] if self.legs and self.legs[-1].is_live else None

    @property
    def counted_legs(self) -> list[Leg]:
        return [leg for leg in self.legs if leg.counted and not leg.set_aside]


@dataclass(slots=True)
class Round:
    number: int
    stage: int
    name: str
    opens: Opening | None
    tables: list[Table] = field(default_factory=list)
    table_of: dict[int, Table] = field(default_factory=dict)
    terms: Terms = field(default_factory=Terms)
    serial: int = 0
    """Differs even between two releases of one round."""
    released_ms: int = 0
    ends_ms: int = 0
    warned: bool = False
    capped: bool = False
    finished: bool = False

    def seat(self, pairings: tuple[Pairing, ...]) -> None:
        self.tables = [Table(number, pairing) for number, pairing in enumerate(pairings, 1)]
        self.table_of = {entrant: table for table in self.tables for entrant in table.entrants}

    def table(self, number: int) -> Table:
        if not 1 <= number <= len(self.tables):
            raise Refusal("not_found", f"Round {self.number} has no table {number}.")
        return self.tables[number - 1]

    def legs(self) -> Iterator[Leg]:
        return (leg for table in self.tables for leg in table.legs)


@dataclass(slots=True)
class Stage:
    number: int
    plan: StagePlan
    groups: list[list[int]]
    """Each in seed order."""
    planned_rounds: int
    began_ms: int
    schedule: tuple[tuple[Pairing, ...], ...]
    rounds: list[Round] = field(default_factory=list)
    finished_ms: int = 0
    rankings: dict[bool, Any] = field(default_factory=dict, compare=False)
    """A cache of `ranking`'s, by whether the running round is counted."""

    @property
    def is_knockout(self) -> bool:
        return self.plan.format in KNOCKOUTS

    def group_of(self, entrant: int) -> int:
        return next((number for number, group in enumerate(self.groups, 1) if entrant in group), 0)


class Order(NamedTuple):
    """Something to have another service do. Each is safe to repeat, and a match's are done in order."""

    kind: str
    match_id: str
    seat: int | None = None
    ms: int = 0
    addition: int = 0
    ruling: Outcome | None = None
    """For "rule": in the match's seat order."""
    players: tuple[str, ...] = ()
    by: str = ""
    topic: str = ""
    """For "announce", with the round and the table that it is about."""
    round: int = 0
    table: int = 0
    cause: str = ""
    """For "resign" and "call_off", as in DirectRequest."""
    shown: Ruling | None = None
    """For "rule": what the match's readers are told. With no `ruling`, ratings are left alone."""


class Logged(NamedTuple):
    record: Record
    round: int
    """The latest round released at the time."""
    entrants: tuple[int, ...]
    """Whom it concerns."""
    discarded_draft: bool


@dataclass(slots=True)
class State:
    event_id: str
    settings: Settings
    game: GameCard
    secret: str
    directors: tuple[str, ...]
    created_ms: int
    status: str = "registration"
    ended_early: bool = False
    check_in_open: bool = False
    version: int = 0
    revision: int = 0
    """Counts only what can be seen, so that it tells nothing of a result that waits out its delay."""
    entrants: list[Entrant] = field(default_factory=list)
    by_player: dict[str, Entrant] = field(default_factory=dict)
    people: set[str] = field(default_factory=set)
    """Everyone whose name may be shown."""
    invited: set[str] = field(default_factory=set)
    """The guests that the desk made, each with a personal link."""
    claims: dict[str, PlaceClaimed] = field(default_factory=dict)
    """Each player's latest request for a place, until it is refused."""
    refused_claims: dict[str, int] = field(default_factory=dict)
    stages: list[Stage] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    """Those released."""
    draft: Round | None = None
    drafted: RoundDrafted | None = None
    """The next round as it was last paired, before any director changed it."""
    draft_edit: PairingsEdited | None = None
    """It outlasts its draft, so that it can be kept if the round is paired the same way again."""
    only_scores_changed: bool = True
    """Since the next round was last paired."""
    draft_basis: int = 0
    """Rises with whatever would make a pairing come out otherwise."""
    held: bool = False
    """The next round waits for a director, whatever the settings say."""
    stalled: str = ""
    next_ms: int = 0
    paused_ms: int = 0
    interrupted_ms: int = 0
    """An outage that began by then has been made up for."""
    terms: dict[int, Terms] = field(default_factory=dict)
    legs: dict[str, Leg] = field(default_factory=dict)
    orders: dict[int, Order] = field(default_factory=dict)
    orders_given: int = 0
    webhook: tuple[str, str] = ("", "")
    requests: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The desk requests that were carried out, and the entrants that each concerned."""
    log: list[Logged] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def running_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].finished else None

    @property
    def running_stage(self) -> Stage | None:
        return self.stages[-1] if self.stages and not self.stages[-1].finished_ms else None

    def give(self, order: Order) -> None:
        self.orders_given += 1
        self.orders[self.orders_given] = order

    def entrant(self, number: int) -> Entrant:
        if not 1 <= number <= len(self.entrants):
            raise Refusal("not_found", f"There is no entrant {number}.")
        return self.entrants[number - 1]

    def round(self, number: int) -> Round:
        """A released round. 0 is the latest."""
        if not (self.rounds and 0 <= number <= len(self.rounds)):
            raise Refusal("not_found", f"Round {number or 1} hasn't been released.")
        return self.rounds[number - 1]

    def stage(self, number: int) -> Stage:
        """A stage that has begun. 0 is the latest."""
        if not (self.stages and 0 <= number <= len(self.stages)):
            word = "Season" if self.settings.league else "Stage"
            raise Refusal("not_found", f"{word} {number or 1} hasn't begun.")
        return self.stages[number - 1]

    def with_status(self, status: str) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.status == status]

    def waiting_list(self) -> list[Entrant]:
        return sorted(self.with_status("waiting"), key=lambda entrant: entrant.queued)

    def holiday_left_ms(self, entrant: Entrant) -> int:
        league = self.settings.league
        if league is None or entrant.is_hosted_bot:
            return 0
        return max(0, round(league.holiday_days * DAY_MS) - entrant.holiday_spent_ms)
