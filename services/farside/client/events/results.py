"""The types of event_types.proto, which says what each field means."""

from typing import Any

from msgspec import Struct

from farside.client.results import Player

__all__ = [
    "Claim",
    "Entrant",
    "Event",
    "GroupStandings",
    "LogEntry",
    "Paging",
    "Place",
    "Podium",
    "Round",
    "Stage",
    "Standing",
    "Table",
    "TableMatch",
    "TableSeat",
]


class Entrant(Struct, frozen=True):
    entrant: int
    player: Player
    status: str
    checked_in: bool
    rating: float | None
    stamp: str = ""
    shares_name: bool = False
    disqualified: bool = False
    replaced: bool = False


class TableSeat(Struct, frozen=True):
    entrant: Entrant
    rank: int
    points: float
    score: int
    seated: bool
    forfeited: bool
    advances: bool
    outcome: str = ""
    remark: str = ""
    won: bool = False


class TableMatch(Struct, frozen=True):
    match_id: str
    entrants: list[int]
    ranks: list[int]
    scores: list[int]
    set_aside: bool


class Table(Struct, frozen=True):
    round: int
    table: int
    group: int
    label: str
    status: str
    seats: list[TableSeat]
    matches: list[TableMatch]
    note: str
    paused: bool
    stamp: str = ""
    round_name: str = ""
    cause: str = ""
    final: bool = False


class Paging(Struct, frozen=True):
    offset: int
    total: int


class Round(Struct, frozen=True):
    round: int
    stage: int
    name: str
    status: str
    starts_ms: int
    ends_ms: int
    warned: bool
    terms: dict[str, Any]
    tables_left: int
    tables: list[Table]
    stamp: str = ""
    paging: Paging | None = None


class Stage(Struct, frozen=True):
    stage: int
    name: str
    format: str
    table_size: int
    groups: list[str]
    first_round: int
    rounds_released: int
    rounds: int
    began_ms: int
    finished_ms: int
    winners: list[Entrant]
    round_names: list[str] = []
    layout: str = ""
    note: str = ""


class Place(Struct, frozen=True):
    entrant: Entrant | None
    action: str
    advice: str
    match_id: str
    table: Table | None
    deadline_ms: int
    warned: bool
    stage: int
    group: int
    rank: int
    points: float
    waiting_position: int
    holiday_days_left: float
    standing: "Standing | None" = None
    may_ask_back: bool = False


class LogEntry(Struct, frozen=True):
    number: int
    at_ms: int
    kind: str
    text: str
    by: Player | None
    reason: str


class Claim(Struct, frozen=True):
    entrant: Entrant
    player: Player
    refused: bool


class Standing(Struct, frozen=True):
    rank: int
    entrant: Entrant
    seed: int
    points: float
    tiebreaks: list[float]
    played: int
    fate: str
    placed: bool = True
    shares_rank: bool = False
    tied_at_line: bool = False


class GroupStandings(Struct, frozen=True):
    group: int
    name: str
    rows: list[Standing]


class Podium(Struct, frozen=True):
    stage: int
    groups: list[GroupStandings]


class Event(Struct, frozen=True):
    event_id: str
    kind: str
    status: str
    settings: dict[str, Any]
    directors: list[Player]
    created_ms: int
    revision: int
    entrants: int
    waiting: int
    check_in_open: bool
    paused: bool
    stages: list[Stage]
    round: Round | None
    headline: str
    next_ms: int
    winners: list[Entrant]
    you_direct: bool
    you: Place | None
    webhook_url: str
    stamp: str = ""
    claims: list[Claim] = []
    namesakes: list[Entrant] = []
    your_news: list[LogEntry] = []
    format_text: str = ""
    podium: Podium | None = None
    webhook_trouble: str = ""
