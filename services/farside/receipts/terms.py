"""A match's set-up as its players are told it. Its hash is the set-up hash, so it can never change."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from farside.receipts.canonical import digest

MATCH_FIELDS: tuple[str, ...] = (
    "match_id",
    "created_ms",
    "game",
    "rules_version",
    "options",
    "clock",
    "players",
)
MATCH_FIELDS += ("ready_check_seats", "seed_hash")
"""Those of the API's `Match` that `terms_of` reads."""


class Terms(Struct, frozen=True):
    """All of it is public from the start. The seed comes in only as its hash, so nothing gives it away."""

    match_id: str
    created_ms: int
    game: str
    rules_version: int
    options: Any
    clock: dict[str, int | float]
    players: tuple[str, ...]
    """Ids, as they were at the start. Names can be changed or deleted, so they are left out."""
    unready: tuple[int, ...]
    seed_hash: str

    @property
    def hash(self) -> str:
        return digest(self)


def clock_terms(clock: Mapping[str, Any] | None) -> dict[str, int | float]:
    """Without its defaults, which the API spells out and a match file doesn't."""
    settings = (clock or {}).items()
    return {name: value for name, value in settings if value and (name, value) != ("timeouts_to_resign", 3)}


def terms_of(match: Mapping[str, Any]) -> Terms:
    """From the API's `Match`, as plain JSON."""
    return Terms(
        match["match_id"],
        match["created_ms"],
        match["game"],
        match["rules_version"],
        match["options"],
        clock_terms(match["clock"]),
        tuple(player["player_id"] for player in match["players"]),
        tuple(match.get("ready_check_seats", ())),
        match["seed_hash"],
    )
