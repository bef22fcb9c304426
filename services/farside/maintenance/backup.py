"""Backs up a store as it stood at one instant, while play goes on.

Reading a live store key by key would mix moments. So the store is asked for a snapshot, as by a replica, and
the keys are read from a private Redis that has loaded it. The archive's records follow, as far as that
snapshot knew of them.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any

from farside.maintenance import backup_file
from farside.maintenance.stores import on_store, running
from farside.runtime.disk import is_full
from farside.runtime.process import now_ms
from farside.runtime.redis_url import RedisUrl
from farside.runtime.refusals import Refusal
from farside.store import archiving, dump, snapshot, status
from farside.store.archive import Damaged, Record, archive_of
from farside.store.archive import dump as archive_dump
from farside.store.archive.archive import binding_on
from farside.store.archived_matches import MATCH
from farside.store.connection import check_format
from farside.store.league.pubsub import TOPICS_KEY
from farside.supervisor.ports import Ports
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import broker_server
from farside.supervisor.terminal import CannotServe


@dataclass
class Saved:
    keys: int = 0
    archived_matches: int = 0
    damaged: list[Damaged] = field(default_factory=list)
    """The archive's records that couldn't be saved."""
    missing: int = 0
    """How many archived matches had no record at all."""

    def whole(self, records: Iterable[Record | Damaged]) -> Iterator[Record]:
        for each in records:
            if isinstance(each, Damaged):
                self.damaged.append(each)
            else:
                self.archived_matches += each.kind == MATCH
                yield each


def back_up(url: str, path: Path, *, live: bool, archive_url: str = "") -> Saved:
    """The file appears whole or not at all."""
    saved, seen = Saved(), set[bytes]()

    def noted(piece: dump.Piece) -> dump.Piece:
        seen.add(piece.key)
        return piece

    with ExitStack() as stack:
        draft = stack.enter_context(
            NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False)
        )
        stack.callback(Path(draft.name).unlink, missing_ok=True)
        made_ms = now_ms()
        if is_cluster := RedisUrl.read(url).kind == "cluster":
            on_store(url, archiving.pause)
            stack.callback(on_store, url, archiving.resume)
        sources = _copies_of(url, path, stack) if live else [url]
        servers = [stack.enter_context(dump.connect(each)) for each in sources]
        _check(servers)
        # Records that came later are left out. A cluster's copies differ in age, so its own store is asked.
        binding = (
            on_store(url, lambda store: archive_of(store).binding()) if is_cluster else binding_on(servers[0])
        )
        records = stack.enter_context(archive_dump.records(archive_url, binding))
        pieces = (noted(piece) for server in servers for piece in dump.pieces(server, [TOPICS_KEY]))
        backup_file.write(draft, made_ms, pieces, saved.whole(records))
        found = saved.archived_matches + sum(each.kind == MATCH for each in saved.damaged)
        saved.keys, saved.missing = len(seen), max(0, sum(map(status.archived_on, servers)) - found)
        draft.flush()
        os.fsync(draft.fileno())
        for _ in backup_file.read(Path(draft.name)):
            continue
        os.replace(draft.name, path)
    _sync_names_in(path.parent)
    if saved.damaged:
        with suppress(Refusal):
            on_store(url, lambda store: archive_of(store).report(saved.damaged))
    return saved


def check_room(folder: Path) -> None:
    if is_full(folder):
        raise CannotServe(f"The disk of {folder} is full. Make room, or back up to another disk.")


def _sync_names_in(folder: Path) -> None:
    """Older backups may be deleted next. Some file systems can't sync a folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(OSError):
        os.fsync(descriptor)
    os.close(descriptor)


def _check(servers: list[Any]) -> None:
    found = next(filter(None, map(status.format_on, servers)), None)
    if found is None:
        raise CannotServe("That Redis holds no Farside store.")
    check_format(found)
    if any(map(status.is_half_made_on, servers)):
        raise CannotServe("A restore or rebuild of this store is unfinished, so it is not worth keeping.")


def _copies_of(url: str, beside: Path, stack: ExitStack) -> list[str]:
    """The URL of a private Redis for each primary."""
    scratch = Path(stack.enter_context(TemporaryDirectory(dir=beside.parent, prefix=f".{beside.name}.")))
    # The league's server goes first: all that it knows of must be in the shards' later copies.
    layout_of = partial(snapshot.layout, first_key=TOPICS_KEY)
    layout = on_store(url, layout_of)
    folders = [scratch.absolute() / str(number) for number in range(len(layout))]
    for primary, folder in zip(layout, folders, strict=True):
        folder.mkdir()
        snapshot.fetch(primary, folder / "dump.rdb")
    # A key that moved meanwhile would be in two of the copies, or in none.
    if snapshot.is_moving_slots(layout) or on_store(url, layout_of) != layout:
        raise CannotServe("The store's primaries or slots changed during the copy. Back up again afterwards.")
    return [f"{_serve(folder, stack)}/{RedisUrl.read(url).database}" for folder in folders]


def _serve(folder: Path, stack: ExitStack) -> str:
    child, url = broker_server(find_redis(), folder, stack.enter_context(Ports()).reserve())
    try:
        stack.enter_context(running(child, url, folder / "redis.log"))
    except CannotServe:
        if b"Can't handle RDB format" in (folder / "redis.log").read_bytes():
            raise CannotServe(
                "The store is a newer Redis than this machine's. Put as new a one on PATH."
            ) from None
        raise
    (folder / "dump.rdb").unlink()
    return url
