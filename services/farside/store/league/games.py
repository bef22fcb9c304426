"""The games that the rules workers have announced, cached for a few seconds."""

from time import monotonic

from farside.runtime.refusals import Refusal, unavailable
from farside.store import keys
from farside.store.connection import Store
from farside.v1.table_pb2 import Game

FRESH_S = 5.0


class GameCatalog:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._games: dict[str, Game] = {}
        self._read_at = float("-inf")

    async def get(self, game_id: str) -> Game:
        if game_id not in self._games or monotonic() - self._read_at > FRESH_S:
            self._read_at = monotonic()
            found = map(Game.FromString, await self._store.call("HVALS", keys.GAMES))
            self._games = {game.id: game for game in found}
        if game_id in self._games:
            return self._games[game_id]
        if not self._games:
            raise unavailable("No rules worker has started yet.")
        known = ", ".join(sorted(self._games))
        raise Refusal("unknown_game", f"There is no game {game_id[:40]!r} here. There are: {known}.")
