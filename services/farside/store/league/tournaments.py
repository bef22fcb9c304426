"""What is kept beside the tournaments' streams: due times, leases and the latest outage."""

from collections.abc import Sequence

from farside.runtime.process import now_ms
from farside.store import streams
from farside.store.connection import Command, Store
from farside.store.league import event_lists
from farside.store.league.keys import NO_LEASE, PREFIX

DUE = PREFIX + "events:due"
"""Derived: tournaments and series by when they next need attention. An append makes its own due at once."""
_LEASES = PREFIX + "events:lease:"
HEARTBEAT = PREFIX + "events:pulse"
"""When an instance last looked, and when the latest outage began and ended."""
HEARTBEAT_EVERY_MS = 2_000
OUTAGE_MS_MIN = 15_000


def due_now(tournament_id: str) -> Command:
    return "ZADD", DUE, 0, tournament_id


async def wake(store: Store, due_id: str) -> None:
    await store.call(*due_now(due_id))


async def clear(store: Store) -> None:
    await store.delete([DUE])
    await event_lists.clear(store)


async def list_by_status(store: Store) -> None:
    """A step of the migration to format 2."""
    await streams.atomically(store, PREFIX, event_lists.as_all_going(DUE))


async def due(store: Store, count: int) -> list[str]:
    return await store.texts("ZRANGEBYSCORE", DUE, "-inf", now_ms(), "LIMIT", 0, count)


async def set_due(
    store: Store, tournament_id: str, at_ms: int | None, stream: str, version: int, also: Sequence[Command]
) -> None:
    """If the stream has grown past that version, this changes nothing."""
    command = ("ZREM", DUE, tournament_id) if at_ms is None else ("ZADD", DUE, at_ms, tournament_id)
    guarded = streams.Append(NO_LEASE, "", stream, version, (), [command, *also])
    await streams.append(store, [guarded], frees_room=True)


async def take_lease(store: Store, tournament_id: str, holder: str, for_ms: int) -> bool:
    held_by = await store.call("SET", _LEASES + tournament_id, holder, "NX", "GET", "PX", for_ms)
    return held_by in (None, holder.encode())


async def renew_lease(store: Store, tournament_id: str, for_ms: int) -> None:
    await store.call("PEXPIRE", _LEASES + tournament_id, for_ms)


async def drop_lease(store: Store, tournament_id: str) -> None:
    await store.call("DEL", _LEASES + tournament_id)


async def latest_outage(store: Store) -> tuple[int, int]:
    """The start and end of the last time that no league service ran. A new one makes every tournament due.

    Asking is the heartbeat, so ask before anything falls due, and every few seconds in any case.
    """
    stored, now = await store.call("HMGET", HEARTBEAT, "seen", "began", "ended"), now_ms()
    seen_ms, began_ms, ended_ms = (int(each or 0) for each in stored)
    commands: list[Command] = []
    if seen_ms and now - seen_ms >= OUTAGE_MS_MIN:
        began_ms, ended_ms = seen_ms, now
        commands.append(("HSET", HEARTBEAT, "began", began_ms, "ended", ended_ms))
        commands.append(("ZUNIONSTORE", DUE, 1, DUE, "WEIGHTS", 0))
    if now - seen_ms >= HEARTBEAT_EVERY_MS:
        await streams.atomically(store, PREFIX, [*commands, ("HSET", HEARTBEAT, "seen", now)])
    return began_ms, ended_ms
