"""A held match waits for the admin, or for a worker with its rules. It is never decided another way."""

import asyncio
from weakref import WeakValueDictionary

import msgspec

from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal
from farside.store import keys, matches
from farside.store.connection import Store
from farside.store.records import Header, Hold, read_envelope, read_hold

log = Log(__name__)
_releases: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def hold_for(header: Header, cause: Refusal, since_ms: int) -> Hold:
    needs = (header.rules.game, header.rules.rules_version) if cause.code == "no_version" else None
    return Hold(cause.message, since_ms, needs)


def held_refusal(hold: Hold) -> Refusal:
    until = "a worker with its rules starts" if hold.needs else "the admin releases it"
    return Refusal("held", f"The match is held until {until}. {hold.reason}")


async def store_hold(store: Store, header: Header, hold: Hold) -> None:
    match_id, shard = header.match_id, keys.keys_of(header.match_id)
    log.error("a match is held", match_id=match_id, game=header.rules.game, reason=hold.reason)
    await store.calls(
        [
            ("HSETNX", shard.held, match_id, msgspec.json.encode(hold)),
            ("ZREM", shard.due(header.rules.game), match_id),
        ]
    )


def one_release_at_a_time(match_id: str) -> asyncio.Lock:
    return _releases.setdefault(match_id, asyncio.Lock())


async def begin_release(store: Store, match_id: str, hold: Hold) -> Hold:
    """Marks the hold as `releasing`, unless a director had paused the match."""
    if hold.releasing:
        return hold
    commands = (read_envelope(entry).command for entry in reversed(await matches.read(store, match_id, 1)))
    if next((command for command in commands if command in ("pause", "unpause")), "") == "pause":
        return hold
    marked = msgspec.structs.replace(hold, releasing=True)
    await store.call("HSET", keys.keys_of(match_id).held, match_id, msgspec.json.encode(marked))
    return marked


async def holds_in(store: Store, shards: list[keys.ShardKeys]) -> dict[str, Hold]:
    return {
        match_id.decode(): read_hold(hold)
        for stored in await store.calls([("HGETALL", shard.held) for shard in shards])
        for match_id, hold in zip(stored[::2], stored[1::2], strict=True)
    }
