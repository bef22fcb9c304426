"""Reaching a store when no `farside serve` runs it for us."""

import asyncio
import logging
import os
import shutil
import subprocess
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from farside.runtime.disk import is_full
from farside.store.archive import attach
from farside.store.connection import Store
from farside.supervisor.child import Child
from farside.supervisor.folder import DataFolder
from farside.supervisor.locks import take_lock
from farside.supervisor.ports import Ports
from farside.supervisor.reaper import Reaper
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import answers, store_server
from farside.supervisor.terminal import CannotServe

STORE_LOCK_PATIENCE_S = 5

T = TypeVar("T")

# A command names the archive's faults in its own report. With no handler, Python would print them too.
logging.getLogger("farside.store.archive").addHandler(logging.NullHandler())


def has_store(data: Path) -> bool:
    return (DataFolder(data).store / "appendonlydir").is_dir()


@contextmanager
def store_of(data: Path) -> Iterator[str]:
    """Runs the folder's store alone, and gives its URL. Meanwhile `farside serve` is refused there."""
    folder = DataFolder(data.absolute())
    with folder.claimed(), Ports() as ports:
        child, url = store_server(find_redis(folder.store), folder.store, ports.reserve())
        with running(child, url, folder.logs / "store.log"):
            yield url


@contextmanager
def copy_of_files(data: Path, beside: Path) -> Iterator[str]:
    """Runs a copy of a stopped store's files, next to `beside`. Nothing is written to the data folder."""
    store = DataFolder(data).store
    with TemporaryDirectory(dir=beside.parent, prefix=f".{beside.name}.") as scratch, Ports() as ports:
        copy = Path(scratch).absolute()
        if (lock := take_lock(store / "store.lock", STORE_LOCK_PATIENCE_S)) is None:
            cause = "Its disk is full, and it doesn't answer" if is_full(store) else "It is still running"
            raise CannotServe(f"A Redis is using {store}. {cause}. Try again.")
        try:
            (copy / "appendonlydir").mkdir()
            for file in (store / "appendonlydir").iterdir():
                shutil.copyfile(file, copy / "appendonlydir" / file.name)
        finally:
            os.close(lock)
        child, url = store_server(find_redis(copy), copy, ports.reserve())
        with running(child, url, copy / "redis.log"):
            yield url


@contextmanager
def running(child: Child, url: str, log: Path) -> Iterator[subprocess.Popen[bytes]]:
    """From when this Redis has loaded its data."""
    with log.open("ab") as output:
        process = child.spawn(output)
    reaper = Reaper()
    try:
        reaper.watch([process.pid])
        while not answers(url):
            if process.poll() is not None:
                last_words = " ".join(log.read_text(errors="replace").splitlines()[-2:])
                raise CannotServe(f"Redis wouldn't start: {last_words}")
            time.sleep(0.02)
        yield process
    finally:
        process.terminate()
        process.wait()
        reaper.watch([])
        reaper.close()


def on_store(url: str, work: Callable[[Store], Awaitable[T]], archive_url: str = "") -> T:
    """For a command that has no event loop of its own."""

    async def run() -> T:
        store = Store(url)
        archive = attach(store, archive_url)
        try:
            return await work(store)
        finally:
            await archive.close()
            await store.close()

    return asyncio.run(run())
