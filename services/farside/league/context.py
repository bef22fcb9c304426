"""What the parts of the league share. `main` says how to use it."""

from collections.abc import Awaitable, Callable, Collection
from time import monotonic
from typing import NamedTuple

from farside.league.core.outbound import Outbound
from farside.league.core.pubsub import PubSub
from farside.league.core.results import Results
from farside.league.players.directory import Players
from farside.runtime.networks import read_networks
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.settings import Settings
from farside.store import keys
from farside.store.connection import Store
from farside.store.owners import Owners
from farside.v1 import table_pb2

GAMES_FRESH_S = 5.0


class Company(NamedTuple):
    """The people of an event."""

    directors: Collection[str]
    entrants: Collection[str]
    casters: Collection[str]
    """Those who may see the secrets of a table that is being played now. They can't write in its chat."""
    speaks_for: Callable[[str], bool]
    """Whether a player is in it now, and entered by their own act or was made for it."""


async def _no_event(_event_id: str) -> Company | None:
    return None


async def _no_rating(_player_id: str, _game: str) -> int | None:
    return None


class League:
    def __init__(self, settings: Settings, store: Store) -> None:
        self.settings = settings
        self.store = store
        self.pubsub = PubSub(store)
        self.matches = Owners(store, settings.internal_token)
        self.results = Results(store, self.pubsub)
        self.players = Players(store, settings.public_url)
        self.outbound = Outbound(store, read_networks(settings.private_webhooks))

        # Parts fill these in.
        self.company: Callable[[str], Awaitable[Company | None]] = _no_event
        self.rating: Callable[[str, str], Awaitable[int | None]] = _no_rating
        self.on_delete: list[Callable[[str], Awaitable[object]]] = []
        self.on_ban: list[Callable[[str], Awaitable[object]]] = []
        self.rebuilders: list[Callable[[], Awaitable[object]]] = [self.results.rebuild, self.players.rebuild]
        self.chores: list[tuple[float, Callable[[], Awaitable[object]], str]] = []

        self._games: dict[str, table_pb2.Game] = {}
        self._games_read_at = float("-inf")

    def every(self, seconds: float, chore: Callable[[], Awaitable[object]], what: str) -> None:
        """Repeats a chore on every instance. `what` completes "can't ..." in the log."""
        self.chores.append((seconds, chore, what))

    async def game(self, game_id: str) -> table_pb2.Game:
        if game_id not in self._games or monotonic() - self._games_read_at > GAMES_FRESH_S:
            self._games_read_at = monotonic()
            cards = map(table_pb2.Game.FromString, await self.store.call("HVALS", keys.GAMES))
            self._games = {card.id: card for card in cards}
        if game_id in self._games:
            return self._games[game_id]
        if not self._games:
            raise unavailable("No rules worker has started yet.")
        known = ", ".join(sorted(self._games))
        raise Refusal("unknown_game", f"There is no game {game_id[:40]!r} here. There are: {known}.")

    async def close(self) -> None:
        await self.outbound.close()
        await self.store.close()
