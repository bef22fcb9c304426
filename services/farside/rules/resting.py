"""A forked worker rests until it has a job. It only answers probes, and so shares nearly all of its memory.

Memory that a process has written to can't be shared again. A worker that has had no job for a while therefore
exits, and the supervisor forks a resting one in its place.
"""

import math
import multiprocessing
from collections.abc import Callable, Sequence
from time import monotonic

import msgspec
from google.protobuf.message import DecodeError

from farside.rules.broker import WorkerBroker
from farside.runtime.celery_protocol import RESTED
from farside.runtime.settings import Settings
from farside.v1.rules_pb2 import Batch


class _Task(msgspec.Struct):
    body: bytes


_read_task = msgspec.json.Decoder(_Task).decode


def may_rest(settings: Settings) -> bool:
    is_fork = multiprocessing.parent_process() is not None
    return is_fork and settings.workers_rest_after > 0


def wait_for_a_job(broker: WorkerBroker, queues: Sequence[str], answer: Callable[[bytes], None]) -> None:
    """Returns at the first task that isn't a probe, which it leaves in its queue for Celery."""
    while True:
        if popped := broker.pop(queues):
            if (probe := _probe_in(popped[1])) is None:
                broker.give_back(*popped)
                return
            answer(probe)


def _probe_in(task: bytes) -> bytes | None:
    try:
        body = _read_task(task).body
        return None if Batch.FromString(body).jobs else body
    except (ValueError, msgspec.DecodeError, DecodeError):
        return None


class IdleTimer:
    def __init__(self, limit_s: float) -> None:
        """It starts at the first `reset`."""
        self._limit_s = limit_s
        self._worked_at = math.inf

    def reset(self) -> None:
        self._worked_at = monotonic()

    def exit_if_due(self) -> None:
        if monotonic() - self._worked_at > self._limit_s:
            raise SystemExit(RESTED)
