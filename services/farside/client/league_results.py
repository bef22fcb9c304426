"""What the league's methods return. The protos say what each field means."""

from typing import Any

from msgspec import Struct

from farside.client.results import Clock, Player


class Profile(Struct, frozen=True):
    player_id: str
    name: str
    username: str
    bot: bool
    owner_id: str
    admin: bool
    banned: bool
    created_ms: int
    muted: bool = False
    name_locked: bool = False


class TokenInfo(Struct, frozen=True):
    token_id: str
    label: str
    created_ms: int
    current: bool


class Notices(Struct, frozen=True):
    service: str
    url: str
    after_s: int
    low_time_s: int


class Account(Struct, frozen=True):
    profile: Profile
    has_password: bool
    tokens: list[TokenInfo]
    bots: list[Player]
    notices: Notices | None


class Credentials(Struct, frozen=True):
    player_id: str
    token: str
    token_id: str
    name: str

    def __repr__(self) -> str:
        return f"Credentials(player_id={self.player_id!r}, token=...)"


class SignInLink(Struct, frozen=True):
    player_id: str
    code: str
    url: str
    expires_ms: int

    def __repr__(self) -> str:
        return f"SignInLink(player_id={self.player_id!r}, code=...)"


class Ticket(Struct, frozen=True):
    ticket_id: str
    status: str
    match_id: str
    game: str
    table_size: int
    clock: Clock
    rated: bool
    rating: int
    created_ms: int
    ended_ms: int
    bots_after_s: float | None
    reason: str
    rating_gap: int
    unrated_reason: str = ""


class Queue(Struct, frozen=True):
    game: str
    table_size: int
    clock: Clock
    rated: bool
    waiting: int


class Queues(Struct, frozen=True):
    queues: list[Queue]
    mine: list[Ticket]


class Rating(Struct, frozen=True):
    player: Player
    game: str
    rating: int
    mu: float
    sigma: float
    matches: int
    provisional: bool
    place: int


class RatingChange(Struct, frozen=True):
    match_id: str
    finished_ms: int
    rank: int
    rating: int
    change: int
    mu: float
    sigma: float


class SeatRating(Struct, frozen=True):
    seat: int
    player: Player
    rating: int
    change: int | None
    provisional: bool


class MatchRatings(Struct, frozen=True):
    status: str
    seats: list[SeatRating]


class HighScore(Struct, frozen=True):
    place: int
    score: int
    won: bool
    players: list[Player]
    match_id: str
    finished_ms: int
    options: Any


class ChatLine(Struct, frozen=True):
    line_id: str
    channel: str
    player: Player
    text: str
    sent_ms: int
    role: str = ""
    handle: str = ""


class Chat(Struct, frozen=True):
    lines: list[ChatLine]
    channel: str
    silenced: str
    off: bool
    muted: list[Player]
    audience: str = ""
    moderates: bool = False
    open_to_guests: bool = False


class Blocks(Struct, frozen=True):
    muted: list[Player]
    blocked: list[Player]


class Report(Struct, frozen=True):
    report_id: str
    reporter: Player
    player: Profile
    reported_name: str
    reason: str
    created_ms: int
    match_id: str
    event_id: str
    line_id: str
    evidence: list[ChatLine]
    withheld: str
    action: str
    note: str
    closed_by: Player | None
    closed_ms: int
