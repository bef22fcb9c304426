"""Remakes all that follows from the streams: summaries, lists, deadlines, and the league's indexes."""

from farside.games.referee.clock import SeatClock, next_deadline
from farside.league import main as league
from farside.runtime.settings import Settings
from farside.store import archiving, derived, keys, leases
from farside.store.archive import Damaged, archive_of
from farside.store.connection import Store, check_format
from farside.store.records import EntryState
from farside.store.status import half_made, read_format
from farside.supervisor.terminal import CannotServe


async def rebuild(store: Store, store_url: str) -> tuple[int, list[Damaged]]:
    """Gives the number of matches, and the archive's damaged records."""
    found, unfinished = await read_format(store)
    if found is None:
        raise CannotServe("That Redis holds no Farside store.")
    check_format(found)
    if unfinished == b"restore":
        raise CannotServe("A restore of this store was interrupted. Run it again first.")
    for service in ("match", "league"):
        if await leases.live_instances(store, service):
            raise CannotServe(f"A {service} service is using this store. Stop it, and wait a few seconds.")
    archive = archive_of(store)
    await archive.check()
    async with half_made(store, "rebuild"):
        count = sum([await derived.rebuild_shard(store, shard, _next_deadline) for shard in keys.BY_SHARD])
        archived, damaged = await archiving.rebuild(store)
        await league.rebuild(Settings(store_url=store_url, archive_url=archive.url))
        await derived.resend_results(store)
    return count + archived, damaged


def _next_deadline(last: EntryState) -> int | None:
    return next_deadline([SeatClock(*clock) for clock in last.clocks], last.timers or {})
