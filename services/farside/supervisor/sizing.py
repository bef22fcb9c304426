"""How many processes of each service suit a machine's cores."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

CORES_MAX = 32
"""Past this, the one store is busy before the services are: see docs/performance.md."""
_CONTAINER_QUOTA = Path("/sys/fs/cgroup/cpu.max")


class ProcessCounts(NamedTuple):
    gateways: int
    matches: int
    leagues: int
    workers_per_game: int
    shared_workers: int
    """For each of the queues that all games share."""


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # A container sees every core of its host, whatever share of them it may use.
    with suppress(OSError, ValueError):
        quota, period = map(int, _CONTAINER_QUOTA.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def counts_for(cores: int) -> ProcessCounts:
    """The gateway and the match service each take a quarter of a move's cost, and the rules a third.

    Any one game may have all the players, so each gets its full share of workers.
    """
    cores = min(cores, CORES_MAX)
    quarter, eighth = max(1, cores // 4), max(1, cores // 8)
    # Only Linux spreads a shared port's connections over its listeners.
    gateways = quarter if sys.platform == "linux" else 1
    return ProcessCounts(gateways, quarter, min(eighth, 2), max(1, math.ceil(cores / 3)), eighth)
