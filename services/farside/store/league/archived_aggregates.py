"""Aggregates whose streams can move to the archive, and come back when something is appended.

Redis keeps one small key for each that has ever moved: the version that the archive has. So an id that was
never archived is answered without the archive, and a cached state is known to be current.
"""

import zlib
from collections.abc import Callable, Sequence
from typing import Any

from farside.runtime.process import now_ms
from farside.store import streams
from farside.store.archive import Damaged, Record, Row, archive_of
from farside.store.connection import Command, Store
from farside.store.league.aggregates import UNGUARDED, Aggregates, E, S
from farside.store.league.keys import PREFIX
from farside.store.streams import Append, WrongVersion


def _mark(kind: str, aggregate_id: str) -> str:
    return f"{PREFIX}archived:{kind}:{aggregate_id}"


async def is_latest(store: Store, copy: Record) -> bool:
    """Whether a backup's copy of a stream is of the version that was last archived."""
    return int(await store.call("GET", _mark(copy.kind, copy.key)) or 0) == len(streams.unpack(copy.body))


class ArchivedAggregates(Aggregates[S, E]):
    def __init__(self, *arguments: Any, on_return: Callable[[S], Sequence[Command]]) -> None:
        """`on_return` gives the commands that remake what was derived from a stream that comes back."""
        super().__init__(*arguments)
        self._on_return = on_return

    def _mark(self, aggregate_id: str) -> str:
        return _mark(self._kind, aggregate_id)

    async def is_in_redis(self, aggregate_id: str) -> bool:
        return bool(await self._store.call("EXISTS", self.stream(aggregate_id)))

    async def versions(self, aggregate_ids: Sequence[str]) -> dict[str, int]:
        """Without reading any stream, or the archive. 0 for one that doesn't exist."""
        if not aggregate_ids:
            return {}
        # In this order, a stream that moves out meanwhile is still found.
        lengths = await self._store.calls([("XLEN", self.stream(each)) for each in aggregate_ids])
        marks = await self._store.call("MGET", *map(self._mark, aggregate_ids))
        found = zip(aggregate_ids, lengths, marks, strict=True)
        return {each: length or int(mark or 0) for each, length, mark in found}

    async def move_out(
        self, aggregate_id: str, version: int, rows: Sequence[Row], commands: Sequence[Command]
    ) -> bool:
        """Archives a stream if it is still at that version. `commands` run as it leaves Redis."""
        archive, stream = archive_of(self._store), self.stream(aggregate_id)
        # In this order, a slow instance can't put an older stream over the one that another has archived.
        before = (await archive.get_many(self._kind, [aggregate_id])).get(aggregate_id)
        records = await streams.read(self._store, stream, packable=False)
        if len(records) != version:
            return False
        replaced = before.version if isinstance(before, Record) else 0
        record = Record(self._kind, aggregate_id, streams.pack(records), tuple(rows), replaced)
        await archive.put([record], if_unchanged=True)
        leaving = [
            ("SET", self._mark(aggregate_id), version),
            ("DEL", stream),
            ("ZREM", self.index, aggregate_id),
        ]
        append = Append(*UNGUARDED, stream, version, (), [*leaving, *commands])
        (refusal,) = await streams.append(self._store, [append], frees_room=True)
        if refusal and not isinstance(refusal, WrongVersion):
            raise refusal
        self._cached.pop(aggregate_id, None)
        return not refusal

    async def _read(self, aggregate_id: str, after: int, upto: int | None = None) -> list[bytes]:
        records = await streams.read(self._store, self.stream(aggregate_id), after, upto, packable=False)
        archived = int(await self._store.call("GET", self._mark(aggregate_id)) or 0)
        wanted = archived if upto is None else min(archived, upto)
        if after + len(records) >= wanted:
            return records
        found = await archive_of(self._store).get(self._kind, aggregate_id)
        try:
            records = streams.unpack(found.body) if found else []
        except zlib.error:
            records = []
        if len(records) < wanted:
            await archive_of(self._store).report([lost := Damaged(self._kind, aggregate_id)])
            raise lost
        return records[after:wanted]

    async def _append(self, aggregate_id: str, version: int, state: S, *rest: Any) -> S:
        try:
            return await super()._append(aggregate_id, version, state, *rest)
        except WrongVersion as wrong:
            if version and not wrong.found:
                await self._bring_back(aggregate_id, version, state)
            raise

    async def _bring_back(self, aggregate_id: str, version: int, state: S) -> None:
        """If another has changed it since that version, this does nothing. The archive keeps its copy."""
        commands = [("ZADD", self.index, now_ms(), aggregate_id), *self._on_return(state)]
        records = await self._read(aggregate_id, 0, version)
        mark, stream = self._mark(aggregate_id), self.stream(aggregate_id)
        (refusal,) = await streams.append(
            self._store, [Append(mark, str(version), stream, 0, records, commands)]
        )
        # With no cause, the store answered that another was first.
        if refusal and refusal.__cause__:
            raise refusal
