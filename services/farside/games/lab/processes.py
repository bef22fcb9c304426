"""Shares numbered matches out among processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

JOBS_ON_WINDOWS_MAX = 61
CHUNK_MATCHES_MAX = 20
CHUNKS_AHEAD_PER_JOB = 4

T = TypeVar("T")


class MatchFailed(Exception):
    """A bot or a rule is at fault. The message says where."""


def in_processes(play: Callable[[range], list[T]], matches: int, jobs: int) -> Iterator[T]:
    """What `play` gives for each match, in the order of their indexes. It must be fit to be pickled."""
    size = max(1, min(CHUNK_MATCHES_MAX, matches // (8 * jobs)))
    chunks = (range(first, min(matches, first + size)) for first in range(0, matches, size))
    if jobs == 1:
        for chunk in chunks:
            yield from play(chunk)
        return
    jobs = min(jobs, JOBS_ON_WINDOWS_MAX) if os.name == "nt" else jobs
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
    ahead: deque[Future[list[T]]] = deque()
    try:
        for chunk in chunks:
            ahead.append(pool.submit(play, chunk))
            if len(ahead) > CHUNKS_AHEAD_PER_JOB * jobs:
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()
    except BrokenProcessPool:
        raise MatchFailed("A process died in the middle of a match. Did a bot end it?") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """A worker ends at once on Ctrl-C, and when the command is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
