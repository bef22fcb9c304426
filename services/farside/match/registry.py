"""The matches that this instance has in memory. Any of them can be forgotten, and read again, at any time."""

import asyncio
import time
from contextlib import suppress
from functools import partial

from farside.match import metrics, releasing
from farside.match.games import Games
from farside.match.reads import MatchReader
from farside.match.rebuild import rebuild
from farside.match.sequencer import Sequencer
from farside.match.shards import Shard, Shards
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal, no_such_match, unavailable
from farside.store import deadlines, holds, keys, matches, offers
from farside.store.connection import Store
from farside.store.holds import Hold
from farside.store.records import Header, read_header
from farside.store.streams import Appender
from farside.store.turns import NotifiedPlayers

IDLE_S = 120.0
FINISHED_IDLE_S = 5.0
LOADS_AT_ONCE_MAX = 32
LOADS_WAITING_MAX = 20_000


class MatchRegistry:
    def __init__(self, store: Store, games: Games, name: str, address: str) -> None:
        self.store = store
        self.games = games
        self.notified = NotifiedPlayers(store)
        self.appender = Appender(store, partial(metrics.observe_batch, "store"))
        self.shards = Shards(store, games, name, address, lost=self._forget_shard, due=self._wake)
        self.loaded: dict[str, Sequencer] = {}
        self._readers: dict[str, MatchReader] = {}
        self._loading: dict[str, asyncio.Task[Sequencer]] = {}
        self._load_slots = asyncio.Semaphore(LOADS_AT_ONCE_MAX)
        metrics.MATCHES_LOADED.set_function(lambda: len(self.loaded))

    def in_memory(self, match_id: str) -> Sequencer | None:
        """Without a fresh lease, what we remember may be out of date."""
        match = self.loaded.get(match_id)
        return match if match and time.monotonic() < match.shard.valid_until else None

    async def match(self, match_id: str) -> Sequencer:
        shard = self.shards.of(match_id)
        match = self.loaded.get(match_id) or await asyncio.shield(self._load_once(shard, match_id))
        match.used_at = time.monotonic()
        return match

    def reader(self, match: Sequencer) -> MatchReader:
        if match.forgotten:
            raise unavailable("The match is being read again from the store.")
        if match.match_id not in self._readers:
            self._readers[match.match_id] = MatchReader(match)
        return self._readers[match.match_id]

    def sequencer(self, shard: Shard, header: Header) -> Sequencer:
        game = self.games.get(header.rules.game)
        return Sequencer(self.store, self.appender, shard, header, game, self._remove, self.notified.players)

    def keep(self, match: Sequencer) -> Sequencer:
        """The one sequencer of this match: the given one, unless another got there first."""
        if self.shards.owned.get(match.shard.number) is not match.shard:
            match.forget(moved := unavailable("The match has moved."))
            raise moved
        kept = self.loaded.setdefault(match.match_id, match)
        if kept is not match:
            match.forget(unavailable("The match was read twice."))
        return kept

    def _load_once(self, shard: Shard, match_id: str) -> asyncio.Task[Sequencer]:
        if match_id not in self._loading:
            if len(self._loading) >= LOADS_WAITING_MAX:
                raise unavailable("The server is too busy.")
            self._loading[match_id] = asyncio.create_task(self._load(shard, match_id))
            self._loading[match_id].add_done_callback(partial(self._loaded, match_id))
        return self._loading[match_id]

    def _loaded(self, match_id: str, load: asyncio.Task[Sequencer]) -> None:
        del self._loading[match_id]
        if not load.cancelled():
            load.exception()  # Whoever waits has it. A load that the sweep began has nobody waiting.

    async def _load(self, shard: Shard, match_id: str) -> Sequencer:
        async with self._load_slots:
            well_formed = keys.MATCH_ID.fullmatch(match_id)
            first = await matches.read(self.store, match_id, 0, 1) if well_formed else []
            if not first:
                if await offers.read(self.store, match_id):
                    raise Refusal("not_started", "The match is waiting for its players.")
                raise no_such_match(match_id)
            header = read_header(first[0])
            match = self.sequencer(shard, header)
            held = await holds.read(self.store, match_id)
            try:
                rebuilt, version, snapshot_version = await rebuild(self.store, match.game, header)
            except Refusal as refusal:
                if refusal.code == "unavailable":
                    raise
                if held is None:
                    held = Hold.of(header, refusal, await self._safe_moment(match))
                    await holds.add(self.store, header, held)
                raise held.refusal() from None
        match.resume(rebuilt, version, snapshot_version, held)
        return self.keep(match)

    async def _safe_moment(self, match: Sequencer) -> int:
        """Now, or just before the stored deadline if that has passed."""
        due_ms = await deadlines.read(self.store, match.header)
        return match.now_ms() if due_ms is None else min(match.now_ms(), due_ms - 1)

    def _wake(self, match_id: str) -> None:
        if match := self.loaded.get(match_id):
            match.set_alarm()
        else:
            with suppress(Refusal):
                self._load_once(self.shards.of(match_id), match_id)

    def _remove(self, match: Sequencer) -> None:
        if self.loaded.get(match.match_id) is match:
            del self.loaded[match.match_id]
            self._readers.pop(match.match_id, None)

    def _forget_shard(self, shard: Shard) -> None:
        for match in [match for match in self.loaded.values() if match.shard is shard]:
            match.forget(unavailable("The match has moved."))

    async def drain(self) -> None:
        """Wait for the commands that have been accepted."""
        for match in list(self.loaded.values()):
            match.bots.stop()
            while match.busy:
                await match.settled()

    # Chores.

    async def evict_idle(self) -> None:
        now = time.monotonic()
        for match in [match for match in self.loaded.values() if not match.watchers]:
            idle = now - match.used_at > (FINISHED_IDLE_S if match.finished else IDLE_S)
            if idle and not match.busy and not match.bots.thinking:
                match.forget(unavailable("The match was put away."))

    async def pack_finished(self) -> None:
        await matches.pack_due(self.store, self.shards.owned_keys(), now_ms())

    async def review_holds(self) -> None:
        held = await holds.read_all(self.store, self.shards.owned_keys())
        metrics.MATCHES_HELD.set(len(held))
        for match_id, hold in held.items():
            game = self.games.by_id.get(hold.needs[0]) if hold.needs else None
            if game and hold.needs and hold.needs[1] in game.manifest.rules_versions:
                spawn(self._release(match_id))

    async def _release(self, match_id: str) -> None:
        with suppress(Refusal):
            await releasing.release(await self.match(match_id))
