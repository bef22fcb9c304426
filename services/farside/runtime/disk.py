"""Whether a disk has room for the store."""

import os
from pathlib import Path

ROOM_BYTES_MIN = 4 * 2**20


def is_full(folder: str | Path) -> bool:
    try:
        disk = os.statvfs(folder)
    except OSError:
        return False
    # Root may use the blocks that are kept back from everyone else. Some file systems give no size at all.
    free = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail
    return disk.f_blocks > 0 and free * disk.f_frsize < ROOM_BYTES_MIN
