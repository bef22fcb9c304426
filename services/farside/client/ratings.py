"""The calls of ratings.proto."""

from collections.abc import Mapping
from typing import Any

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    HighScore,
    MatchRatings,
    Rating,
    RatingChange,
)


class RatingCalls(BaseClient):
    async def get_leaderboard(
        self, game: str, *, variant: str | None = None, limit: int = 50, offset: int = 0
    ) -> list[Rating]:
        answer = await self.call("GetLeaderboard", game=game, variant=variant, limit=limit, offset=offset)
        return typed(answer["ratings"], list[Rating])

    async def list_ratings(self, player: str, *, variants: bool = False) -> list[Rating]:
        """One for each standard game. With `variants`, those of the variants follow."""
        answer = await self.call("ListRatings", player_id=player)
        return typed(
            answer["ratings"] + (answer.get("variant_ratings", []) if variants else []), list[Rating]
        )

    async def get_rating_history(
        self, player: str, game: str, *, variant: str | None = None, limit: int = 50, offset: int = 0
    ) -> list[RatingChange]:
        answer = await self.call(
            "GetRatingHistory", player_id=player, game=game, variant=variant, limit=limit, offset=offset
        )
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
