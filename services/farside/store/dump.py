"""Every key of the store as plain pieces, and back, for backups. Reading blocks, as no service does it."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, Literal

import msgspec
import redis

from farside.store import keys
from farside.store.connection import Command, Store

ITEMS_PER_PIECE_MAX = 500
WORDS_PER_ROUND_TRIP_MAX = 5_000
ANSWER_S_MAX = 60

# These speak of processes that run now, and of nothing that lasts.
_TRANSIENT = (keys.instances("match"), keys.instances("league"), *(each.lease for each in keys.BY_SHARD))
_TRANSIENT += (keys.instances("lobby"),)
# These speak of the archive that the store has now, and a restore gives it another.
_TRANSIENT += (
    keys.ARCHIVE,
    keys.ARCHIVE_MARKS,
    keys.ARCHIVE_DAMAGED,
    keys.ARCHIVE_FAULT,
    keys.ARCHIVE_PAUSED,
)
# These are worked out again when they are asked for.
_TRANSIENT += tuple(key for each in keys.BY_SHARD for key in (each.analyses, each.analyses_by_time))
_ADDERS = {"string": "SET", "hash": "HSET", "set": "SADD", "zset": "ZADD"}

KeyType = Literal["string", "hash", "set", "zset", "stream"]


class Piece(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    """All of a small key, or part of a large one. Backups store these: only add to it."""

    key: bytes
    kind: KeyType
    life_ms: int
    """How long the key had left, or 0 if it is kept for ever."""
    items: list[list[bytes]]
    """For each member, the words that add it: a field and value, a score and member, or an id and fields."""


def connect(url: str) -> Any:
    client = redis.Redis.from_url(url, protocol=2, socket_timeout=ANSWER_S_MAX, socket_connect_timeout=5)
    client.response_callbacks.clear()
    return client


def pieces(server: Any, left_out: Iterable[str]) -> Iterator[Piece]:
    # SCAN may name a key twice.
    seen = {name.encode() for name in (*_TRANSIENT, *left_out)}
    cursor = None
    while cursor != b"0":
        cursor, page = server.execute_command("SCAN", cursor or 0, "MATCH", keys.PREFIX + "*", "COUNT", 1_000)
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


def _members(server: Any, key: bytes, kind: KeyType) -> Iterator[list[list[bytes]]]:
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


async def load(store: Store, dumped: Iterable[Piece]) -> None:
    batch: list[Command] = []
    words = 0
    for piece in dumped:
        for command in _commands(piece):
            batch.append(command)
            words += len(command)
        if words > WORDS_PER_ROUND_TRIP_MAX:
            await store.calls_in_order(batch)
            batch, words = [], 0
    await store.calls_in_order(batch)


def _commands(piece: Piece) -> Iterator[Command]:
    if piece.kind == "stream":
        yield from (("XADD", piece.key, *entry) for entry in piece.items)
    else:
        yield (_ADDERS[piece.kind], piece.key, *chain.from_iterable(piece.items))
    if piece.life_ms:
        yield ("PEXPIRE", piece.key, piece.life_ms)
