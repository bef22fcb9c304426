"""RatingService. Each instance folds the results for itself, so nothing stored can drift from them."""

import asyncio
import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

from farside.league.players.directory import Players
from farside.league.ratings.model import MU, AllRatings, GameRatings, displayed
from farside.league.ratings.seats import ratings_at
from farside.outcomes.wording import ordinal
from farside.runtime import proto_json
from farside.runtime.callers import Caller
from farside.runtime.inputs import page_slice
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import matches
from farside.store.connection import Store
from farside.store.league import player_index
from farside.store.league.games import GameCatalog
from farside.store.league.results import ResultStream
from farside.store.players import revision
from farside.v1 import ratings_pb2 as pb
from farside.v1.table_pb2 import Player

RATED_AT_A_STRETCH_MAX = 50

T = TypeVar("T")

_read_options = lru_cache(maxsize=1024)(json.loads)


def _page(items: Sequence[T], request: Any) -> list[tuple[int, T]]:
    """Each with its index."""
    return list(enumerate(items[page_slice(request.offset, request.limit)], request.offset))


def _rating(game_id: str, game: GameRatings, player_id: str, place: int) -> pb.Rating:
    history = game.histories[player_id]
    return pb.Rating(
        player=Player(player_id=player_id),
        game=game_id,
        rating=displayed(history[-1].mu),
        mu=history[-1].mu,
        sigma=history[-1].sigma,
        matches=len(history),
        provisional=game.is_provisional(player_id),
        place=place,
    )


class Ratings:
    """After `catch_up`, read the ratings before the next await: another call may then change them."""

    def __init__(self, store: Store, results: ResultStream, players: Players, games: GameCatalog) -> None:
        self._store, self._results, self._players, self._games = store, results, players, games
        self._all = AllRatings()
        self._position = 0
        self._lock = asyncio.Lock()
        self._settled = False
        self._unlisted: tuple[int, set[str]] = (-1, set())

    async def catch_up(self) -> None:
        async with self._lock:
            while records := await self._results.read(self._position):
                self._settled = False
                for record in records:
                    self._all.take(record)
                self._position += len(records)
            # A correction can set a long history rolling, and other calls must not wait for that.
            while not self._all.settle(RATED_AT_A_STRETCH_MAX):  # noqa: ASYNC110
                await asyncio.sleep(0)
            self._settled = True

    async def rating(self, player_id: str, game_id: str) -> int | None:
        """It may be half a second behind."""
        if not self._settled:
            await self.catch_up()
        game = self._all.games.get(game_id)
        return displayed(game.histories[player_id][-1].mu) if game and player_id in game.histories else None

    async def get_leaderboard(
        self, _: Caller, request: pb.GetLeaderboardRequest
    ) -> pb.GetLeaderboardResponse:
        await self._games.get(request.game)
        unlisted = await self._read_unlisted()
        await self.catch_up()
        game = self._all.games.get(request.game) or GameRatings()
        board = [player for player in game.order() if player not in unlisted]
        ratings = [_rating(request.game, game, player, index + 1) for index, player in _page(board, request)]
        await self._players.fill_in(rating.player for rating in ratings)
        return pb.GetLeaderboardResponse(ratings=ratings, total=len(board))

    async def list_ratings(self, _: Caller, request: pb.ListRatingsRequest) -> pb.ListRatingsResponse:
        player_id = (await self._players.find(request.player_id))[1].player_id
        unlisted = await self._read_unlisted()
        await self.catch_up()
        ratings = []
        for game_id, game in sorted(self._all.games.items()):
            if player_id in game.histories:
                board = [player for player in game.order() if player not in unlisted]
                place = 0 if player_id in unlisted else board.index(player_id) + 1
                ratings.append(_rating(game_id, game, player_id, place))
        await self._players.fill_in(rating.player for rating in ratings)
        return pb.ListRatingsResponse(ratings=ratings)

    async def get_rating_history(
        self, _: Caller, request: pb.GetRatingHistoryRequest
    ) -> pb.GetRatingHistoryResponse:
        player_id = (await self._players.find(request.player_id))[1].player_id
        await self._games.get(request.game)
        await self.catch_up()
        game = self._all.games.get(request.game)
        history = game.histories.get(player_id, [])[::-1] if game else []
        page = pb.GetRatingHistoryResponse(total=len(history))
        for index, rated in _page(history, request):
            before = history[index + 1].mu if index + 1 < len(history) else MU
            rating = displayed(rated.mu)
            page.changes.add(**rated._asdict(), rating=rating, change=rating - displayed(before))
        played = await matches.describe(self._store, [each.match_id for each in page.changes])
        for change, match in zip(page.changes, played, strict=True):
            if match:
                seated = zip(match.players, match.result.places, strict=False)
                change.place = next((place for each, place in seated if each.player_id == player_id), "")
            else:
                # A table played in person has ranks and no match.
                change.place = ordinal(change.rank)
        return page

    async def get_match_ratings(self, caller: Caller, request: pb.GetMatchRatingsRequest) -> pb.MatchRatings:
        if (match := await matches.find(self._store, request.match_id, caller.player_id)) is None:
            raise Refusal("not_found", f"No match {request.match_id[:70]!r} has started.")
        admitted = (each.player_id for each in (*match.players, *match.casters))
        if match.private and caller.player_id not in admitted:
            raise Refusal("forbidden", "This match is private.")
        await self.catch_up()
        found = ratings_at(match, self._all.games.get(match.game) or GameRatings(), now_ms())
        await self._players.fill_in(seat.player for seat in found.seats)
        return found

    async def list_high_scores(
        self, _: Caller, request: pb.ListHighScoresRequest
    ) -> pb.ListHighScoresResponse:
        await self._games.get(request.game)
        wanted = proto_json.parse_json(request.options or "{}", "options")
        if not isinstance(wanted, dict):
            raise Refusal("bad_request", "options must be a JSON object.")
        await self.catch_up()
        found = [
            (max(outcome.scores), match_id, outcome)
            for match_id, outcome in self._all.high_scores.get(request.game, {}).items()
            if request.table_size in (0, len(outcome.players))
            and wanted.items() <= _read_options(outcome.options or "{}").items()
        ]
        found.sort(key=lambda each: (-each[0], each[2].finished_ms))
        places = {score: place for place, (score, *_) in reversed(list(enumerate(found, 1)))}
        page = pb.ListHighScoresResponse(total=len(found))
        for _index, (score, match_id, outcome) in _page(found, request):
            page.scores.add(
                place=places[score],
                score=score,
                won=bool(outcome.won),
                players=[Player(player_id=player) for player in outcome.players],
                match_id=match_id,
                finished_ms=outcome.finished_ms,
                options=outcome.options,
            )
        await self._players.fill_in(player for score in page.scores for player in score.players)
        return page

    async def _read_unlisted(self) -> set[str]:
        if (latest := await revision(self._store)) != self._unlisted[0]:
            self._unlisted = latest, await player_index.unlisted(self._store)
        return self._unlisted[1]
