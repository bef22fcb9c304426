"""Kept analyses are bounded, and can always be done without."""

import itertools
import secrets

from farside.store import analyses, derived, dump, keys
from farside.store.connection import Store

SHARD = keys.BY_SHARD[0]
IDS = list(itertools.islice((each for n in range(999) if keys.shard_of(each := f"match-{n:03}") == 0), 5))


async def test_the_oldest_go_first_and_a_backup_or_a_rebuild_keeps_none(redis_url, monkeypatch):
    monkeypatch.setattr(analyses, "PER_SHARD_MAX", 3)
    monkeypatch.setattr(analyses, "now_ms", itertools.count().__next__)

    async def kept():
        return [each for each in IDS if await analyses.read(store, each)]

    store = Store(redis_url)
    try:
        for match_id in IDS[:4]:
            await analyses.keep(store, match_id, b"{}")
        assert await kept() == IDS[1:4]
        for match_id in (IDS[0], IDS[4]):
            await analyses.keep(store, match_id, secrets.token_bytes(analyses.BYTES_PER_SHARD_MAX // 2))
        assert await kept() == [IDS[4]]
        assert await store.texts("ZRANGE", SHARD.analyses_by_time, 0, -1) == [IDS[4]]

        await store.call("HSET", SHARD.analyses, IDS[4], b"damaged")
        assert await kept() == []
        with dump.connect(redis_url) as server:
            assert list(dump.pieces(server, ())) == []
        await derived.rebuild_shard(store, SHARD, lambda _: None)
        assert await store.every_key() == []
    finally:
        await store.close()
