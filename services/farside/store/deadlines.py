"""When each running match next needs attention, in its shard's play time. Renewing a lease reads these."""

from farside.runtime.viewers import bit
from farside.store import keys
from farside.store.connection import Command, Store
from farside.store.records import Header, read_metadata

BOT_WAKE_MS = 3_000
"""A match that waits for a hosted bot is due this soon, so that the sweep finds it after a restart."""


def wake_ms(header: Header, due_ms: int | None, last_entry: bytes) -> int | None:
    """The match time to store, given when its next clock or timer runs out."""
    last = read_metadata(last_entry)
    if last.command == "pause" or not any(header.bots & bit(seat) for seat in last.waiting):
        return due_ms
    return last.at + BOT_WAKE_MS if due_ms is None else min(due_ms, last.at + BOT_WAKE_MS)


def set_to(shard: keys.ShardKeys, header: Header, at_ms: int | None) -> Command:
    """`at_ms` is in match time, and None clears the deadline."""
    key = shard.due(header.rules.game)
    if at_ms is None:
        return ("ZREM", key, header.match_id)
    return ("ZADD", key, header.began_ms + at_ms, header.match_id)


async def read(store: Store, header: Header) -> int | None:
    due = await store.call("ZSCORE", keys.keys_of(header.match_id).due(header.rules.game), header.match_id)
    return int(float(due)) - header.began_ms if due else None
