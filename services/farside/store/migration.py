"""Brings a store of an older format up to this one. Every service does it as it starts.

The format's number is raised only after the last step, so a crash means that the steps run again. Each step
must therefore be safe to repeat, and must only add what the older release ignores.
"""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence

from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal
from farside.store import keys, leases, lists, offers, players
from farside.store.connection import FORMAT_VERSION, Store
from farside.store.league import tournaments

Step = Callable[[Store], Awaitable[object]]

STEPS: Mapping[int, Sequence[Step]] = {
    2: (
        lists.list_every_match,
        offers.link_rematches,
        players.mark_unlisted_departed,
        tournaments.list_by_status,
    ),
}
"""By the format that they lead to."""

MIGRATING = "farside:migrating"
"""Names the one process that runs the steps."""
TURN_MS = 5_000
RETRY_S = 0.2

log = Log(__name__)


async def migrate(store: Store) -> None:
    """Returns once the store has this release's format, whichever process brought it there."""
    name, reported = secrets.token_hex(8), ""
    while True:
        try:
            if not (obstacle := await _attempt(store, name)):
                return
        except Refusal as refusal:
            obstacle = refusal.message
        if obstacle != reported:
            log.warning(f"waiting to upgrade the store to format {FORMAT_VERSION}", cause=obstacle)
        reported = obstacle
        await asyncio.sleep(RETRY_S)


async def _format(store: Store) -> int:
    return int(await store.call("GET", keys.FORMAT))


async def _attempt(store: Store, name: str) -> str:
    """Gives what stands in the way, or nothing once the store is up to date."""
    if await _format(store) >= FORMAT_VERSION:
        return ""
    # Ours report in only after the migration. An older one would go on writing in the older format.
    for service in ("match", "league"):
        if await leases.live_instances(store, service):
            return f"A {service} service of the older release is running. Stop it."
    if not await store.call("SET", MIGRATING, name, "NX", "PX", TURN_MS):
        return "Another service is upgrading it."
    renewing = asyncio.create_task(_keep_turn(store))
    try:
        for version in range(await _format(store) + 1, FORMAT_VERSION + 1):
            for step in STEPS[version]:
                await step(store)
            await store.call("SET", keys.FORMAT, version)
            log.info("upgraded the store", format=version)
    finally:
        renewing.cancel()
        await asyncio.gather(renewing, return_exceptions=True)
        await store.call("DEL", MIGRATING)
    return ""


async def _keep_turn(store: Store) -> None:
    while await store.call("PEXPIRE", MIGRATING, TURN_MS):  # noqa: ASYNC110
        await asyncio.sleep(TURN_MS / 5_000)
