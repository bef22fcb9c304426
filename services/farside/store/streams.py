"""Event streams: the batched append with an expected version, and reading back.

A stream's version is its number of records. A finished one is packed into a single compressed value.
"""

import asyncio
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from farside.runtime.logs import Log
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal, unavailable
from farside.store.commands import keys_in
from farside.store.connection import Command, Script, ScriptCall, Store

READ_RECORDS_MAX = 2_000

log = Log(__name__)
_APPEND = Script("append")
_CHECK = Script("append", flags="no-writes")
_TIDY = Script("append", flags="allow-oom")


class Append(msgspec.Struct, gc=False):
    """Records for one stream, and commands to run with them. All keys must share the stream's hash tag."""

    lease: str
    holder: str
    """Who must hold the lease, or "" for anyone."""
    stream: str
    expected: int
    records: Sequence[bytes] = ()
    commands: Sequence[Command] = ()
    unless_marked: tuple[str, int] | None = None
    """A set and a member of it, by which a stream that isn't there is known to have been archived."""


class WrongVersion(Refusal):
    def __init__(self, found: int) -> None:
        super().__init__("unavailable", "Something else was stored first. Send it again.")
        self.found = found


async def append(
    store: Store, appends: Sequence[Append], *, frees_room: bool = False
) -> list[Refusal | None]:
    """One script call for each lease, in one round trip. Gives None for each append that was stored."""
    groups: dict[tuple[str, str], list[int]] = {}
    for index, each in enumerate(appends):
        groups.setdefault((each.lease, each.holder), []).append(index)
    calls = [_call([appends[index] for index in group], frees_room) for group in groups.values()]

    outcomes: list[Refusal | None] = [None] * len(appends)
    for group, reply in zip(groups.values(), await store.scripts(calls), strict=True):
        if isinstance(reply, list):
            for index, found in zip(group, reply, strict=True):
                if found != appends[index].expected:
                    outcomes[index] = WrongVersion(found)
        else:
            for index in group:
                outcomes[index] = unavailable("The match has moved.") if reply == -1 else reply
    return outcomes


async def atomically(store: Store, prefix: str, commands: Sequence[Command]) -> None:
    """Runs commands in order and as one, with no stream. Their keys must share the prefix's hash tag."""
    (refusal,) = await append(store, [Append(prefix + "lease", "", prefix + "no-stream", 0, (), commands)])
    if refusal:
        raise refusal


def _call(appends: Sequence[Append], frees_room: bool) -> ScriptCall:
    script = _CHECK
    script_keys = [appends[0].lease]
    arguments: list[Any] = [appends[0].holder]
    touched: set[str] = set()
    marks: list[str] = []
    for each in appends:
        script_keys += (each.stream, each.stream + ":packed")
        arguments += (each.expected, len(each.records), len(each.commands))
        if not each.expected:
            arguments.append(each.unless_marked[1] if each.unless_marked else "")
            marks = [each.unless_marked[0]] if each.unless_marked else marks
        arguments += each.records
        for command in each.commands:
            arguments += (len(command), *command)
            touched.update(keys_in(command))
        if each.records or each.commands:
            script = _TIDY if frees_room else _APPEND
    return script, [*script_keys, *touched, *marks], arguments


class Appender:
    """Group commit: whatever arrives while one batch is on its way to disk makes the next."""

    def __init__(self, store: Store, observe: Callable[[int, float], None] | None = None) -> None:
        self._store = store
        self._observe = observe
        self._waiting: list[tuple[Append, Callable[[Refusal | None], None]]] = []
        self._writing = False

    def submit(self, each: Append, done: Callable[[Refusal | None], None]) -> None:
        self._waiting.append((each, done))
        if not self._writing:
            self._writing = True
            spawn(self._write())

    async def append(self, each: Append) -> None:
        outcome: asyncio.Future[Refusal | None] = asyncio.get_running_loop().create_future()
        self.submit(each, outcome.set_result)
        if refusal := await asyncio.shield(outcome):
            raise refusal

    async def _write(self) -> None:
        clock = asyncio.get_running_loop().time
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                began = clock()
                outcomes = await append(self._store, [each for each, _ in batch])
                if self._observe:
                    self._observe(len(batch), clock() - began)
                for (_, done), outcome in zip(batch, outcomes, strict=True):
                    try:
                        done(outcome)
                    except Exception as error:
                        log.error("an append's follow-up failed", error)
        finally:
            self._writing = False


async def read(
    store: Store, stream: str, after: int = 0, upto: int | None = None, *, packable: bool = True
) -> list[bytes]:
    """The records that take a stream from version `after` to version `upto`, or to its end."""
    records: list[bytes] = []
    end = "+" if upto is None else f"0-{upto}"
    while upto is None or after + len(records) < upto:
        page = await store.call(
            "XRANGE", stream, f"0-{after + len(records) + 1}", end, "COUNT", READ_RECORDS_MAX
        )
        if packable and not page:
            # Packing is atomic and one-way, so what has left the stream is there by now.
            packed = await store.call("HGET", stream + ":packed", "records")
            return unpack(packed)[after:upto] if packed else records
        records += (fields[1] for _, fields in page)
        if len(page) < READ_RECORDS_MAX:
            break
    return records


def pack(records: Sequence[bytes]) -> bytes:
    """Records are compact JSON, which holds no line break."""
    return zlib.compress(b"\n".join(records), 6)


def unpack(packed: bytes) -> list[bytes]:
    return zlib.decompress(packed).split(b"\n")


def replace_with(stream: str, version: int, packed: bytes, *fields: Any) -> list[Command]:
    """Swaps a stream for its packed form. `fields` are names and values to keep with it."""
    return [("HSET", stream + ":packed", "version", version, *fields, "records", packed), ("DEL", stream)]
