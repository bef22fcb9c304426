"""Live updates. An instance follows each watched tournament once, however many watch it."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress

from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.answers import Answers
from farside.league.tournaments.service.repository import Tournaments
from farside.league.tournaments.views.names import NamedState
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.store.league.player_index import RENAMED_TOPIC
from farside.store.league.pubsub import PubSub

PAUSE_S_MIN = 0.02
PAUSE_S_PER_WATCHER = 0.0005
"""More watchers get their news in fewer batches, so that telling them takes a bounded share of the CPU."""
GATHER_S_PER_WATCHER, GATHER_S_MAX = 0.0002, 0.1
"""A result is several records in quick succession, which a crowd is told as one."""
WOKEN_AT_ONCE_MAX = 128
"""Calls are answered in between."""
LOOK_AGAIN_S = 5


class _Feed:
    def __init__(self, named: NamedState) -> None:
        self.named = named
        self.crowd: set[asyncio.Event] = set()
        self.directors: set[asyncio.Event] = set()
        self.by_player: dict[str, set[asyncio.Event]] = {}
        self.news = asyncio.Event()
        self.tasks: list[asyncio.Task[None]] = []


class Feeds:
    def __init__(self, pubsub: PubSub, tournaments: Tournaments) -> None:
        self._pubsub, self._tournaments = pubsub, tournaments
        self.answers = Answers(tournaments)
        self._feeds: dict[str, _Feed] = {}

    async def follow(self, tournament_id: str, player_id: str = "") -> AsyncGenerator[NamedState, None]:
        """The tournament now, and again after each change that can be seen, or of anyone's name.

        If `player_id` is one of its directors, they don't wait with the crowd. Nor do they if an
        arena has a table for them.
        """
        named = await self.answers.named(tournament_id)
        if (feed := self._feeds.get(tournament_id)) is None:
            feed = self._feeds[tournament_id] = _Feed(named)
            feed.tasks += spawn(self._read(tournament_id, feed)), spawn(_tell_crowd(feed))
        feed.named = named
        watchers = feed.directors if player_id in named.state.directors else feed.crowd
        watchers.add(woken := asyncio.Event())
        (own := feed.by_player.setdefault(player_id, set())).add(woken)
        try:
            while True:
                while not named.is_complete:
                    named = await self.answers.named(tournament_id)
                seen = named.state.revision
                yield named
                while True:
                    await woken.wait()
                    woken.clear()
                    if (revision := feed.named.state.revision) > seen or (
                        revision == seen and feed.named is not named
                    ):
                        break
                named = feed.named
        finally:
            watchers.discard(woken)
            own.discard(woken)
            if not own:
                del feed.by_player[player_id]
            if not (feed.crowd or feed.directors):
                for task in self._feeds.pop(tournament_id).tasks:
                    task.cancel()

    async def _read(self, tournament_id: str, feed: _Feed) -> None:
        told, revision = feed.named, -1
        with self._pubsub.listening(
            self._tournaments.streams.topic(tournament_id), RENAMED_TOPIC
        ) as listener:
            while True:
                with suppress(Refusal):
                    feed.named = named = await self.answers.named(tournament_id)
                    if named.state.revision != revision or not named.is_like(told):
                        called = _called(feed, named.state, revision)
                        told, revision = named, named.state.revision
                        for watcher in (feed.news, *feed.directors, *called):
                            watcher.set()
                await asyncio.sleep(PAUSE_S_MIN)
                await listener.notified(LOOK_AGAIN_S)


def _called(feed: _Feed, state: State, since: int) -> list[asyncio.Event]:
    arena = state.rounds[-1].arena if state.rounds else None
    called = map(state.entrant, arena.called_since(since) if arena else ())
    players = (member.player_id for entrant in called for member in state.members(entrant))
    return [watcher for player_id in players for watcher in feed.by_player.get(player_id, ())]


async def _tell_crowd(feed: _Feed) -> None:
    while True:
        await feed.news.wait()
        await asyncio.sleep(min(GATHER_S_MAX, GATHER_S_PER_WATCHER * len(feed.crowd)))
        feed.news.clear()
        for count, watcher in enumerate(list(feed.crowd), 1):
            watcher.set()
            if count % WOKEN_AT_ONCE_MAX == 0:
                await asyncio.sleep(0)
        await asyncio.sleep(PAUSE_S_PER_WATCHER * len(feed.crowd))
