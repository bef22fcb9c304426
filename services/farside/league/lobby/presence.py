"""Keeps the store told of who is online through this instance. With nobody, it does nothing.

Being online follows from one stream, which every page of the site holds. It must never follow from a match's
stream, as the end of that would give the end of a delayed or private match away.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import lobby
from farside.store.league.pubsub import Listener

RETURN_S = 3.0
"""Someone who reloads a page is back within this, and so never seems to leave."""
WRITE_EVERY_S_MIN = 0.5
RENEW_EVERY_S = lobby.ONLINE_MS / 3_000


class Presence:
    def __init__(self, store: Store) -> None:
        self._store, self._name = store, secrets.token_hex(8)
        self._streams: Counter[str] = Counter()
        self._scores: dict[str, int] = {}
        self._unwritten: set[str] = set()
        self._news = Listener()
        self._writer: asyncio.Task[None] | None = None

    @contextmanager
    def online(self, player_id: str) -> Iterator[None]:
        """It counts from the first call of `show`."""
        self._streams[player_id] += 1
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(RETURN_S, self._leave, player_id)

    def show(self, player_id: str, *, unlisted: bool) -> None:
        before = self._scores.get(player_id)
        self._scores[player_id] = lobby.UNLISTED if unlisted else before or now_ms()
        if self._scores[player_id] != before:
            self._changed(player_id)

    def _leave(self, player_id: str) -> None:
        self._streams[player_id] -= 1
        if not self._streams[player_id]:
            del self._streams[player_id]
            self._scores.pop(player_id, None)
            self._changed(player_id)

    def _changed(self, player_id: str) -> None:
        self._unwritten.add(player_id)
        self._news.set()
        if self._writer is None or self._writer.done():
            self._writer = spawn(self._keep_writing())

    async def _keep_writing(self) -> None:
        while self._scores or self._unwritten:
            await self._news.notified(RENEW_EVERY_S)
            with suppress(Refusal):
                await self._write()
            await asyncio.sleep(WRITE_EVERY_S_MIN)

    async def _write(self) -> None:
        if not await lobby.renew_online(self._store, self._name):
            self._unwritten.update(self._scores)
        changed, self._unwritten = self._unwritten, set()
        came = {each: self._scores[each] for each in changed if each in self._scores}
        try:
            if changed:
                await lobby.change_online(self._store, self._name, came, changed - came.keys())
        except Refusal:
            self._unwritten |= changed
            raise
