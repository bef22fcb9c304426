"""How a running system stands, as its store sees it. So it reads the same for one machine and for many."""

from msgspec import Struct

from farside.store import keys, leases
from farside.store.connection import Store
from farside.store.status import count_matches, read_format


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


async def store_status(store: Store) -> StoreStatus:
    found, unfinished = await read_format(store)
    running, finished, held, waiting = await count_matches(store)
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
    listed = [*(fault for fault, holds in faults.items() if holds), *lossy]
    return StoreStatus(number, matches, leagues, owned, running, finished, held, waiting, used, limit, listed)
