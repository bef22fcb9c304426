"""The calls and types of ratings.proto."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from farside.client.base import BaseClient
from farside.client.results import Player, typed

__all__ = ["HighScore", "MatchRatings", "Rating", "RatingChange", "SeatRating"]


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
    place: str = ""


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


class RatingCalls(BaseClient):
    async def get_leaderboard(self, game: str, *, limit: int = 50, offset: int = 0) -> list[Rating]:
        return typed(
            (await self.call("GetLeaderboard", game=game, limit=limit, offset=offset))["ratings"],
            list[Rating],
        )

    async def list_ratings(self, player: str) -> list[Rating]:
        return typed((await self.call("ListRatings", player_id=player))["ratings"], list[Rating])

    async def get_rating_history(
        self, player: str, game: str, *, limit: int = 50, offset: int = 0
    ) -> list[RatingChange]:
        answer = await self.call("GetRatingHistory", player_id=player, game=game, limit=limit, offset=offset)
        return typed(answer["changes"], list[RatingChange])

    async def get_match_ratings(self, match_id: str) -> MatchRatings:
        """Each person's rating at a match, with its change once the status is "counted"."""
        return typed(await self.call("GetMatchRatings", match_id=match_id), MatchRatings)

    async def list_high_scores(
        self,
        game: str,
        *,
        table_size: int = 0,
        options: Mapping[str, Any] | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> list[HighScore]:
        answer = await self.call(
            "ListHighScores", game=game, table_size=table_size, options=options, limit=limit, offset=offset
        )
        return typed(answer["scores"], list[HighScore])
