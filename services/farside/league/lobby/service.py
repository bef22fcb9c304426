"""GetLobby and WatchLobby. An instance reads the lobby once for all its readers, while it has any."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from time import monotonic

from farside.league.lobby.contents import Contents
from farside.league.lobby.view import ROWS_MAX, Snapshot
from farside.runtime.batcher import Batcher
from farside.runtime.callers import Caller
from farside.runtime.inputs import page_limit
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import lobby, player_index
from farside.store.league.pubsub import Listener, PubSub
from farside.store.players import Blocks, blocks
from farside.v1 import lobby_pb2 as pb

ROWS_DEFAULT = 20
READ_GAP_S_MIN = 0.2
UPDATE_GAP_S_MIN = 1.0
UPDATES_PER_S_MAX = 500
"""Over all readers. A crowd is told less often, so that it costs no more than 500 people do."""
NEWCOMER_BYTES_PER_S, PAUSE_S_MAX = 100, 10.0
"""A reader with no token may be on the way to a first match, which must stay a small download."""
UNANNOUNCED_S_MAX = 10.0
"""Nothing announces a lapse, a new event or the death of another instance."""


class Lobby:
    def __init__(self, store: Store, pubsub: PubSub, contents: Contents) -> None:
        self._store, self._pubsub, self._contents = store, pubsub, contents
        self._reads: Batcher[bool, Snapshot] = Batcher(self._read_for)
        self._read_at = float("-inf")
        self._watchers: set[Listener] = set()
        self._follower: asyncio.Task[None] | None = None
        self._latest: Snapshot | None = None
        """None while nobody watches."""

    async def get_lobby(self, caller: Caller, request: pb.LobbyRequest) -> pb.Lobby:
        limit, me = page_limit(request.limit, ROWS_DEFAULT, ROWS_MAX), caller.player_id
        return (await self._read()).seen_by(me, await self._blocked_by(me), limit)

    async def watch_lobby(self, caller: Caller, request: pb.LobbyRequest) -> AsyncIterator[pb.LobbyUpdate]:
        limit, me = page_limit(request.limit, ROWS_DEFAULT, ROWS_MAX), caller.player_id
        self._watchers.add(news := Listener())
        try:
            if self._follower is None or self._follower.done():
                self._follower = spawn(self._follow())
            with self._pubsub.listening(player_index.topic(me)) as own_change:
                blocked = await self._blocked_by(me)
                shown = (self._latest or await self._read()).seen_by(me, blocked, limit)
                yield pb.LobbyUpdate(lobby=shown)
                while True:
                    await news.notified()
                    if own_change.is_set():
                        own_change.clear()
                        blocked = await self._blocked_by(me)
                    assert self._latest
                    before, shown = shown, self._latest.seen_by(me, blocked, limit)
                    if update := self._latest.update(before, shown):
                        yield update
                        if not me:
                            await asyncio.sleep(min(PAUSE_S_MAX, len(update.change) / NEWCOMER_BYTES_PER_S))
        finally:
            self._watchers.discard(news)

    async def _blocked_by(self, player_id: str) -> tuple[str, ...]:
        found = await blocks(self._store, [player_id]) if player_id else {}
        return found.get(player_id, Blocks()).blocked

    async def _read(self, *, tables_changed: bool = True) -> Snapshot:
        """It begins after the call, and is shared by all who ask meanwhile."""
        return await self._reads.ask("", tables_changed)

    async def _read_for(self, _key: str, tables_changed: list[bool]) -> list[Snapshot | Exception]:
        await asyncio.sleep(self._read_at + READ_GAP_S_MIN - monotonic())
        self._read_at = monotonic()
        return [await self._contents.read(tables_changed=any(tables_changed))] * len(tables_changed)

    async def _follow(self) -> None:
        waiting, whole_at, listening = None, float("-inf"), self._pubsub.listening
        with (
            listening(lobby.TABLES_TOPIC) as tables,
            listening(lobby.TABLES_TOPIC, lobby.PEOPLE_TOPIC) as news,
        ):
            try:
                while self._watchers:
                    whole = tables.is_set() or monotonic() - whole_at > UNANNOUNCED_S_MAX
                    if waiting != (waiting := self._contents.waiting()) or whole or news.is_set():
                        tables.clear()
                        news.clear()
                        whole_at = monotonic() if whole else whole_at
                        await self._tell(whole=whole)
                    await asyncio.sleep(max(UPDATE_GAP_S_MIN, len(self._watchers) / UPDATES_PER_S_MAX))
            finally:
                self._latest = None

    async def _tell(self, *, whole: bool) -> None:
        """In an outage readers keep what they have, and its end wakes every listener."""
        with suppress(Refusal):
            self._latest = await self._read(tables_changed=whole)
            for watcher in self._watchers:
                watcher.set()
