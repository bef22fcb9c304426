"""The records of a tournament's stream. These are stored formats: only add to them.

They hold player ids and never players' names, so that a deleted account's name goes.
"""

from msgspec import Struct, field

from farside.league.tournaments.machine.settings import GameInfo, RoundTerms, TournamentSettings


class Event(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=True):
    pass


# Setting up.


class Created(Event, frozen=True):
    event_id: str
    settings: TournamentSettings
    game: GameInfo
    director: str
    secret: str
    """Shared deals are derived from it."""


class SettingsChanged(Event, frozen=True):
    settings: TournamentSettings
    game: GameInfo
    changed: tuple[str, ...]


class DirectorsSet(Event, frozen=True):
    directors: tuple[str, ...]


class WebhookSet(Event, frozen=True):
    url: str
    secret: str
    service: str = ""
    """One of discord and slack, which get readable posts. Otherwise it gets signed JSON."""


class Posted(Event, frozen=True):
    """The channel has been told of the log's first entries."""

    logged: int
    delivery: str
    """The id of its latest delivery."""


class FromSeries(Struct, frozen=True):
    """What a series gives the events that it makes."""

    settings: TournamentSettings
    game: GameInfo
    directors: tuple[str, ...]
    webhook: tuple[str, str, str]
    """The fields of WebhookSet."""


class SeriesSet(Event, frozen=True):
    """It is in this series, and has taken in that version of it."""

    series_id: str
    version: int
    final: bool = False
    given: FromSeries | None = None
    removed: bool = False
    name: str = ""
    renamed: bool = False
    """Only the series' name is new."""


class Seeded(Event, frozen=True):
    """A final's field, in the order of its series' table."""

    players: tuple[str, ...]
    passed_over: tuple[int, ...] = ()
    """The places in that table whose players made room for later ones."""


# Entrants.


class Entered(Event, frozen=True):
    player_id: str
    status: str
    rating: float | None = None
    vouched: bool = False
    """They entered by themselves, or the desk made their account, so a director may give them a new link."""
    checked_in: bool = False
    group: int = 0
    """The group of the running stage that a late entrant joins."""
    team: str = ""
    returning: bool = False
    """The director or the series had had them before."""
    listed: bool = False
    """They return as a guest that a desk made, so their place can be asked for."""


class Admitted(Event, frozen=True):
    """From the waiting list, or back after leaving."""

    entrant: int
    status: str = "entered"
    group: int = 0
    rejoins: bool = False
    """Nothing has been paired since they left, so the latest stage takes them back as if they hadn't."""
    partner: int = 0
    """They are let in because they now have this partner."""


class PartnerAsked(Event, frozen=True):
    entrant: int
    player_id: str
    """Empty for anyone."""


class PartnerDeclined(Event, frozen=True):
    asker: str
    player_id: str


class Parted(Event, frozen=True):
    entrant: int


class PartnerAbsent(Event, frozen=True):
    """One player of a pair. What follows for the pair is stored with it."""

    entrant: int
    absence: str
    """"left" the event, "leaving" it after this season, "away" from an arena's page, or "" once back."""


class CheckInOpened(Event, frozen=True):
    pass


class CheckedIn(Event, frozen=True):
    entrant: int


class Withdrawn(Event, frozen=True):
    entrant: int
    cause: str = ""
    """"absent" at the start, "no_show", "disqualified", or "" for a choice."""


class LeavingAfterSeason(Event, frozen=True):
    entrant: int


class Substituted(Event, frozen=True):
    entrant: int
    old_player_id: str
    player_id: str
    vouched: bool = False
    returning: bool = False
    listed: bool = False


class PlayersMerged(Event, frozen=True):
    """All that one record of a person had here is now their other record's."""

    old_player_id: str
    player_id: str


class ByeGranted(Event, frozen=True):
    entrant: int
    round: int
    worth: str


class TeamSet(Event, frozen=True):
    entrant: int
    team: str
    """As it was typed. Several acts are decided from one state, so only `evolve` can number a new team."""


class TeamRenamed(Event, frozen=True):
    team: int
    name: str
    """Another team's name merges the two, and none removes it."""


class LinkReissued(Event, frozen=True):
    entrant: int


class PlaceClaimed(Event, frozen=True):
    """A claim that is granted ends in `Substituted`."""

    player_id: str
    entrant: int


class ClaimRefused(Event, frozen=True):
    player_id: str
    entrant: int


# Rounds.


class Started(Event, frozen=True):
    pass


class Pairing(Struct, frozen=True, omit_defaults=True):
    entrants: tuple[int, ...]
    group: int = 1
    bye: str = ""
    """For a table of one: "pairing" (worth a win), "half", "zero", or "rest" (which isn't counted)."""
    label: str = ""
    advance: int = 0
    """In a knockout: how many of the table win through."""
    why: str = ""


class StageOpening(Struct, frozen=True):
    """The field of a new stage: each group in seed order."""

    groups: tuple[tuple[int, ...], ...]
    rounds: int
    schedule: tuple[tuple[Pairing, ...], ...] = ()
    """A rotation's rounds, planned ahead. A group keeps to them until somebody joins or leaves it."""


class RoundDrafted(Event, frozen=True):
    round: int
    name: str
    pairings: tuple[Pairing, ...]
    opens: StageOpening | None = None
    edits: str = ""
    """What became of a director's changes to the draft that this one replaces: "kept" or "lost"."""
    forfeits_lose: bool = False
    """Format 1 lacks it, and filled a knockout table's places in the next round even from its forfeits."""


class TablesReseated(Event, frozen=True):
    """The whole of the running round, after a correction. Tables with the same pairing play on."""

    round: int
    name: str
    pairings: tuple[Pairing, ...]


class RoundsSet(Event, frozen=True):
    """The running stage has too few players for the rounds asked of it, or has more again."""

    rounds: int
    asked: int
    stage_name: str


class PairingsEdited(Event, frozen=True):
    round: int
    pairings: tuple[Pairing, ...]
    opens: StageOpening | None = None


class TermsSet(Event, frozen=True):
    round: int
    terms: RoundTerms


class RoundReleased(Event, frozen=True):
    round: int
    terms: RoundTerms


class RoundTakenBack(Event, frozen=True):
    round: int


class CapWarned(Event, frozen=True):
    round: int


class CapReached(Event, frozen=True):
    round: int


class RoundFinished(Event, frozen=True):
    round: int


class StageFinished(Event, frozen=True):
    stage: int
    cause: str = ""


class StageDropped(Event, frozen=True):
    """The tournament was ended before anything was played in it."""

    stage: int


class EndOrdered(Event, frozen=True):
    """The tournament ends once its last results have waited out their delay."""


class Stalled(Event, frozen=True):
    """Nothing can be paired until the field or the settings change."""

    cause: str


class Ended(Event, frozen=True):
    status: str
    cause: str = ""


class Paused(Event, frozen=True):
    table: int = 0


class Resumed(Event, frozen=True):
    table: int = 0


class Interrupted(Event, frozen=True):
    """No league service ran between these times, so nobody could check in or take a seat."""

    began_ms: int
    ended_ms: int


class TimeAdded(Event, frozen=True):
    ms: int
    table: int = 0
    entrant: int = 0


# Tables.


class SeatTaken(Event, frozen=True):
    entrant: int


class Forfeited(Event, frozen=True):
    table: int
    entrants: tuple[int, ...]


class MatchBegun(Event, frozen=True):
    """It is stored before the match service is asked, so that asking can be repeated."""

    table: int
    match_id: str
    entrants: tuple[int, ...]
    deal: str = ""
    """Matches that name the same deal get the same seed."""


class MatchRefused(Event, frozen=True):
    match_id: str
    cause: str


class MatchHeard(Event, frozen=True):
    """A result that nothing may show until it is counted."""

    match_id: str
    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    public_ms: int
    banks_ms: tuple[int, ...] = ()
    """What each seat's bank held at the end, if there were holidays in it."""
    ending: str = ""
    """As in the match's result. Format 1 lacks it."""
    outcomes: tuple[str, ...] = ()
    """As in the match's result, if any seat left before the end."""
    nobody_won: bool = False
    finished_ms: int = 0
    """Kept only in a tournament with an arena."""


class MatchCounted(Event, frozen=True):
    match_id: str


class TableOutcome(Struct, frozen=True, omit_defaults=True):
    """A table's result, in the order of its entrants. A rank of 0 is a forfeit."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    void: bool = False
    unplayed: bool = False
    note: str = ""


class TableDecided(Event, frozen=True):
    round: int
    table: int
    outcome: TableOutcome
    follows: bool = False
    """A bracket follows this result, so a tied match is told how the tie went."""


class TableRuled(Event, frozen=True):
    round: int
    table: int
    outcome: TableOutcome
    corrects: bool = False
    follows: bool = False
    """As for TableDecided, even if later rounds have been released."""
    reopens: bool = False
    """The finished knockout has more to play after all."""
    agreed: tuple[int, ...] = ()
    """The entrants whose reports made it, the first to report first. Empty for a director's."""


class TableReplayed(Event, frozen=True):
    round: int
    table: int
    tie: bool = False
    """It is played again to settle a tie, so what was played stays rated."""


# Play in person.


class ResultReported(Event, frozen=True):
    round: int
    table: int
    entrant: int
    ranks: tuple[int, ...]
    scores: tuple[int, ...] = ()


class ReportWithdrawn(Event, frozen=True):
    round: int
    table: int
    entrant: int


class TableDisputed(Event, frozen=True):
    round: int
    table: int


class TimerSet(Event, frozen=True):
    round: int
    action: str
    length_ms: int = 0


# Arenas.


class TableFormed(Event, frozen=True):
    """The next table of the running arena."""

    entrants: tuple[int, ...]
    why: str = ""


class BellRung(Event, frozen=True):
    round: int


class EntrantPaused(Event, frozen=True):
    entrant: int
    cause: str
    """"asked", "desk", "away" from their page, "no_show" or "out_of_time"."""


class EntrantResumed(Event, frozen=True):
    entrant: int
    cause: str
    """Of the pause."""


# Effects.


class OrdersDone(Event, frozen=True):
    """These effects have been carried out."""

    orders: tuple[int, ...]


AnyEvent = (
    Created | SettingsChanged | DirectorsSet | WebhookSet | Posted | SeriesSet | Seeded | Entered | Admitted
    | CheckInOpened | CheckedIn | Withdrawn | LeavingAfterSeason | Substituted | PlayersMerged | ByeGranted
    | TeamSet | TeamRenamed | LinkReissued | PlaceClaimed | ClaimRefused | Started | RoundDrafted
    | TablesReseated | RoundsSet | PairingsEdited | TermsSet | RoundReleased | RoundTakenBack | CapWarned
    | CapReached | RoundFinished | StageFinished | StageDropped | EndOrdered | Stalled | Ended | Paused
    | Resumed | Interrupted | TimeAdded | SeatTaken | Forfeited | MatchBegun | MatchRefused | MatchHeard
    | MatchCounted | TableDecided | TableRuled | TableReplayed | ResultReported | ReportWithdrawn
    | TableDisputed | TimerSet | TableFormed | BellRung | EntrantPaused | EntrantResumed | OrdersDone
    | PartnerAsked | PartnerDeclined | Parted | PartnerAbsent
)  # fmt: skip


class Record(Struct, frozen=True, omit_defaults=True):
    at_ms: int
    event: AnyEvent = field(name="fact")
    by: str = ""
    """Who gave the command. Empty where the tournament acted by itself."""
    desk: bool = False
    why: str = ""
    request: str = ""
