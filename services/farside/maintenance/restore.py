"""Puts a backup into an empty store."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from farside.maintenance import backup_file
from farside.maintenance.backup_file import BadBackup, Piece
from farside.maintenance.rebuild import resend_results
from farside.maintenance.unfinished import half_made
from farside.store import keys
from farside.store.connection import Command, Store
from farside.supervisor.terminal import CannotServe

WORDS_PER_ROUND_TRIP_MAX = 5_000
_ADDERS = {"string": "SET", "hash": "HSET", "set": "SADD", "zset": "ZADD"}


def check(path: Path) -> int:
    """Reads all of it, so that a bad file changes nothing. Gives the number of keys."""
    found = {piece.key for piece in backup_file.read(path)}
    if keys.FORMAT.encode() not in found or not all(key.startswith(b"farside:") for key in found):
        raise BadBackup(f"The backup {path} doesn't hold a Farside store.")
    return len(found)


async def restore(store: Store, path: Path) -> None:
    leftovers = [key for key in await store.every_key() if key != keys.UNFINISHED]
    if leftovers and await store.call("GET", keys.UNFINISHED) != b"restore":
        raise CannotServe("That store isn't empty, and was left untouched. Restore into an empty one.")
    async with half_made(store, "restore"):
        for key in leftovers:
            await store.call("DEL", key)
        batch: list[Command] = []
        words = 0
        for piece in backup_file.read(path):
            for command in _commands(piece):
                batch.append(command)
                words += len(command)
            if words > WORDS_PER_ROUND_TRIP_MAX:
                await store.calls_in_order(batch)
                batch, words = [], 0
        await store.calls_in_order(batch)
        await resend_results(store)


def _commands(piece: Piece) -> Iterator[Command]:
    if piece.kind == "stream":
        yield from (("XADD", piece.key, *entry) for entry in piece.items)
    else:
        yield (_ADDERS[piece.kind], piece.key, *chain.from_iterable(piece.items))
    if piece.life_ms:
        yield ("PEXPIRE", piece.key, piece.life_ms)
