"""Shares numbered matches out among processes.

Each has a pipe of its own. The standard library's pools share one, and wait for ever if a worker dies while
it writes there.
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

JOBS_ON_WINDOWS_MAX = 61
CHUNK_MATCHES_MAX = 20
CHUNKS_AHEAD_PER_JOB = 4

T = TypeVar("T")


class MatchFailed(Exception):
    """A bot or a rule is at fault. The message says where."""


def in_processes(play: Callable[[range], list[T]], matches: int, jobs: int) -> Iterator[T]:
    """What `play` gives for each match, in the order of their indexes. It must be fit to be pickled."""
    size = max(1, min(CHUNK_MATCHES_MAX, matches // (8 * jobs)))
    firsts = range(0, matches, size)
    if jobs == 1:
        for first in firsts:
            yield from play(range(matches)[first : first + size])
        return
    jobs = min(jobs, len(firsts), JOBS_ON_WINDOWS_MAX if os.name == "nt" else jobs)
    busy: dict[Any, int] = {}
    done: dict[int, list[T] | Exception] = {}
    with _workers(jobs) as idle:
        given = 0
        for first in firsts:
            try:
                while True:
                    while idle and given < min(matches, first + CHUNKS_AHEAD_PER_JOB * jobs * size):
                        (pipe := idle.pop()).send((play, range(matches)[given : given + size]))
                        busy[pipe], given = given, given + size
                    if first in done:
                        break
                    ready: Any = wait(busy)[0]
                    done[busy.pop(ready)] = ready.recv()
                    idle.append(ready)
            except (EOFError, OSError):
                raise MatchFailed("A process died in the middle of a match. Did a bot end it?") from None
            if isinstance(answer := done.pop(first), Exception):
                raise answer
            yield from answer


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """Puts Ctrl-C off until the block ends. A process that starts in it must let Ctrl-C in for itself."""
    with ExitStack() as after:
        if threading.current_thread() is threading.main_thread():
            pressed = after.enter_context(ExitStack())
            usual = signal.signal(signal.SIGINT, lambda sent, _: pressed.callback(signal.raise_signal, sent))
            after.callback(signal.signal, signal.SIGINT, usual)
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            after.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


@contextmanager
def _workers(jobs: int) -> Iterator[list[Connection]]:
    context, pipes, workers = multiprocessing.get_context("spawn"), [], []
    if sys.platform != "win32":
        # The first worker would start it, which lets Ctrl-C in again.
        resource_tracker.ensure_running()
    try:
        for _ in range(jobs):
            ours, theirs = context.Pipe()
            pipes.append(ours)
            with theirs, ctrl_c_held():
                (worker := context.Process(target=_work, args=[theirs], daemon=True)).start()
                workers.append(worker)
        yield list(pipes)
    except BaseException:
        for worker in workers:
            worker.kill()
        raise
    finally:
        for pipe in pipes:
            pipe.close()
        for worker in workers:
            worker.join()


def _work(pipe: Connection) -> None:
    _follow_parent()
    multiprocessing.current_process().daemon = False  # A daemon's bots couldn't start processes.
    with suppress(EOFError, OSError):
        while True:
            play, chunk = pipe.recv()
            try:
                answer = play(chunk)
            except Exception as error:
                error.add_note(traceback.format_exc())
                answer = error
            pipe.send(answer)


def _follow_parent() -> None:
    """A worker ends at once on Ctrl-C, and when the command is killed."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    parent = multiprocessing.parent_process()
    assert parent

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
