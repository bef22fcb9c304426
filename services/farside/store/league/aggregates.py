"""Event sourcing: a stream for each aggregate, folded into a state that decides what may be appended."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

import msgspec

from farside.runtime.batcher import Batcher
from farside.runtime.cache import BoundedCache
from farside.runtime.process import now_ms
from farside.runtime.refusals import unavailable
from farside.store import streams
from farside.store.connection import Command, Store
from farside.store.league.keys import NO_LEASE, PREFIX
from farside.store.league.pubsub import publish
from farside.store.streams import Append, Appender, WrongVersion

ATTEMPTS_MAX = 50
UNGUARDED = (NO_LEASE, "")

S = TypeVar("S")
E = TypeVar("E")


class Aggregates(Generic[S, E]):
    """All the aggregates of one kind. Any number of instances may read and change them at once.

    `event_type` is a union of tagged msgspec structs. `evolve` may change its state in place, as it only ever
    gets stored events; nothing else may. `derive` gives commands that are run atomically with an append, from
    the state before it. Their keys must begin with `keys.PREFIX`.
    """

    def __init__(
        self,
        store: Store,
        kind: str,
        event_type: Any,
        blank: Callable[[str], S],
        evolve: Callable[[S, E], S],
        derive: Callable[[S, Sequence[E]], Sequence[Command]] = lambda _state, _events: (),
        *,
        cached_max: int = 1_000,
        publishes: bool = True,
    ) -> None:
        self._store = store
        self._kind = kind
        self._decode = msgspec.json.Decoder(event_type).decode
        self._blank, self._evolve, self._derive = blank, evolve, derive
        self._publishes = publishes
        self._appender = Appender(store)
        self._cached: BoundedCache[str, tuple[int, S]] = BoundedCache(cached_max)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._readers: Batcher[None, S] = Batcher(self._read_for)
        self.index = f"{PREFIX}index:{kind}"
        """Every id, scored by when its stream began."""

    def stream(self, aggregate_id: str) -> str:
        return f"{PREFIX}stream:{self._kind}:{aggregate_id.replace(':', '%3A')}"

    def topic(self, aggregate_id: str) -> str:
        """The topic that is published after each change."""
        return f"{self._kind}:{aggregate_id}"

    async def get(self, aggregate_id: str) -> S:
        """The state as stored now. With no stream, it is blank."""
        return await self._readers.ask(aggregate_id, None)

    async def _read_for(self, aggregate_id: str, readers: list[None]) -> list[S | Exception]:
        async with self._locks.setdefault(aggregate_id, asyncio.Lock()):
            return [(await self._catch_up(aggregate_id))[1]] * len(readers)

    async def records(self, aggregate_id: str, upto: int | None = None) -> list[bytes]:
        return await self._read(aggregate_id, 0, upto)

    async def history(self, aggregate_id: str) -> list[E]:
        return list(map(self._decode, await self.records(aggregate_id)))

    async def create(self, aggregate_id: str, events: Sequence[E]) -> S:
        """Begins a stream without reading it first. If it exists, nothing changes."""
        async with self._locks.setdefault(aggregate_id, asyncio.Lock()):
            try:
                return await self._append(aggregate_id, 0, self._blank(aggregate_id), events)
            except WrongVersion:
                return (await self._catch_up(aggregate_id))[1]

    async def change(
        self,
        aggregate_id: str,
        decide: Callable[[S], Sequence[E] | Awaitable[Sequence[E]]],
        *,
        guard: tuple[str, str] = UNGUARDED,
        erase: bool = False,
    ) -> S:
        """Appends what `decide` gives, and returns the new state. It is asked again if another wrote first.

        `decide` may be async, and may raise a Refusal, but must not use this aggregate's `get` or `change`.
        `guard` is a key, and the value that it must hold. With `erase`, the one event replaces all before it.
        """
        async with self._locks.setdefault(aggregate_id, asyncio.Lock()):
            for _ in range(ATTEMPTS_MAX):
                version, state = await self._catch_up(aggregate_id)
                decision = decide(state)
                events = await decision if inspect.isawaitable(decision) else decision
                if not events:
                    return state
                try:
                    return await self._append(aggregate_id, version, state, events, guard, erase)
                except WrongVersion:
                    continue
        raise unavailable("Too many changes came at once.")

    async def rebuild(self) -> None:
        """Remakes the index, and runs `derive` over every stream. Delete what it wrote first."""
        prefix = self.stream("")
        for key in await self._store.keys_like(prefix + "*"):
            aggregate_id = key.removeprefix(prefix).removesuffix(":packed").replace("%3A", ":")
            state = self._blank(aggregate_id)
            commands: list[Command] = [("ZADD", self.index, "NX", now_ms(), aggregate_id)]
            for event in await self.history(aggregate_id):
                commands += self._derive(state, [event])
                state = self._evolve(state, event)
            await streams.atomically(self._store, PREFIX, commands)

    async def _read(self, aggregate_id: str, after: int, upto: int | None = None) -> list[bytes]:
        return await streams.read(self._store, self.stream(aggregate_id), after, upto)

    async def _catch_up(self, aggregate_id: str) -> tuple[int, S]:
        version, state = self._cached.get(aggregate_id) or (0, self._blank(aggregate_id))
        records = await self._read(aggregate_id, version)
        return self._fold(aggregate_id, version, state, records) if records else (version, state)

    def _fold(self, aggregate_id: str, version: int, state: S, records: Sequence[bytes]) -> tuple[int, S]:
        # If `evolve` fails part of the way, the cache must not keep what it left.
        self._cached.pop(aggregate_id, None)
        for record in records:
            state = self._evolve(state, self._decode(record))
        self._cached.put(aggregate_id, folded := (version + len(records), state))
        return folded

    async def _append(
        self,
        aggregate_id: str,
        version: int,
        state: S,
        events: Sequence[E],
        guard: tuple[str, str] = UNGUARDED,
        erase: bool = False,
    ) -> S:
        stream, records = self.stream(aggregate_id), [msgspec.json.encode(event) for event in events]
        # A record that can't be read back would spoil its stream for good.
        for record in records:
            self._decode(record)
        commands: list[Command] = [] if version else [("ZADD", self.index, now_ms(), aggregate_id)]
        commands += self._derive(state, events)
        if self._publishes:
            commands.append(publish(self.topic(aggregate_id)))
        if erase:
            # The version stays, so that every instance's cache still finds the last event.
            commands += streams.replace_with(stream, version + 1, streams.pack(records * (version + 1)))
        await self._appender.append(Append(*guard, stream, version, records, commands))
        return self._fold(aggregate_id, version, state, records)[1]
