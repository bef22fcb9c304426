"""Finds a Redis to run: the machine's own if it is new enough, or else conda-forge's, fetched once."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from farside.supervisor.locks import take_lock
from farside.supervisor.terminal import CannotServe, say

MAJOR_VERSION_MIN = 7
FETCHED_VERSION = "8.8.0"
FETCH_S_MAX = 600


def installed_redis() -> Path | None:
    for name in ("redis-server", "valkey-server"):
        found = shutil.which(name)
        if found and _major_version(Path(found)) >= MAJOR_VERSION_MIN:
            return Path(found).absolute()
    program, complete = _cached_paths()
    return program if os.path.exists(complete) and os.path.exists(program) else None


def find_redis() -> Path:
    try:
        return installed_redis() or _cached_redis()
    except OSError as error:
        raise _cannot_fetch(f"{error.strerror}: {error.filename}") from None


def _major_version(program: Path) -> int:
    try:
        answer = subprocess.run([program, "--version"], capture_output=True, timeout=30, check=True).stdout
    except (OSError, subprocess.SubprocessError):
        return 0
    version = re.search(rb"\bv=(\d+)\.", answer)
    return int(version[1]) if version else 0


def _cached_paths() -> tuple[Path, Path]:
    """The program, and the mark that it was fetched whole."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "farside"
    prefix = cache / f"redis-{FETCHED_VERSION}"
    return prefix / "bin" / "redis-server", prefix / "complete"


def _cached_redis() -> Path:
    program, complete = _cached_paths()
    prefix, cache = complete.parent, complete.parent.parent
    cache.mkdir(parents=True, exist_ok=True)
    lock = take_lock(cache / "fetch.lock", FETCH_S_MAX)
    if lock is None:
        raise _cannot_fetch("another process has been fetching it for too long")
    try:
        if not (complete.exists() and program.exists()):
            say(f"Fetching redis-server {FETCHED_VERSION} from conda-forge into {prefix} (only this once).")
            shutil.rmtree(prefix, ignore_errors=True)
            _fetch(prefix, lock)
            if _major_version(program) < MAJOR_VERSION_MIN:
                raise _cannot_fetch("conda-forge's build doesn't run on this machine")
            complete.touch()
    finally:
        os.close(lock)
    return program


def _fetch(prefix: Path, lock: int) -> None:
    # In a process of its own, as the installer leaves threads behind and the supervisor forks.
    command = [sys.executable, "-P", "-m", "farside.supervisor.conda", f"redis-server=={FETCHED_VERSION}"]
    try:
        done = subprocess.run([*command, prefix], capture_output=True, timeout=FETCH_S_MAX, pass_fds=[lock])
    except subprocess.TimeoutExpired:
        raise _cannot_fetch(f"it took more than {FETCH_S_MAX} s") from None
    if done.returncode:
        raise _cannot_fetch(" ".join(done.stderr.decode(errors="replace").split())[-300:])


def _cannot_fetch(cause: str) -> CannotServe:
    return CannotServe(
        f"Couldn't fetch Redis ({cause}): put redis-server {MAJOR_VERSION_MIN} or newer on PATH, "
        "or give --store-url and --broker-url."
    )
