"""The records of a series' stream. These are stored formats: only add to them. They hold no player's name."""

from msgspec import Struct

from farside.league.series.dates import Calendar
from farside.league.tournaments.machine.settings import GameInfo, TournamentSettings


class Plan(Struct, frozen=True):
    """All that its directors choose. series.proto says what each field means."""

    name: str
    settings: TournamentSettings
    game: GameInfo
    calendar: Calendar
    ahead: int
    duration_s: float
    points: tuple[float, ...]
    best: int
    directors: tuple[str, ...]
    webhook: tuple[str, str, str] = ("", "", "")


class Final(Struct, frozen=True):
    players: int
    settings: TournamentSettings
    game: GameInfo


class Change(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=True):
    pass


class Created(Change, frozen=True):
    series_id: str
    plan: Plan


class PlanChanged(Change, frozen=True):
    plan: Plan


class StatusSet(Change, frozen=True):
    status: str
    note: str = ""


class DateSkipped(Change, frozen=True):
    date: str


class DateRestored(Change, frozen=True):
    date: str


class EventPlanned(Change, frozen=True):
    """It is stored before the event is made, so that making it can be repeated."""

    event_id: str
    date: str
    starts_ms: int


class FinalPlanned(Change, frozen=True):
    event_id: str
    final: Final


class EventMoved(Change, frozen=True):
    event_id: str
    date: str
    starts_ms: int


class EventCancelled(Change, frozen=True):
    event_id: str
    cause: str


class EventAdded(Change, frozen=True):
    event_id: str


class EventRemoved(Change, frozen=True):
    event_id: str


class EventsUpdated(Change, frozen=True):
    """These events have taken in all that the series said of them by that version."""

    event_ids: tuple[str, ...]
    version: int


class Posted(Change, frozen=True):
    """What its channel has been told."""

    version: int = 0
    """All the news up to this one."""
    table: str = ""
    """A digest of the top of the season table."""
    events: str = ""
    """A digest of which events that table was over."""
    delivery: str = ""


AnyChange = (
    Created | PlanChanged | StatusSet | DateSkipped | DateRestored | EventPlanned | FinalPlanned | EventMoved
    | EventCancelled | EventAdded | EventRemoved | EventsUpdated | Posted
)  # fmt: skip


class Record(Struct, frozen=True, omit_defaults=True):
    at_ms: int
    change: AnyChange
    by: str = ""
    """Empty where the series acted by itself."""
    request: str = ""
