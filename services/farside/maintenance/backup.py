"""Backs up a store as it stood at one instant, while play goes on.

Reading a live store key by key would mix moments. So a private Redis takes a copy, as a replica does, and
the keys are read from that.
"""

import errno
import os
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from farside.maintenance import backup_file
from farside.maintenance.stores import running
from farside.runtime.disk import is_full
from farside.runtime.process import now_ms
from farside.store import dump, status
from farside.store.connection import check_format
from farside.store.league.pubsub import TOPICS_KEY
from farside.supervisor.ports import Ports
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import broker_server
from farside.supervisor.terminal import CannotServe

NO_PROGRESS_S_MAX = 60


def back_up(url: str, path: Path, *, live: bool) -> int:
    """Gives the number of keys. The file appears whole or not at all."""
    seen: set[bytes] = set()

    def noted(piece: dump.Piece) -> dump.Piece:
        seen.add(piece.key)
        return piece

    with ExitStack() as stack:
        draft = stack.enter_context(
            NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False)
        )
        stack.callback(Path(draft.name).unlink, missing_ok=True)
        made_ms = now_ms()
        # The league's server goes first: all that it knows of must be in the shards' later copies.
        sources = [_copy_of(each, path, stack) for each in dump.primaries(url, TOPICS_KEY)] if live else [url]
        servers = [stack.enter_context(dump.connect(each)) for each in sources]
        _check(servers)
        pieces = (noted(piece) for server in servers for piece in dump.pieces(server, [TOPICS_KEY]))
        backup_file.write(draft, made_ms, pieces)
        draft.flush()
        os.fsync(draft.fileno())
        for _ in backup_file.read(Path(draft.name)):
            continue
        os.replace(draft.name, path)
    _sync_names_in(path.parent)
    return len(seen)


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


def _copy_of(url: str, beside: Path, stack: ExitStack) -> str:
    source = urlsplit(url)
    if source.scheme != "redis":
        raise CannotServe("A running store is copied over plain redis://. Use its own snapshots for others.")
    scratch = TemporaryDirectory(dir=beside.parent, prefix=f".{beside.name}.")
    folder = Path(stack.enter_context(scratch)).absolute()
    child, copy_url = broker_server(find_redis(), folder, stack.enter_context(Ports()).reserve())
    process = stack.enter_context(running(child, copy_url, folder / "redis.log"))
    with dump.connect(copy_url) as copy:
        dump.replicate(copy, source)
        _wait_for_sync(copy, process, folder / "redis.log")
        dump.replicate(copy, None)
    return copy_url + source.path


def _wait_for_sync(copy: Any, process: subprocess.Popen[bytes], log: Path) -> None:
    give_up_at = time.monotonic() + NO_PROGRESS_S_MAX
    while process.poll() is None and time.monotonic() < give_up_at:
        if (replication := dump.replication(copy)) == "done":
            return
        if b"Can't handle RDB format" in log.read_bytes():
            raise CannotServe("The store is a newer Redis than this machine's. Put as new a one on PATH.")
        if b"No space left on device" in log.read_bytes():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        check_room(log.parent.parent)
        if replication == "copying":
            give_up_at = time.monotonic() + NO_PROGRESS_S_MAX
        time.sleep(0.05)
    last_words = " ".join(log.read_text(errors="replace").splitlines()[-2:])
    raise CannotServe(f"The store wouldn't give a replica a copy: {last_words}")
