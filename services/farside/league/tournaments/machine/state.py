"""A tournament as it stands. Only `evolve` changes it. Everything is numbered from 1."""

from dataclasses import dataclass, field
from typing import NamedTuple

from farside.league.tournaments.formats.base import StagePlan
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import Round, Stage, TableMatch
from farside.league.tournaments.machine.settings import DAY_MS, GameInfo, RoundTerms, TournamentSettings
from farside.league.tournaments.machine.team_state import Teams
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
    disqualified: bool = False
    left_at: int = 0
    """The revision at which they last left."""
    holiday_spent_ms: int = 0
    seed: int = 0
    """From a series' table. Those who have one are seeded before any rating."""
    byes: dict[int, str] = field(default_factory=dict)
    team: int = 0
    team_fixed: bool = False
    """A director chose it."""
    team_choices: int = 0
    paused: str = ""
    """In an arena: why they get no table, as in `EntrantPaused`."""
    partner: int = 0
    """The first of a pair holds its place. The second has the status "partner", and is in no stage."""
    asked: str = ""
    """Whom they want as their partner, if not just anyone."""
    former_partner: str = ""
    absence: str = ""
    """As in `PartnerAbsent`."""
    own_rating: float | None = None
    """While `rating` is their pair's."""

    @property
    def is_hosted_bot(self) -> bool:
        return self.player_id.startswith(BOT_PREFIX)

    @property
    def is_in(self) -> bool:
        return self.status == "entered"

    @property
    def can_sit(self) -> bool:
        return self.status in ("entered", "filler")


class Effect(NamedTuple):
    """Something for another service to do. Each is safe to repeat, and a match's are done in order."""

    kind: str
    match_id: str
    seat: int | None = None
    ms: int = 0
    addition: int = 0
    ruling: ev.TableOutcome | None = None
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
    at_ms: int = 0
    is_first: bool = False
    """For a `ruling`: when it was given, and whether its match had none before."""
    sides: tuple[int, ...] = ()


class LoggedRecord(NamedTuple):
    record: ev.Record
    round_name: str
    """Of the round that it is about, or else of the latest at the time."""
    entrants: tuple[int, ...]
    """Whom it concerns."""
    players: tuple[str, ...]
    """Who they were at the time."""
    discarded_draft: bool
    outcomes: tuple[str, ...] = ()
    tiebreak_used: str = ""
    """For a result: how it ended for each seat, and what settled a tie."""
    team: int = 0
    in_arena: bool = False
    partners: tuple[str, ...] = ()
    """In an event of pairs: the second player that each of the `entrants` had, if any."""


@dataclass(slots=True)
class Channel:
    """How far a Discord or Slack webhook has been told. It has no service if the webhook is neither."""

    service: str = ""
    logged: int = 0
    posted_ms: int = 0
    delivery: str = ""
    due_ms: int = 0


@dataclass(slots=True)
class State:
    event_id: str
    settings: TournamentSettings
    game: GameInfo
    secret: str
    directors: tuple[str, ...]
    created_ms: int
    status: str = "registration"
    ended_early: bool = False
    """From a director's order on, even while the last results wait out their delay."""
    check_in_open: bool = False
    version: int = 0
    changed_ms: int = 0
    revision: int = 0
    """Counts only what can be seen, so that it tells nothing of a result that waits out its delay."""
    entrants: list[Entrant] = field(default_factory=list)
    by_player: dict[str, Entrant] = field(default_factory=dict)
    teams: Teams = field(default_factory=Teams)
    declined: set[tuple[str, str]] = field(default_factory=set)
    """Who asked to be whose partner, and was refused."""
    replaced: set[str] = field(default_factory=set)
    """Those whose place a substitute took."""
    people: set[str] = field(default_factory=set)
    """Everyone whose name may be shown."""
    invited: set[str] = field(default_factory=set)
    """The guests that the desk made, each with a personal link."""
    returned: set[str] = field(default_factory=set)
    """Those whom the desk had had before. It made none of them for this tournament."""
    desk_entries: dict[str, ev.Record] = field(default_factory=dict)
    """The latest order that gave each player a place which they hadn't asked for, oldest first."""
    merged: set[str] = field(default_factory=set)
    claims: dict[str, ev.PlaceClaimed] = field(default_factory=dict)
    """Each player's latest request for a place, until it is refused."""
    refused_claims: dict[str, int] = field(default_factory=dict)
    stages: list[Stage] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    """Those released."""
    draft: Round | None = None
    drafted: ev.RoundDrafted | None = None
    """The next round as it was last paired, before any director changed it."""
    draft_edit: ev.PairingsEdited | None = None
    """It outlasts its draft, so that it can be kept if the round is paired the same way again."""
    only_scores_changed: bool = True
    """Since the next round was last paired."""
    draft_basis: int = 0
    """Rises with whatever would make a pairing come out otherwise."""
    awaits_director: bool = False
    """The next round waits for a director, whatever the settings say."""
    stalled: str = ""
    next_ms: int = 0
    fixture_anchor: tuple[int, int] = (0, 0)
    """As `calendar.anchor` gave it at the latest release."""
    paused_ms: int = 0
    interrupted_ms: int = 0
    """An outage that began by then has been made up for."""
    terms: dict[int, RoundTerms] = field(default_factory=dict)
    matches: dict[str, TableMatch] = field(default_factory=dict)
    effects: dict[int, Effect] = field(default_factory=dict)
    effects_added: int = 0
    ruled: set[str] = field(default_factory=set)
    disputes: dict[tuple[int, int], None] = field(default_factory=dict)
    """The round and number of each table that has ever been disputed."""
    webhook: tuple[str, str] = ("", "")
    channel: Channel = field(default_factory=Channel)
    series: ev.SeriesSet | None = None
    passed_over: tuple[int, ...] = ()
    seeded: tuple[str, ...] = ()
    requests: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """The desk requests that were carried out, and the entrants that each concerned."""
    log: list[LoggedRecord] = field(default_factory=list)

    @property
    def is_over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def series_id(self) -> str:
        return self.series.series_id if self.series and not self.series.removed else ""

    @property
    def is_final(self) -> bool:
        """Of a series."""
        return bool(self.series and self.series.final)

    @property
    def running_round(self) -> Round | None:
        return self.rounds[-1] if self.rounds and not self.rounds[-1].finished else None

    @property
    def running_stage(self) -> Stage | None:
        return self.stages[-1] if self.stages and not self.stages[-1].finished_ms else None

    @property
    def current_plan(self) -> StagePlan | None:
        """Of the running stage, or else of the next."""
        stage = self.running_stage
        return stage.plan if stage else self.settings.plan(len(self.stages) + 1)

    def add_effect(self, effect: Effect) -> None:
        if effect.kind == "rule" and self.settings.boxed_game:
            # Ratings and histories are of hosted games alone.
            return
        if effect.ruling:
            effect = effect._replace(at_ms=self.changed_ms, is_first=effect.match_id not in self.ruled)
            self.ruled.add(effect.match_id)
        self.effects_added += 1
        self.effects[self.effects_added] = effect

    def entrant(self, number: int) -> Entrant:
        if not 1 <= number <= len(self.entrants):
            raise Refusal("not_found", f"There is no entrant {number}.")
        return self.entrants[number - 1]

    def place(self, entrant: Entrant) -> Entrant:
        """Whoever holds their place: themselves, or the first of their pair."""
        return self.entrant(entrant.partner) if entrant.status == "partner" else entrant

    def members(self, entrant: Entrant) -> list[Entrant]:
        """Themselves, or both of their pair, with the first first."""
        first = self.place(entrant)
        return [first, self.entrant(first.partner)] if first.partner else [first]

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

    def round_name(self, number: int) -> str:
        """The one name that people are shown. For a round still to be paired, the name that it will have."""
        if 0 < number <= len(self.rounds):
            return self.rounds[number - 1].name
        if self.draft and self.draft.number == number:
            return self.draft.name
        stage = self.running_stage
        if stage and not stage.is_knockout and 0 <= number - stage.rounds[0].number < stage.planned_rounds:
            return stage.round_name(number - stage.rounds[0].number + 1)
        return f"Round {number} of the event"

    def last_stage_of(self, entrant: int) -> Stage | None:
        return next((stage for stage in reversed(self.stages) if stage.group_of(entrant)), None)

    def with_status(self, status: str) -> list[Entrant]:
        return [entrant for entrant in self.entrants if entrant.status == status]

    def waiting_list(self) -> list[Entrant]:
        return sorted(self.with_status("waiting"), key=lambda entrant: entrant.queued)

    def holiday_left_ms(self, entrant: Entrant) -> int:
        league = self.settings.league
        if league is None or entrant.is_hosted_bot:
            return 0
        return max(0, round(league.holiday_days * DAY_MS) - entrant.holiday_spent_ms)
