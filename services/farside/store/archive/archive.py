"""The archive as the services use it.

From its first write, the store knows its archive's identity and how many writes it has had. Every call
compares them, so a missing, foreign or outdated archive is refused and never taken for an empty one.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, proxy

from prometheus_client import Gauge

from farside.runtime.logs import Log
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.store import keys
from farside.store.archive import tables
from farside.store.archive.databases import Database, may_exist
from farside.store.archive.model import Binding, Damaged, Record, Unusable
from farside.store.archive.tables import Cursor
from farside.store.archive.threads import Threads
from farside.store.connection import Script, Store

READERS_MAX = 3
READ_S_MAX = 4
WRITE_S_MAX = 30
RECHECK_S = 10
FAULT_KEPT_S = 150
DAMAGED_NAMED_MAX = 1_000
NOT_GIVEN = "This store keeps old matches in an archive, and none was given. Give --archive-url."

FAULT = Gauge(
    "farside_archive_fault", "1 while the archive can't be read or written, or has damage.", ["fault"]
)

log = Log(__name__)
T = TypeVar("T")
# Archiving frees memory, so it must go on when the store has none left.
_BIND = Script("bind", flags="allow-oom")
_RAISE = Script("raise", flags="allow-oom")


def _binding(identity: bytes | None, writes: bytes | None) -> Binding:
    return Binding((identity or b"").decode(), int(float(writes or 0)))


def binding_on(client: Any) -> Binding:
    """Takes a blocking client of one Redis."""
    return _binding(client.get(keys.ARCHIVE), client.zscore(keys.ARCHIVE_MARKS, "writes"))


class Archive:
    def __init__(self, store: Store, url: str = "") -> None:
        self._store = store
        self.url = url
        self._threads = {"read": Threads(url, READERS_MAX), "write": Threads(url, 1)}
        self.faults = {"read": "", "write": ""}
        """What was wrong at the last use of each kind, for the host."""
        self._reading = 0
        self._watch: asyncio.Task[None] | None = None
        for use in self.faults:
            FAULT.labels(use)

    async def close(self) -> None:
        if self._watch:
            self._watch.cancel()
        for threads in self._threads.values():
            await threads.close()

    async def binding(self) -> Binding:
        """What the store knows of its archive. It is blank until something is archived."""
        marks = ("ZSCORE", keys.ARCHIVE_MARKS, "writes")
        return _binding(*await self._store.calls([("GET", keys.ARCHIVE), marks]))

    async def check(self) -> None:
        """Raises Unusable unless all that the store has archived can be reached."""
        expected = await self.binding()
        if expected.writes or (self.url and may_exist(self.url)):
            await self._run("read", lambda _db: None, expected, READ_S_MAX)

    async def gauge_damage(self) -> None:
        FAULT.labels("damaged").set(await self._store.call("EXISTS", keys.ARCHIVE_DAMAGED))

    async def get(self, kind: str, key: str) -> Record | None:
        found = (await self.get_many(kind, [key])).get(key)
        if isinstance(found, Damaged):
            raise found
        return found

    async def get_many(self, kind: str, wanted: Sequence[str]) -> dict[str, Record | Damaged]:
        """Those that exist."""
        found: dict[str, Record | Damaged] = {}
        if wanted:
            found = await self._read(lambda db: tables.get(db, kind, wanted), found)
        await self.report([each for each in found.values() if isinstance(each, Damaged)])
        return found

    async def page(
        self, kind: str, lists: Sequence[str], limit: int, after: Cursor | None = None, *, newest: bool = True
    ) -> list[Cursor]:
        """The first `(at, key)` of these lists taken together, from the newest or from the oldest."""
        return await self._read(lambda db: tables.page(db, kind, lists, limit, after, newest), [])

    async def count(self, kind: str, name: str) -> int:
        """A list's length. It takes time in proportion."""
        return await self._read(lambda db: tables.count(db, kind, name), 0)

    async def extent(self, *kinds: str) -> list[int]:
        """Its bytes on disk, and then how many records it has of each kind. It takes time in proportion."""
        return await self._read(lambda db: tables.extent(db, kinds), [0] * (1 + len(kinds)))

    async def scan(self, kind: str, after: str = "") -> AsyncIterator[Record | Damaged]:
        """Every record of a kind, in the order of their keys."""
        while found := await self._read(
            partial(tables.scan, kind=kind, after=after), list[Record | Damaged]()
        ):
            await self.report([each for each in found if isinstance(each, Damaged)])
            for each in found:
                yield each
            after = found[-1].key

    async def put(self, records: Sequence[Record], *, if_unchanged: bool = False) -> None:
        """Adds or replaces all or none. On return they are on disk, have been read back, and may leave Redis.

        With `if_unchanged`, it raises Changed unless each record's `version` is the one that is stored.
        """
        if records:
            await self._write(lambda db: tables.put(db, records, if_unchanged))

    async def delete(self, kind: str, unwanted: Sequence[str], *, if_version: int | None = None) -> None:
        if unwanted and (await self.binding()).writes:
            await self._write(lambda db: tables.delete(db, kind, unwanted, if_version))

    async def scrub(self) -> None:
        """Takes what was replaced or deleted out of the database's files."""
        if (expected := await self.binding()).writes:
            await self._run("write", lambda db: db.run(db.SCRUB), expected, WRITE_S_MAX)

    async def relist(self) -> list[Damaged]:
        """For a rebuild. It reads every record, and gives those that are damaged."""
        if not (expected := await self.binding()).writes:
            return []
        damaged = await self._run("write", tables.relist, expected, None)
        await self._store.call("DEL", keys.ARCHIVE_DAMAGED)
        await self.report(damaged)
        return damaged

    async def mend(self, records: Sequence[Record]) -> None:
        """Replaces records that were reported as damaged."""
        await self.put(records)
        await self._store.calls([("SREM", keys.ARCHIVE_DAMAGED, f"{r.kind} {r.key}") for r in records])

    async def report(self, damaged: Sequence[Damaged]) -> None:
        """Names damaged records in the log, and in the store for `farside status`."""
        for each in damaged:
            log.error("an archived record is damaged", kind=each.kind, key=each.key)
            with suppress(Refusal):
                if await self._store.call("SCARD", keys.ARCHIVE_DAMAGED) < DAMAGED_NAMED_MAX:
                    await self._store.call("SADD", keys.ARCHIVE_DAMAGED, f"{each.kind} {each.key}")

    async def _read(self, job: Callable[[Database], T], if_empty: T) -> T:
        if not (expected := await self.binding()).writes:
            return if_empty
        # While it is down, one call at a time finds out whether it still is. The others needn't wait.
        if self.faults["read"] and self._reading:
            raise Unusable("down", self.faults["read"])
        self._reading += 1
        try:
            return await self._run("read", job, expected, READ_S_MAX)
        finally:
            self._reading -= 1

    async def _write(self, job: Callable[[Database], int]) -> None:
        was_failing = self.faults["write"]
        try:
            if not (expected := await self.binding()).identity:
                expected = await self._create()
            write = await self._run("write", job, expected, WRITE_S_MAX)
        except (Unusable, Damaged) as error:
            if isinstance(error, Damaged):
                self._note("write", f"What was written to the archive didn't read back. {error.message}")
            with suppress(Refusal):
                await self._store.call("SET", keys.ARCHIVE_FAULT, self.faults["write"], "EX", FAULT_KEPT_S)
            raise
        await self.raise_mark("writes", write)
        if was_failing:
            await self._store.call("DEL", keys.ARCHIVE_FAULT)

    async def last_write_fault(self) -> str:
        """As any service has lately found it."""
        return str((await self._store.call("GET", keys.ARCHIVE_FAULT) or b"").decode())

    async def bind(self, identity: str) -> None:
        await self._store.script(_BIND, [keys.ARCHIVE], identity)

    async def raise_mark(self, name: str, value: int) -> None:
        await self._store.script(_RAISE, [keys.ARCHIVE_MARKS], value, name)

    async def _create(self) -> Binding:
        def create(db: Database) -> Binding:
            tables.create(db)
            return tables.binding(db)

        found = await self._run("write", create, None, WRITE_S_MAX)
        if not found.writes:
            await self.bind(found.identity)
        return await self.binding()

    async def _run(
        self, use: str, job: Callable[[Database], T], expected: Binding | None, seconds: float | None
    ) -> T:
        def checked(db: Database) -> T:
            if expected is not None:
                tables.check(db, expected)
            return job(db)

        try:
            if not self.url:
                raise Unusable("missing", NOT_GIVEN)
            answer = await self._threads[use].run(checked, seconds, create=expected is None)
        except Unusable as error:
            self._note(use, error.fault)
            raise
        if expected is not None:
            self._note(use, "")
        return answer

    def _note(self, use: str, fault: str) -> None:
        if fault != self.faults[use]:
            if fault:
                log.error(f"can't {use} the archive", archive_use=use, fault=fault)
            else:
                log.info(f"can {use} the archive again", archive_use=use)
            self.faults[use] = fault
            FAULT.labels(use).set(bool(fault))
        if self.faults["read"] and (self._watch is None or self._watch.done()):
            self._watch = spawn(self._watch_for_recovery())

    async def _watch_for_recovery(self) -> None:
        """Ends the alert even if nobody asks for an old match again."""
        while self.faults["read"]:
            await asyncio.sleep(RECHECK_S)
            with suppress(Refusal):
                await self.check()


_attached: WeakKeyDictionary[Store, Archive] = WeakKeyDictionary()


def attach(store: Store, url: str) -> Archive:
    """Gives a store its archive. Nothing is opened until it is needed."""
    archive = _attached[store] = Archive(proxy(store), url)
    return archive


def archive_of(store: Store) -> Archive:
    """With none attached, one that refuses as soon as it is asked for something that has been archived."""
    return _attached.get(store) or attach(store, "")
