"""File locks. The kernel frees one when its last holder dies, so none is ever stale."""

import os
import time
from pathlib import Path

_RETRY_S = 0.02


def take_lock(path: Path, patience_s: float) -> int | None:
    """A descriptor that holds the lock, in any process that inherits it too. None if another has it."""
    import fcntl  # Windows has none, and its `farside admin` imports this module.

    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    deadline = time.monotonic() + patience_s
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                os.close(descriptor)
                return None
            time.sleep(_RETRY_S)
        else:
            return descriptor
