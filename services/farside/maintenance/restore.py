"""Puts a backup into an empty store, or its matches in the place of damaged ones."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from farside.maintenance import backup_file
from farside.maintenance.backup_file import BadBackup
from farside.store import archived_matches, dump, keys
from farside.store.archive import Record, archive_of
from farside.store.archive import dump as archive_dump
from farside.store.connection import Store
from farside.store.derived import resend_results
from farside.store.league import archived_aggregates, event_lists, old_results
from farside.store.status import half_made, read_format
from farside.supervisor.terminal import CannotServe

COMPARED_AT_ONCE_MAX = 200


class Contents(NamedTuple):
    keys: int
    records: int


def check(path: Path) -> Contents:
    """Reads all of it, so that a bad file changes nothing."""
    found, records = set[bytes](), 0
    for each in backup_file.read(path):
        if isinstance(each, Record):
            records += 1
        else:
            found.add(each.key)
    if keys.FORMAT.encode() not in found or not all(key.startswith(keys.PREFIX.encode()) for key in found):
        raise BadBackup(f"The backup {path} doesn't hold a Farside store.")
    return Contents(len(found), records)


def _records(path: Path) -> Iterator[Record]:
    return (each for each in backup_file.read(path) if isinstance(each, Record))


async def restore(store: Store, path: Path, contents: Contents) -> None:
    archive, identity = archive_of(store), ""
    leftovers = [key for key in await store.every_key() if key != keys.UNFINISHED]
    if leftovers and (await read_format(store))[1] != b"restore":
        raise CannotServe(
            "That store isn't empty, and was left untouched. Use a new data folder or an empty Redis."
        )
    if contents.records:
        if not archive.url:
            raise CannotServe("The backup holds archived matches. Give --archive-url for an empty archive.")
        identity, writes = await asyncio.to_thread(archive_dump.prepare, archive.url)
        if writes and identity != (await archive.binding()).identity:
            raise CannotServe(
                "That archive isn't empty, and was left untouched. Give --archive-url a new database or file."
            )
    async with half_made(store, "restore"):
        # The store takes its new archive's identity, and keeps it if this has to be run again.
        await store.delete([key for key in leftovers if not (identity and key == keys.ARCHIVE)])
        await dump.load(store, backup_file.pieces(path))
        if identity:
            await archive.bind(identity)
            await archive.raise_mark(
                "writes", await asyncio.to_thread(archive_dump.replace_all, archive.url, _records(path))
            )
            for finished_ms, _ in await archive.page(archived_matches.SUMMARY, [""], 1):
                await archived_matches.note_newest(store, finished_ms)
        # The archive is copied after Redis, so its ratings may hold a correction that the backup doesn't.
        await old_results.mark_stale(store)
        await resend_results(store)


async def mend(store: Store, path: Path) -> list[str]:
    """Puts back the archived matches that are damaged or missing, and gives their ids. They never change."""
    archive, mended = archive_of(store), list[str]()
    saved = (each for each in _records(path) if each.kind == archived_matches.MATCH)
    while batch := await asyncio.to_thread(list, islice(saved, COMPARED_AT_ONCE_MAX)):
        found = await archive.get_many(archived_matches.MATCH, [each.key for each in batch])
        for record in batch:
            if not isinstance(found.get(record.key), Record) and await archived_matches.has(
                store, record.key
            ):
                await archive.mend(archived_matches.records_of(archived_matches.read_whole(record.body)))
                mended.append(record.key)
    return (
        mended
        + await _mend_league(store, path, event_lists.KIND)
        + await _mend_league(store, path, old_results.KIND)
    )


async def _mend_league(store: Store, path: Path, kind: str) -> list[str]:
    """A result never changes. An event that has been corrected since the backup is left as it is."""
    archive, mended = archive_of(store), list[str]()
    saved = (each for each in _records(path) if each.kind == kind)
    while batch := await asyncio.to_thread(list, islice(saved, COMPARED_AT_ONCE_MAX)):
        found = await archive.get_many(kind, [each.key for each in batch])
        for record in (each for each in batch if not isinstance(found.get(each.key), Record)):
            if await (archived_aggregates.is_latest if kind == event_lists.KIND else old_results.has)(
                store, record
            ):
                await archive.mend([record])
                mended.append(f"{kind} {record.key}")
    return mended
