"""Fetches a running store's own snapshot of one instant, as a replica does, for backups."""

import re
import socket
from contextlib import ExitStack
from io import BufferedReader
from pathlib import Path
from typing import IO

import hiredis

from farside.runtime.redis_url import RedisUrl
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.primary import Primary
from farside.store.resp import greeting

SILENCE_S_MAX = 60
_CHUNK_BYTES = 2**20


async def layout(store: Store, first_key: str) -> dict[str, str]:
    """Each primary's URL, from the one that holds this key, and in a cluster its epoch and slots."""
    await store.call("EXISTS", first_key)
    primaries = await store.primaries(first_key)
    return {each.url.for_redis_py(): await _slots_of(store, each) for each in primaries}


async def _slots_of(store: Store, primary: Primary) -> str:
    if not store.is_cluster:
        return ""
    lines = (await store.call_on(primary, "CLUSTER", "NODES")).decode().splitlines()
    slots = " ".join(next(line for line in lines if "myself" in line).split()[6:])
    # Redis 8.4 can also move a slot in one piece, which shows only here, and leaves its keys on both a while.
    info = await store.call_on(primary, "CLUSTER", "INFO")
    return slots + (
        " [atomic]" if re.search(rb"slot_migration_active_(tasks|trim_running):[1-9]", info) else ""
    )


def is_moving_slots(found: dict[str, str]) -> bool:
    return any("[" in slots for slots in found.values())


def fetch(address: str, path: Path) -> None:
    """It asks only for the snapshot, so no Sentinel can promote it and no WAIT counts it."""
    url = RedisUrl.read(address)
    commands = [*greeting(url), ("REPLCONF", "capa", "eof", "rdb-only", 1), ("PSYNC", "?", -1)]
    with path.open("wb") as file, ExitStack() as stack:
        try:
            connection = stack.enter_context(_connect(url))
            answers = stack.enter_context(connection.makefile("rb"))
            for command in commands:
                connection.sendall(hiredis.pack_command(tuple(command)))
                _next_line(answers)
            _copy(answers, file)
        except (ConnectionError, TimeoutError) as error:
            raise Refusal("unavailable", f"it wouldn't give a replica a copy: {error}") from None


def _connect(url: RedisUrl) -> socket.socket:
    if url.socket_path:
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(SILENCE_S_MAX)
        connection.connect(url.socket_path)
        return connection
    connection, context = socket.create_connection(url.places[0], SILENCE_S_MAX), url.tls_context()
    return context.wrap_socket(connection, server_hostname=url.places[0][0]) if context else connection


def _next_line(answers: BufferedReader) -> bytes:
    """Redis sends empty lines while it makes the snapshot."""
    while (line := answers.readline(1_000)) == b"\n":
        continue
    if line[:1] not in (b"+", b"$"):
        raise ConnectionError(line[1:].decode(errors="replace").strip() or "it closed the connection")
    return line[1:].strip()


def _copy(answers: BufferedReader, file: IO[bytes]) -> None:
    """The snapshot comes with its length, or else with a mark that is repeated at its end."""
    header = _next_line(answers)
    mark = header.removeprefix(b"EOF:") if header.startswith(b"EOF:") else b""
    tail = b""
    while (tail != mark) if mark else (file.tell() < int(header)):
        if not (chunk := answers.read1(_CHUNK_BYTES)):
            raise ConnectionError("it closed the connection")
        file.write(chunk)
        tail = (tail + chunk[-len(mark) :])[-len(mark) :] if mark else b""
    file.truncate(file.tell() - len(mark) if mark else int(header))
