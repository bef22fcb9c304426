"""Threads that each hold one connection to the archive, so that no event loop waits for a database."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from farside.store.archive.databases import Database, connect
from farside.store.archive.model import Unusable

WAITING_MAX = 1_000
IDLE_S = 60

T = TypeVar("T")


class Threads:
    """They start when there is work, and end when there has been none for a while."""

    def __init__(self, url: str, most: int) -> None:
        self._url, self._most = url, most
        self._jobs: SimpleQueue[tuple[Callable[[Database], Any], bool, Future[Any]] | None] = SimpleQueue()
        self._lock = threading.Lock()
        self._threads: set[threading.Thread] = set()
        self._unanswered = 0

    async def run(self, job: Callable[[Database], T], seconds: float | None, *, create: bool = False) -> T:
        if self._jobs.qsize() >= WAITING_MAX:
            raise Unusable("down", "The archive has too many calls waiting.")
        answer: Future[T] = Future()
        with self._lock:
            self._unanswered += 1
            self._jobs.put((job, create, answer))
            if len(self._threads) < min(self._most, self._unanswered):
                # A daemon, so that a database that hangs can't keep the process from stopping.
                thread = threading.Thread(target=self._work, name="archive", daemon=True)
                self._threads.add(thread)
                thread.start()
        try:
            return await asyncio.wait_for(asyncio.wrap_future(answer), seconds)
        except TimeoutError:
            raise Unusable("down", f"The archive didn't answer in {seconds:g} s.") from None
        finally:
            self._unanswered -= 1

    async def close(self) -> None:
        threads = list(self._threads)
        for _ in threads:
            self._jobs.put(None)
        for thread in threads:
            await asyncio.to_thread(thread.join, 1)

    def _next(self) -> tuple[Callable[[Database], Any], bool, Future[Any]] | None:
        while True:
            try:
                item = self._jobs.get(timeout=IDLE_S)
            except Empty:
                item = None
                with self._lock:
                    if not self._jobs.empty():
                        continue
                    self._threads.discard(threading.current_thread())
            return item

    def _work(self) -> None:
        db: Database | None = None
        while item := self._next():
            job, create, answer = item
            if not answer.set_running_or_notify_cancel():
                continue
            try:
                # The server may have restarted since this connection was last used.
                if db and not db.answers():
                    db.close()
                    db = None
                db = db or connect(self._url, create=create)
                answer.set_result(job(db))
            except Exception as error:
                if db and isinstance(error, Unusable):
                    db.close()
                    db = None
                answer.set_exception(error)
        if db:
            db.close()
        with self._lock:
            self._threads.discard(threading.current_thread())
