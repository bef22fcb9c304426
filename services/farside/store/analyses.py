"""The latest analyses, as JSON. They are derived: one that is dropped or unreadable is worked out again."""

import zlib

from farside.runtime.process import now_ms
from farside.store import keys
from farside.store.connection import Script, Store

PER_SHARD_MAX = 256
BYTES_PER_SHARD_MAX = 2**20

_KEEP = Script("keep_analysis")


async def read(store: Store, match_id: str) -> bytes:
    """Empty if there is none."""
    try:
        return zlib.decompress(await store.call("HGET", keys.keys_of(match_id).analyses, match_id) or b"")
    except zlib.error:
        return b""


async def keep(store: Store, match_id: str, analysis: bytes) -> None:
    shard, bounds = keys.keys_of(match_id), (PER_SHARD_MAX, BYTES_PER_SHARD_MAX)
    own = [shard.analyses, shard.analyses_by_time]
    await store.script(_KEEP, own, match_id, zlib.compress(analysis), now_ms(), *bounds)
