"""Backs up a store as it stood at one instant, while play goes on.

Reading a live store key by key would mix moments. So a private Redis takes a copy, as a replica does, and
the keys are read from that.
"""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import Any
from urllib.parse import unquote, urlsplit

import redis

from farside.league.core.pubsub import TOPICS_KEY
from farside.maintenance import backup_file
from farside.maintenance.backup_file import Kind, Piece
from farside.maintenance.stores import running
from farside.runtime.process import now_ms
from farside.store import keys
from farside.store.connection import CLUSTER_SCHEME, check_format
from farside.supervisor.ports import Ports
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import broker_server
from farside.supervisor.terminal import CannotServe

ITEMS_PER_PIECE_MAX = 500
ANSWER_S_MAX = 60
NO_PROGRESS_S_MAX = 60
# These speak of processes that run now, and of nothing that lasts.
_PASSING = {
    TOPICS_KEY,
    keys.instances("match"),
    keys.instances("league"),
    *(each.lease for each in keys.BY_SHARD),
}


def back_up(url: str, path: Path, *, live: bool) -> int:
    """Gives the number of keys. The file appears whole or not at all."""
    seen: set[bytes] = set()

    def noted(piece: Piece) -> Piece:
        seen.add(piece.key)
        return piece

    with ExitStack() as stack:
        draft = stack.enter_context(
            NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False)
        )
        stack.callback(Path(draft.name).unlink, missing_ok=True)
        made_ms = now_ms()
        sources = [_copy_of(each, path.parent, stack) for each in _primaries(url)] if live else [url]
        servers = [stack.enter_context(_connect(each)) for each in sources]
        _check(servers)
        backup_file.write(draft, made_ms, map(noted, chain.from_iterable(map(_pieces, servers))))
        draft.flush()
        os.fsync(draft.fileno())
        os.replace(draft.name, path)
    return len(seen)


def _connect(url: str) -> Any:
    client = redis.Redis.from_url(url, protocol=2, socket_timeout=ANSWER_S_MAX, socket_connect_timeout=5)
    client.response_callbacks.clear()
    return client


def _check(servers: list[Any]) -> None:
    found = next(filter(None, (server.get(keys.FORMAT) for server in servers)), None)
    if found is None:
        raise CannotServe("That Redis holds no Farside store.")
    check_format(found)
    if any(server.exists(keys.UNFINISHED) for server in servers):
        raise CannotServe("A restore or rebuild of this store is unfinished, so it is not worth keeping.")


def _primaries(url: str) -> list[str]:
    """The league's goes first: all that it knows of must be in the shards' later copies."""
    plain = url.replace(CLUSTER_SCHEME, "redis://", 1)
    with _connect(plain) as seed:
        seed.ping()
        if plain == url:
            return [url]
        league = seed.execute_command("CLUSTER", "KEYSLOT", TOPICS_KEY)
        ranges = sorted(seed.execute_command("CLUSTER", "SLOTS"), key=lambda r: not r[0] <= league <= r[1])
    parts = urlsplit(plain)
    credentials = "".join(parts.netloc.rpartition("@")[:2])
    places = dict.fromkeys((node[0].decode() or parts.hostname or "", node[1]) for _, _, node, *_ in ranges)
    return [f"redis://{credentials}{f'[{host}]' if ':' in host else host}:{port}" for host, port in places]


def _copy_of(url: str, beside: Path, stack: ExitStack) -> str:
    source = urlsplit(url)
    if source.scheme != "redis":
        raise CannotServe("A running store is copied over plain redis://. Use its own snapshots for others.")
    folder = Path(stack.enter_context(TemporaryDirectory(dir=beside, prefix=".farside-backup-"))).absolute()
    child, copy_url = broker_server(find_redis(), folder, stack.enter_context(Ports()).reserve())
    process = stack.enter_context(running(child, copy_url, folder / "redis.log"))
    with _connect(copy_url) as copy:
        copy.config_set("masterauth", unquote(source.password or ""))
        copy.config_set("masteruser", unquote(source.username or ""))
        copy.execute_command("REPLICAOF", source.hostname or "localhost", source.port or 6379)
        _wait_for_sync(copy, process, folder / "redis.log")
        copy.execute_command("REPLICAOF", "NO", "ONE")
    return copy_url + source.path


def _wait_for_sync(copy: Any, process: subprocess.Popen[bytes], log: Path) -> None:
    give_up_at = time.monotonic() + NO_PROGRESS_S_MAX
    while process.poll() is None and time.monotonic() < give_up_at:
        replication = copy.execute_command("INFO", "replication")
        if b"master_link_status:up" in replication:
            return
        if b"Can't handle RDB format" in log.read_bytes():
            raise CannotServe("The store is a newer Redis than this machine's. Put as new a one on PATH.")
        if b"master_sync_in_progress:1" in replication:
            give_up_at = time.monotonic() + NO_PROGRESS_S_MAX
        time.sleep(0.05)
    last_words = " ".join(log.read_text(errors="replace").splitlines()[-2:])
    raise CannotServe(f"The store wouldn't give a replica a copy: {last_words}")


def _pieces(server: Any) -> Iterator[Piece]:
    # SCAN may name a key twice.
    seen = {name.encode() for name in _PASSING}
    cursor = None
    while cursor != b"0":
        cursor, page = server.execute_command("SCAN", cursor or 0, "MATCH", "farside:*", "COUNT", 1_000)
        fresh = sorted(set(page) - seen)
        seen.update(fresh)
        asking = server.pipeline(transaction=False)
        for key in fresh:
            asking.type(key).pttl(key)
        answers = asking.execute()
        for key, kind, life_ms in zip(fresh, answers[::2], answers[1::2], strict=True):
            if kind != b"none" and (life_ms == -1 or life_ms > 0):
                for items in _members(server, key, kind.decode()):
                    yield Piece(key, kind.decode(), max(0, life_ms), items)


def _members(server: Any, key: bytes, kind: Kind) -> Iterator[list[list[bytes]]]:
    if kind == "string":
        if (value := server.get(key)) is not None:
            yield [[value]]
    elif kind == "stream":
        start = b"-"
        while page := server.execute_command("XRANGE", key, start, "+", "COUNT", ITEMS_PER_PIECE_MAX):
            yield [[entry_id, *fields] for entry_id, fields in page]
            start = b"(" + page[-1][0]
    else:
        scan, cursor = {"hash": "HSCAN", "set": "SSCAN", "zset": "ZSCAN"}[kind], None
        while cursor != b"0":
            cursor, page = server.execute_command(scan, key, cursor or 0, "COUNT", ITEMS_PER_PIECE_MAX)
            pairs = [page[at : at + 2][:: -1 if kind == "zset" else 1] for at in range(0, len(page), 2)]
            if page:
                yield [[member] for member in page] if kind == "set" else pairs
