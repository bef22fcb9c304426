"""RatingService. Recent matches come from this instance's own fold, and older ones from the archive."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeVar

from farside.league.players.directory import Players
from farside.league.ratings import archived
from farside.league.ratings.archived import ScoreTable
from farside.league.ratings.live import LiveRatings
from farside.league.ratings.model import GameRatings, displayed
from farside.league.ratings.seats import ratings_at
from farside.outcomes.wording import ordinal
from farside.runtime import proto_json
from farside.runtime.callers import Caller
from farside.runtime.inputs import page_slice
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import matches, merges
from farside.store.connection import Store
from farside.store.league import player_index
from farside.store.league.games import GameCatalog
from farside.store.league.results import game_and_variant, pool_of
from farside.store.players import revision
from farside.v1 import ratings_pb2 as pb
from farside.v1.table_pb2 import Player

T = TypeVar("T")

_read_options = lru_cache(maxsize=1024)(json.loads)


def _page(items: Sequence[T], request: Any) -> list[tuple[int, T]]:
    """Each with its index."""
    return list(enumerate(items[page_slice(request.offset, request.limit)], request.offset))


def _rating(pool: str, game: GameRatings, player_id: str, place: int) -> pb.Rating:
    standing, (game_id, variant) = game.standing(player_id), game_and_variant(pool)
    return pb.Rating(
        player=Player(player_id=player_id),
        game=game_id,
        variant=variant,
        rating=displayed(standing.mu),
        provisional=game.is_provisional(player_id),
        place=place,
        **standing._asdict(),
    )


class Ratings:
    def __init__(self, store: Store, live: LiveRatings, players: Players, games: GameCatalog) -> None:
        self._store, self._live, self._players, self._games = store, live, players, games
        self._unlisted: tuple[int, set[str]] = (-1, set())

    async def rating(self, player_id: str, pool: str) -> int | None:
        """For someone new to a variant, that of the standard game. It may be half a second behind."""
        if not self._live.is_settled:
            await self._live.catch_up()
        for game in map(self._live.ratings.games.get, (pool, game_and_variant(pool)[0])):
            if game and (found := game.standing(player_id)).matches:
                return displayed(found.mu)
        return None

    async def get_leaderboard(
        self, _: Caller, request: pb.GetLeaderboardRequest
    ) -> pb.GetLeaderboardResponse:
        pool = await self._pool(request.game, request.variant)
        unlisted = await self._read_unlisted()
        game = (await self._live.current()).games.get(pool) or GameRatings()
        board = [player for player in game.order() if player not in unlisted]
        ratings = [_rating(pool, game, player, index + 1) for index, player in _page(board, request)]
        await self._players.fill_in(rating.player for rating in ratings)
        return pb.GetLeaderboardResponse(ratings=ratings, total=len(board))

    async def list_ratings(self, _: Caller, request: pb.ListRatingsRequest) -> pb.ListRatingsResponse:
        player_id = (await self._players.find_survivor(request.player_id))[1].player_id
        unlisted = await self._read_unlisted()
        ratings = []
        for pool, game in sorted((await self._live.current()).games.items()):
            if game.standing(player_id).matches:
                board = [player for player in game.order() if player not in unlisted]
                place = 0 if player_id in unlisted else board.index(player_id) + 1
                ratings.append(_rating(pool, game, player_id, place))
        await self._players.fill_in(rating.player for rating in ratings)
        return pb.ListRatingsResponse(
            ratings=[each for each in ratings if not each.variant],
            variant_ratings=[each for each in ratings if each.variant],
        )

    async def get_rating_history(
        self, _: Caller, request: pb.GetRatingHistoryRequest
    ) -> pb.GetRatingHistoryResponse:
        player_id = (await self._players.find_survivor(request.player_id))[1].player_id
        pool = await self._pool(request.game, request.variant)
        ratings, wanted = await self._live.current(), page_slice(request.offset, request.limit)
        game = ratings.games.get(pool) or GameRatings()
        recent = game.histories.get(player_id, [])[::-1]
        page = pb.GetRatingHistoryResponse(total=game.standing(player_id).matches)
        found = [(rated, game.standing(player_id, index + 1).mu) for index, rated in _page(recent, request)]
        older = slice(max(0, wanted.start - len(recent)), min(wanted.stop, page.total) - len(recent))
        if older.start < older.stop:
            found += await archived.history(self._store, pool, player_id, ratings.base.position, older)
        for rated, before in found:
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
        ratings, counted = await self._live.current(), None
        if (
            match.rated
            and match.HasField("result")
            and ratings.may_be_archived(match.match_id, match.finished_ms)
        ):
            counted = await archived.of_match(self._store, match.match_id)
            await self._live.catch_up()
        game = self._live.ratings.games.get(pool_of(match.game, match.variant)) or GameRatings()
        found = ratings_at(match, game, counted.seats if counted else {}, now_ms())
        await self._players.fill_in(seat.player for seat in found.seats)
        return found

    async def list_high_scores(
        self, _: Caller, request: pb.ListHighScoresRequest
    ) -> pb.ListHighScoresResponse:
        await self._games.get(request.game)
        wanted = proto_json.parse_json(request.options or "{}", "options")
        if not isinstance(wanted, dict):
            raise Refusal("bad_request", "options must be a JSON object.")

        def is_wanted(table: ScoreTable) -> bool:
            is_like = table.game == request.game and request.table_size in (0, table.size)
            return is_like and wanted.items() <= _read_options(table.options or "{}").items()

        ratings, shown = await self._live.current(), page_slice(request.offset, request.limit)
        recent = ratings.high_scores.get(request.game, {})
        scores = {match_id: each for match_id, each in recent.items() if is_wanted(ScoreTable.of(each))}
        counts = {ScoreTable.named(name): count for name, count in ratings.totals.high_scores.items()}
        tables = list(filter(is_wanted, counts))
        page = pb.ListHighScoresResponse(total=len(scores) + sum(map(counts.__getitem__, tables)))
        if tables and shown.start < page.total:
            scores = (
                await archived.best_scores(self._store, tables, ratings.base.position, shown.stop) | scores
            )
        found = [(max(outcome.scores), match_id, outcome) for match_id, outcome in scores.items()]
        found.sort(key=lambda each: (-each[0], each[2].finished_ms, each[1]))
        places = {score: place for place, (score, *_) in reversed(list(enumerate(found, 1)))}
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
        await merges.follow(self._store, named := [each for score in page.scores for each in score.players])
        await self._players.fill_in(named)
        return page

    async def _pool(self, game_id: str, variant: str) -> str:
        """A variant that the game no longer declares keeps its ratings."""
        game = await self._games.get(game_id)
        declared = ["standard", *(preset.name for preset in game.presets if preset.variant)]
        pool = pool_of(game_id, "" if variant == "standard" else variant)
        if variant and variant not in declared and pool not in (await self._live.current()).games:
            known = ", ".join(declared)
            raise Refusal("not_found", f"{game.title} has no variant {variant[:40]!r}. It has: {known}.")
        return pool

    async def _read_unlisted(self) -> set[str]:
        if (latest := await revision(self._store)) != self._unlisted[0]:
            self._unlisted = latest, await player_index.unlisted(self._store)
        return self._unlisted[1]
