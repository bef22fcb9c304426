"""Tells an open page when to ask again, so that it needn't poll."""

import asyncio
from collections.abc import AsyncIterator

from farside.runtime.callers import Caller
from farside.runtime.refusals import no_such_match
from farside.store import keys
from farside.store.connection import Store
from farside.store.league import hints
from farside.store.league.pubsub import PubSub
from farside.v1.players_pb2 import Hint, WatchHintsRequest

PAUSE_S = 1.0


class Hints:
    def __init__(self, store: Store, pubsub: PubSub) -> None:
        self._store, self._pubsub = store, pubsub

    async def watch_hints(self, caller: Caller, request: WatchHintsRequest) -> AsyncIterator[Hint]:
        if request.match_id and not keys.MATCH_ID.fullmatch(request.match_id):
            raise no_such_match(request.match_id)
        with self._pubsub.listening(hints.topic(request.match_id or caller.signed_in())) as listener:
            while True:
                entered_ms = 0 if request.match_id else await hints.entered_ms(self._store, caller.player_id)
                yield Hint(entered_ms=entered_ms)
                await asyncio.sleep(PAUSE_S)
                await listener.notified()
