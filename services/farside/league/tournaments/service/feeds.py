"""Live updates. An instance follows each watched tournament once, however many watch it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.summary import public_event
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.store.league.pubsub import PubSub
from farside.v1.event_types_pb2 import Event

PAUSE_S_MIN = 0.02
PAUSE_S_PER_WATCHER = 0.0005
"""More watchers get their news in fewer batches, so that telling them takes a bounded share of the CPU."""


class Feed:
    def __init__(self) -> None:
        self.watchers = 0
        self.news = asyncio.Event()
        self.named: NamedState | None = None
        self._public = Event(revision=-1)
        self._of: NamedState | None = None

    def public(self, named: NamedState) -> Event:
        if self._public.revision != named.state.revision or not (self._of and self._of.is_like(named)):
            self._public, self._of = public_event(named), named
        return self._public


class Feeds:
    def __init__(self, pubsub: PubSub, tournaments: Tournaments) -> None:
        self._pubsub, self._tournaments = pubsub, tournaments
        self._feeds: dict[str, tuple[Feed, asyncio.Task[None]]] = {}

    async def follow(self, tournament_id: str) -> AsyncGenerator[tuple[NamedState, Feed], None]:
        """The tournament now, and again after each change that can be seen."""
        state = await self._tournaments.get(tournament_id)
        if tournament_id not in self._feeds:
            self._feeds[tournament_id] = (feed := Feed()), spawn(self._follow(tournament_id, feed))
        feed, task = self._feeds[tournament_id]
        feed.watchers += 1
        try:
            named = await self._tournaments.named(state)
            while True:
                seen, news = named.state.revision, feed.news
                yield named, feed
                while not feed.named or feed.named.state.revision <= seen:
                    await news.wait()
                    news = feed.news
                named = feed.named
                if not named.is_complete:
                    named = await self._tournaments.named(named.state)
        finally:
            feed.watchers -= 1
            if not feed.watchers:
                task.cancel()
                del self._feeds[tournament_id]

    async def _follow(self, tournament_id: str, feed: Feed) -> None:
        tournaments = self._tournaments
        with self._pubsub.listening(tournaments.streams.topic(tournament_id)) as listener:
            while True:
                with suppress(Refusal):
                    feed.named = await tournaments.named(await tournaments.get(tournament_id))
                    news, feed.news = feed.news, asyncio.Event()
                    news.set()
                await asyncio.sleep(max(PAUSE_S_MIN, PAUSE_S_PER_WATCHER * feed.watchers))
                await listener.notified(5)
