"""The life of a service process: start, background work, and stop."""

import asyncio
import ctypes
import gc
import logging
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path
from socketserver import BaseServer
from typing import Any

from prometheus_client import Gauge, start_http_server

from farside.runtime import rest
from farside.runtime.dev_folder import DevFolder, Tracebacks
from farside.runtime.logs import Log, start_logging
from farside.runtime.settings import Settings
from farside.runtime.settings_check import faults_of

# Prometheus's own buckets start at 5 ms, which is slower than a whole move.
SECONDS_BUCKETS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)
SIZE_BUCKETS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)
REUSED_BUFFER_BYTES_MAX = 16 * 2**20
_METRICS_POLL_S = 3_600
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

_READY = Gauge("farside_ready", "Whether this instance can do its job now.", ["service"])

log = Log(__name__)
_kind = ""
_tasks: set[asyncio.Task[Any]] = set()


class CannotStart(Exception):
    """A refusal that a restart won't cure. The process exits with code 78."""


def now_ms() -> int:
    """Unix time."""
    return time.time_ns() // 1_000_000


def begin(kind: str, settings: Settings) -> None:
    global _kind
    for fault in faults_of(settings):
        raise CannotStart(fault)
    _kind = kind
    # Hosts send it to mean "reload", which only the gateway has a use for.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    report_ready(False)
    start_logging(settings.name or kind, settings.log_level)
    if settings.dev_folder:
        logging.getLogger("farside").addHandler(Tracebacks(DevFolder(Path(settings.dev_folder))))
    if settings.metrics_port:
        try:
            server, _ = start_http_server(settings.metrics_port, addr=settings.metrics_host)
        except OSError as error:
            raise CannotStart(f"Can't serve metrics on port {settings.metrics_port}: {error}.") from None
        threading.Thread(target=_serve_without_polling, args=(server,), daemon=True).start()


def _serve_without_polling(server: BaseServer) -> None:
    """The library's own loop wakes twice a second, to see if it should stop."""
    server.shutdown()
    server.serve_forever(_METRICS_POLL_S)


def report_ready(ready: bool) -> None:
    _READY.labels(_kind).set(ready)


def settle_memory() -> None:
    """Start-up's objects live for ever, so keep them out of the collector's sight, and let it run less."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    # glibc gives large buffers back to the system at once, so that every batch faults its pages in anew.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, REUSED_BUFFER_BYTES_MAX)
        mallopt(_M_TRIM_THRESHOLD, 2 * REUSED_BUFFER_BYTES_MAX)


def spawn(work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
    """A background task that is kept alive, and whose failure is logged."""
    task = asyncio.get_running_loop().create_task(work)
    _tasks.add(task)
    task.add_done_callback(_reap)
    return task


def _reap(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and (error := task.exception()):
        log.error("a background task failed", error)


async def every(seconds: float, task: Callable[[], Awaitable[object]], what: str) -> None:
    """Repeat a task for ever, less often while the service rests. A run of failures is logged once."""
    failing = False
    rest.stir()
    while True:
        try:
            await task()
        except Exception as error:
            if not failing:
                log.error(f"can't {what}", error)
            failing = True
            rest.stir()
        else:
            if failing:
                log.info(f"can {what} again")
            failing = False
        await rest.pause(seconds)


async def until_stopped() -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    settle_memory()
    await stop.wait()
    log.info("stopping")
