"""How a running system stands, as its store sees it. So it reads the same for one machine and for many."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from farside.runtime import backups
from farside.store import keys, leases
from farside.store.archive import Unusable, archive_of
from farside.store.archive.databases import place_of
from farside.store.connection import Store
from farside.store.league import event_lists, old_results
from farside.store.status import count_matches, damaged_records, read_format

DAMAGED_SHOWN_MAX = 10
BACKUP_LATE_S = 3_600
"""As in the alert BackupLate."""


class BackupStatus(Struct):
    folder: str
    every_s: float
    kept: int
    newest: str | None
    age_s: int | None
    """Both are None if there is no backup."""
    failure: str
    """Why the latest try failed, if it did."""

    @property
    def faults(self) -> list[str]:
        if self.failure:
            return [f"The last backup failed: {self.failure}."]
        is_late = self.age_s is not None and self.age_s > self.every_s + BACKUP_LATE_S
        return ["The next backup is over an hour late."] if is_late else []


def backup_status(folder: str, every_s: float, failure_file: Path) -> BackupStatus:
    failure, newest = "", backups.newest_in(Path(folder))
    with suppress(OSError):
        failure = failure_file.read_text(encoding="utf-8")
    path, age_s = (str(newest.path), int(newest.age_s)) if newest else (None, None)
    return BackupStatus(folder, every_s, len(backups.backups_in(Path(folder))), path, age_s, failure)


class ArchiveStatus(Struct):
    place: str
    size_bytes: int
    events: int
    results: int


class StoreStatus(Struct):
    format: int
    match_instances: int
    league_instances: int
    shards_owned: int
    running_matches: int
    finished_matches: int
    held_matches: int
    results_waiting: int
    """Those that the league has yet to collect."""
    memory_bytes: int | None
    memory_limit_bytes: int | None
    """None for a cluster, and the limit is 0 if there is none."""
    faults: list[str]
    archived_matches: int = 0
    """They are among the finished ones."""
    archive: ArchiveStatus | None = None
    """None if there is none, or it can't be used."""


async def _archive_status(store: Store) -> ArchiveStatus | None:
    archive = archive_of(store)
    if archive.url and not archive.faults["read"]:
        with suppress(Unusable):
            size_bytes, events, results = await archive.extent(event_lists.KIND, old_results.KIND)
            return ArchiveStatus(place_of(archive.url), size_bytes, events, results)
    return None


async def archive_faults(store: Store, *, running: bool = True) -> list[str]:
    archive, faults = archive_of(store), []
    try:
        await archive.check()
    except Unusable as error:
        faults.append(error.fault)
    if running and (fault := await archive.last_write_fault()) and fault not in faults:
        faults.append(f"Nothing can be archived. {fault}")
    if damaged := await damaged_records(store):
        more = f" and {len(damaged) - DAMAGED_SHOWN_MAX:,} more" if damaged[DAMAGED_SHOWN_MAX:] else ""
        faults.append(f"The archive has damaged records: {', '.join(damaged[:DAMAGED_SHOWN_MAX])}{more}.")
    return faults


async def store_status(store: Store) -> StoreStatus:
    found, unfinished = await read_format(store)
    running, recent, archived, held, waiting = await count_matches(store)
    finished = recent + archived
    matches, leagues = [len(await leases.live_instances(store, service)) for service in ("match", "league")]
    owned = sum(map(bool, await leases.owners(store)))
    used, limit = await store.memory() or (None, None)
    faults = {
        "A restore or rebuild is unfinished: run it again.": unfinished,
        f"Only {owned} of {keys.SHARDS} shards have a match service.": owned < keys.SHARDS,
        "No league service is running.": not leagues,
        f"Matches are held ({held}): see `farside admin held`.": held,
        "The store's memory is over 85% full.": used and limit and used > 0.85 * limit,
    }
    lossy = [f"Moves can be lost: {fault}" for fault in await store.durability_faults()]
    number = int(found) if found and found.isdigit() else 0
    listed = [*(fault for fault, holds in faults.items() if holds), *lossy, *await archive_faults(store)]
    counts = (number, matches, leagues, owned, running, finished, held, waiting)
    return StoreStatus(*counts, used, limit, listed, archived, await _archive_status(store))
