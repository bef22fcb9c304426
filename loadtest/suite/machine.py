"""The machine that the figures were taken on."""

import os
import platform
import re
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile

from farside.supervisor.sizing import usable_cores

_SYNCS = 200


def sync_us() -> float:
    """The median time to put a small append on the disk where a run keeps its store."""
    times = []
    with TemporaryFile(buffering=0) as file:
        for _ in range(_SYNCS):
            file.write(b"." * 300)
            began = time.perf_counter()
            getattr(os, "fdatasync", os.fsync)(file.fileno())
            times.append(time.perf_counter() - began)
    return median(times) * 1e6


def describe() -> dict[str, str]:
    processor = platform.machine()
    with suppress(OSError):
        if model := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE):
            processor = model[1]
    return {
        "Taken": time.strftime("%Y-%m-%d %H:%M %Z"),
        "Processor": f"{usable_cores()} cores, {processor}",
        "Memory": f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB",
        "System": f"{platform.system()} {platform.release()}, Python {platform.python_version()}",
        "Disk sync": f"{sync_us():.0f} µs",
    }
