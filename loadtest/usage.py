"""CPU time and memory of a system's processes, from /proc."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_TICK_S = 1 / os.sysconf("SC_CLK_TCK")


class ResourceUsage(NamedTuple):
    at_s: float
    server_cpu_s: dict[str, float]
    """By process. Empty for a deployment that we didn't start."""
    own_cpu_s: float
    machine_cpu_s: float


def _stat(pid: int) -> list[str]:
    """The fields after the command's name: [1] is the parent, and [11:15] are CPU ticks."""
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return []


def family(root: int, names: dict[str, int]) -> dict[str, list[int]]:
    """Every descendant of `root`, under the name of its nearest named ancestor."""
    children: dict[int, list[int]] = {}
    for pid in (int(entry.name) for entry in Path("/proc").glob("[0-9]*")):
        if stat := _stat(pid):
            children.setdefault(int(stat[1]), []).append(pid)
    named = {pid: name for name, pid in names.items()}
    found: dict[str, list[int]] = {}
    unvisited = [(root, "supervisor")]
    while unvisited:
        pid, name = unvisited.pop()
        name = named.get(pid, name)
        found.setdefault(name, []).append(pid)
        unvisited += [(child, name) for child in children.get(pid, ())]
    return found


def usage(processes: dict[str, list[int]]) -> ResourceUsage:
    """A process's time includes that of its children that have ended, such as a store's rewrite."""
    by_name = {
        name: sum(int(ticks) for pid in pids for ticks in _stat(pid)[11:15]) * _TICK_S
        for name, pids in processes.items()
    }
    busy = 0
    with suppress(OSError):
        user, nice, system, _, _, irq, softirq, steal = map(int, Path("/proc/stat").read_text().split()[1:9])
        busy = user + nice + system + irq + softirq + steal
    return ResourceUsage(time.monotonic(), by_name, time.process_time(), busy * _TICK_S)


def threads_cpu_s(pids: Iterable[int]) -> float:
    """Exact, where `usage` counts in ticks of 10 ms. It leaves out threads and children that have ended."""
    nanoseconds = 0
    for path in (path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/schedstat")):
        with suppress(OSError):
            nanoseconds += int(path.read_text().split()[0])
    return nanoseconds / 1e9


def rss_mb(pids: Iterable[int]) -> int:
    """Pages that the processes share are counted for each of them."""
    pages = sum(int(stat[21]) for stat in map(_stat, pids) if stat)
    return round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)


def pss_mb(pids: Iterable[int]) -> int:
    """A page that several processes share is divided among them."""
    kb = 0
    for pid in pids:
        with suppress(OSError):
            kb += int(Path(f"/proc/{pid}/smaps_rollup").read_text().partition("\nPss:")[2].split()[0])
    return round(kb / 1024)


def thread_cpu_s(processes: dict[str, list[int]]) -> dict[str, float]:
    """Of the threads that are alive. It is exact, where ticks are too coarse for an idle process."""
    spent = dict.fromkeys(processes, 0.0)
    for name, pids in processes.items():
        for path in (path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/schedstat")):
            with suppress(OSError):
                spent[name] += int(path.read_text().split()[0]) / 1e9
    return spent


def cores_busy(
    before: ResourceUsage, after: ResourceUsage, spectators_cpu_s: float = 0
) -> dict[str, float | None]:
    """The machine's figure shows when something else disturbed a run. Spectators count as the generator."""
    seconds = after.at_s - before.at_s
    server = sum(cpu_spent(before, after).values())
    return {
        "server_cores": round(server / seconds, 3) if after.server_cpu_s else None,
        "generator_cores": round((after.own_cpu_s - before.own_cpu_s + spectators_cpu_s) / seconds, 2),
        "machine_cores": round((after.machine_cpu_s - before.machine_cpu_s) / seconds, 2),
    }


def cpu_us_each(
    before: ResourceUsage, after: ResourceUsage, count: int
) -> tuple[int | None, dict[str, float]]:
    """The server's CPU time for each of `count` things: in all, and by process."""
    spent = {name: s * 1e6 / max(count, 1) for name, s in cpu_spent(before, after).items()}
    by_process = {name: round(us, 1) for name, us in sorted(spent.items()) if us >= 0.5}
    return round(sum(spent.values())) if spent else None, by_process


def cpu_spent(before: ResourceUsage, after: ResourceUsage) -> dict[str, float]:
    return {name: spent - before.server_cpu_s.get(name, 0) for name, spent in after.server_cpu_s.items()}
