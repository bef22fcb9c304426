"""The store and the broker: how ours are set up."""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from farside.runtime.disk import ROOM_BYTES_MIN, is_full
from farside.store.durable import DURABLE
from farside.supervisor.aof import repair_aof
from farside.supervisor.child import Child, Tier
from farside.supervisor.folder import write_private
from farside.supervisor.locks import take_lock
from farside.supervisor.ports import LOOPBACK
from farside.supervisor.terminal import CannotServe

# Redis's own chores, ten times a second by default, are most of what it costs when idle.
_CALM = {"hz": "2"}
# Redis would cut a torn end by itself, but keep no copy.
_STORE = {**DURABLE, **_CALM, "aof-load-truncated": "no", "repl-diskless-sync-delay": "0"}
# The marks of archived matches take 8 bytes each up to this many in a shard, and about 60 past it.
_STORE["set-max-intset-entries"] = "500000"
_BROKER = {**_CALM, "appendonly": "no", "maxmemory-policy": "noeviction"}
_OLD_STORE_PATIENCE_S = 15
_ANSWER_S_MAX = 5


def store_server(
    program: Path, folder: Path, port: int, password: str = "", host: str = LOOPBACK, maxmemory: str = ""
) -> tuple[Child, str]:
    """The child to run, and its URL. By default the password is a new one."""
    url = _configure(folder, host, port, {**_STORE, "maxmemory": maxmemory or "0"}, password)
    guard = partial(_sole_writer, program, folder)
    return Child("store", Tier.STORE, _command(program), _environment(), folder, guard=guard), url


def broker_server(
    program: Path, folder: Path, port: int, password: str = "", host: str = LOOPBACK
) -> tuple[Child, str]:
    url = _configure(folder, host, port, _BROKER, password)
    return Child("broker", Tier.BROKER, _command(program), _environment(), folder), url


def answers(url: str) -> bool:
    """False too while the server is still loading its data."""
    try:
        with connect(url) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False


def connect(url: str) -> redis.Redis:
    return redis.Redis.from_url(
        url,
        socket_timeout=_ANSWER_S_MAX,
        socket_connect_timeout=_ANSWER_S_MAX,
        retry=Retry(NoBackoff(), 0),
        decode_responses=True,
    )


def _configure(folder: Path, host: str, port: int, settings: Mapping[str, str], password: str) -> str:
    # The password goes in a file, as any user can read a command line. No path does: the server runs in its
    # folder, so nothing needs quoting.
    password = password or secrets.token_hex(24)
    quoted = '"' + "".join(c if c.isalnum() and c.isascii() else _escaped(c) for c in password) + '"'
    lines = {"bind": host, "port": str(port), "requirepass": quoted, "save": '""', **settings}
    text = "".join(f"{name} {value}\n" for name, value in lines.items())
    write_private(folder / "redis.conf", f"# Written afresh at each start.\n{text}")
    return f"redis://:{quote(password, safe='')}@{LOOPBACK}:{port}"


def _escaped(character: str) -> str:
    return "".join(f"\\x{byte:02x}" for byte in character.encode())


def _command(program: Path) -> list[str]:
    return [str(program), "./redis.conf"]


def _environment() -> dict[str, str]:
    # Redis won't start under a locale that isn't installed, as is common over ssh.
    return {**os.environ, "LC_ALL": "C"}


@contextmanager
def _sole_writer(program: Path, folder: Path) -> Iterator[Sequence[int]]:
    """The store inherits this lock, so it holds for as long as that Redis or any fork of it lives."""
    lock = take_lock(folder / "store.lock", _OLD_STORE_PATIENCE_S)
    if lock is None:
        raise CannotServe(f"An earlier Redis is still running on {folder}: stop it first.")
    try:
        # Redis would load, and exit again at its first write.
        if is_full(folder):
            raise CannotServe(
                f"The disk of {folder} is full. Moves are refused until {ROOM_BYTES_MIN >> 20} MiB are free."
            )
        repair_aof(folder, program)
        yield [lock]
    finally:
        os.close(lock)
