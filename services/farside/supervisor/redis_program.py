"""Finds a Redis to run: the machine's own if it is new enough for the data, or else conda-forge's."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from farside.supervisor.aof import listed_file
from farside.supervisor.locks import take_lock
from farside.supervisor.terminal import CannotServe, say

MAJOR_VERSION_MIN = 7
FETCHED_VERSION = "8.8.0"
FETCH_S_MAX = 600
_HEADER = re.compile(rb"REDIS\d{4}|VALKEY\d{3}")
_HEADER_BYTES = 9
_END_WITH_NO_CHECKSUM = b"\xff" + bytes(8)


def installed_redis(store: Path | None = None) -> Path | None:
    """Given a store's folder, only one that can open what is in it."""
    for name in ("redis-server", "valkey-server"):
        found = shutil.which(name)
        if found and _major_version(Path(found)) >= MAJOR_VERSION_MIN and _opens(Path(found), store):
            return Path(found).absolute()
    program, complete = _cached_paths()
    if not (os.path.exists(complete) and os.path.exists(program)):
        return None
    if store and not _opens(program, store):
        raise CannotServe(
            f"The data in {store} was written by {_writer_of(store)}, and no Redis here can open it. "
            "Put that version, or a later one, on PATH."
        )
    return program


def find_redis(store: Path | None = None) -> Path:
    try:
        return installed_redis(store) or _fetch_once(store)
    except OSError as error:
        raise _cannot_fetch(f"{error.strerror}: {error.filename}") from None


def _fetch_once(store: Path | None) -> Path:
    fetched = _cached_redis()
    return installed_redis(store) or fetched


def _snapshot_start(store: Path | None) -> bytes:
    """The first bytes of the snapshot with which a store's append-only file begins, if it has one."""
    with suppress(OSError):
        if store and (snapshot := listed_file(store, "b")):
            with snapshot.open("rb") as file:
                return file.read(_HEADER_BYTES + 40)
    return b""


def _opens(program: Path, store: Path | None) -> bool:
    """Redis refuses a later version's format. It is tried on an empty snapshot, as ours can be huge."""
    header = _snapshot_start(store)[:_HEADER_BYTES]
    if not _HEADER.fullmatch(header):
        return True
    # Called by this name, the server is Redis's own checker. A pipe needs no room on a disk that may be full.
    command, empty = ["redis-check-rdb", "/dev/stdin"], header + _END_WITH_NO_CHECKSUM
    report = subprocess.run(command, executable=program, input=empty, capture_output=True).stdout
    return not re.search(rb"Can't handle RDB format|Wrong signature", report)


def _writer_of(store: Path) -> str:
    found = re.search(rb"(redis|valkey)-ver.(\d[\d.]*)", _snapshot_start(store), re.DOTALL)
    return f"{found[1].decode().title()} {found[2].decode()}" if found else "a later Redis"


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
