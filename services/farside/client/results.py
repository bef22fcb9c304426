"""The types of table.proto, which says what each field means. Every service's answers use them.

Unknown fields are ignored, so an old client can talk to a newer server.
"""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from farside.runtime.refusals import Refusal

__all__ = [
    "Cancellation",
    "Clock",
    "ClockFace",
    "Frame",
    "Game",
    "Match",
    "MatchSettings",
    "OptionsCheck",
    "Player",
    "Preset",
    "ReadyCheck",
    "Result",
    "Verification",
]

T = TypeVar("T")
Move = dict[str, Any]
"""A move, or an offer, as plain JSON."""


def typed(plain: Any, kind: type[T]) -> T:
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError as error:
        raise Refusal("internal", f"The server's answer can't be read: {error}.") from None


class Player(Struct, frozen=True):
    player_id: str
    name: str
    bot: bool


class Preset(Struct, frozen=True):
    """A set of options, to give to `create_match` as it is or with changes."""

    name: str
    title: str
    summary: str
    options: dict[str, Any]


class OptionsCheck(Struct, frozen=True):
    fault: str
    """Empty if a match could be played."""
    option: str


class Game(Struct, frozen=True):
    id: str
    title: str
    summary: str
    credit: str
    min_players: int
    max_players: int
    real_time: bool
    rules_versions: list[int]
    options_schema: Any
    bots: list[str]
    presets: list[Preset] = []
    rated_table_sizes: list[int] = []
    rated_options: Any = None
    board_digest: str = ""
    board_files: list[str] = []


class Clock(Struct, frozen=True):
    """Each decision gets an allowance, and then draws on the seat's bank. All zero is no clock."""

    per_move_s: float = 0
    days_per_move: float = 0
    bank_s: float = 0
    increment_s: float = 0
    timeouts_to_resign: int | None = None


class Result(Struct, frozen=True):
    ranks: list[int]
    scores: list[int]
    ending: str
    won: bool | None
    rated: bool
    notes: list[str]
    outcomes: list[str] = []
    cause: str = ""
    winners: list[int] = []
    detail: str = ""
    tie_break: str = ""
    headline: str = ""
    reason: str = ""
    places: list[str] = []
    lines: list[str] = []
    verdicts: list[str] = []
    remarks: list[str] = []


class Cancellation(Struct, frozen=True):
    cause: str
    by: Player | None
    at_ms: int
    message: str


class MatchSettings(Struct, frozen=True):
    private: bool = False
    delay_s: float = 0
    casters: list[str] = []
    bot_pace_ms: int = 0


class Match(Struct, frozen=True):
    match_id: str
    game: str
    rules_version: int
    status: str
    players: list[Player]
    options: Any
    clock: Clock | None
    seed_hash: str
    created_ms: int
    finished_ms: int
    result: Result | None
    private: bool
    delay_s: float
    casters: list[Player]
    rated: bool
    event_id: str
    closed: bool
    seat: int | None
    your_move: bool
    held_reason: str
    invitation: str
    maker_id: str = ""
    lapses_ms: int = 0
    invited: list[Player] = []
    cancellation: Cancellation | None = None
    rematch_of: str = ""
    unrated_reason: str = ""
    unlisted_until_ms: int = 0
    settings: MatchSettings | None = None
    ready_check_seats: list[int] = []


class ClockFace(Struct, frozen=True):
    left_ms: int
    running: bool


class ReadyCheck(Struct, frozen=True):
    seats: list[int]
    left_ms: int
    running: bool


class Frame(Struct, frozen=True):
    """One viewer's news of a match. `events`, `view` and `offers` are the game's own JSON."""

    frame: int
    seat: int | None
    at_ms: int
    events: list[dict[str, Any]]
    log: list[str]
    view: Any
    move_number: int
    offers: list[Move]
    waiting_for: list[int]
    clocks: list[ClockFace]
    timers: dict[str, int]
    resigned: list[int]
    paused: bool
    result: Result | None
    remarks: list[str] = []
    warning: str = ""
    ready_check: ReadyCheck | None = None

    @property
    def awaited(self) -> bool:
        """Whether the match waits for this seat. One that isn't awaited can still have offers."""
        return self.seat in self.waiting_for


class Verification(Struct, frozen=True):
    verified: bool
    moves: int
    fault: str
