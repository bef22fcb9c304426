"""Puts a backup into an empty store."""

from pathlib import Path

from farside.maintenance import backup_file
from farside.maintenance.backup_file import BadBackup
from farside.store import dump, keys
from farside.store.connection import Store
from farside.store.derived import resend_results
from farside.store.status import half_made, read_format
from farside.supervisor.terminal import CannotServe


def check(path: Path) -> int:
    """Reads all of it, so that a bad file changes nothing. Gives the number of keys."""
    found = {piece.key for piece in backup_file.read(path)}
    if keys.FORMAT.encode() not in found or not all(key.startswith(keys.PREFIX.encode()) for key in found):
        raise BadBackup(f"The backup {path} doesn't hold a Farside store.")
    return len(found)


async def restore(store: Store, path: Path) -> None:
    leftovers = [key for key in await store.every_key() if key != keys.UNFINISHED]
    if leftovers and (await read_format(store))[1] != b"restore":
        raise CannotServe("That store isn't empty, and was left untouched. Restore into an empty one.")
    async with half_made(store, "restore"):
        await store.delete(leftovers)
        await dump.load(store, backup_file.read(path))
        await resend_results(store)
