"""What the league reads of a running match: whose turn it is, and whether it is held."""

from typing import NamedTuple

import msgspec

from farside.runtime.process import now_ms
from farside.store import keys, matches, streams
from farside.store.connection import Command, Store
from farside.store.league.keys import PREFIX
from farside.store.records import EntryState, Header, read_entry_state, read_header
from farside.store.turns import mark

NEWLY_NOTICED = PREFIX + "newly-noticed"
SETTLE_MS = 2_000
"""By then every match service knows of a new subscriber, and marks their matches itself."""
MARKED_PER_SHARD_MAX = 20
RECENT_ENTRIES = 16
QUIET_KEPT_MS = 10 * 60_000

Waits = dict[str, tuple[int, int]]
"""For each awaited player: their move number, and since when it has been awaited."""


class MarkedMatch(NamedTuple):
    header: Header
    version: int
    entries: list[EntryState]
    """The latest few, newest first."""
    waits: Waits
    held: bool


async def subscribe(store: Store, player_id: str) -> None:
    await store.call("ZADD", NEWLY_NOTICED, now_ms() + SETTLE_MS, player_id)


async def marked(store: Store) -> list[list[str]]:
    """For each shard, some matches that may need a notice now. New subscribers' are marked for next time."""
    every = (NEWLY_NOTICED, *(shard.turns for shard in keys.BY_SHARD))
    newcomers, *pages = await store.calls(
        [("ZRANGEBYSCORE", key, "-inf", now_ms(), "LIMIT", 0, MARKED_PER_SHARD_MAX) for key in every]
    )
    for player_id in newcomers:
        await store.calls(list(map(mark, await matches.running_ids(store, player_id.decode()))))
        await store.call("ZREM", NEWLY_NOTICED, player_id)
    return [[match_id.decode() for match_id in page] for page in pages]


async def read(store: Store, match_id: str) -> MarkedMatch | None:
    """None once the match is packed."""
    shard = keys.keys_of(match_id)
    first, recent, waits, held = await store.calls(
        [
            ("XRANGE", shard.stream(match_id), "0-1", "0-1"),
            ("XREVRANGE", shard.stream(match_id), "+", "0-2", "COUNT", RECENT_ENTRIES),
            ("GET", shard.waits(match_id)),
            ("HEXISTS", shard.held, match_id),
        ]
    )
    if not recent or not first:
        return None
    return MarkedMatch(
        read_header(first[0][1][1]),
        int(recent[0][0].partition(b"-")[2]),
        [read_entry_state(fields[1]) for _, fields in recent],
        msgspec.json.decode(waits or b"{}", type=Waits),
        bool(held),
    )


def _unmark(match_id: str) -> list[Command]:
    shard = keys.keys_of(match_id)
    return [("ZREM", shard.turns, match_id), ("DEL", shard.waits(match_id))]


async def forget(store: Store, match_id: str) -> None:
    await store.calls(_unmark(match_id))


async def save(store: Store, match_id: str, version: int, waits: Waits, next_ms: int | None) -> None:
    """If a move has come since that version, this changes nothing, and that move's mark stands."""
    shard, commands = keys.keys_of(match_id), _unmark(match_id)
    if waits:
        commands.append(("SET", shard.waits(match_id), msgspec.json.encode(waits)))
    if next_ms:
        commands.append(mark(match_id, next_ms))
    await streams.append(
        store, [streams.Append(shard.lease, "", shard.stream(match_id), version, (), commands)]
    )


async def is_running_for(store: Store, match_id: str, player_id: str) -> bool:
    index = keys.keys_of(match_id).index(finished=False, player_id=player_id)
    return await store.call("ZSCORE", index, match_id) is not None


async def quiet_until(store: Store, match_id: str, player_id: str) -> int:
    """Until when nothing about the match is pushed. 0 if the player hasn't lately seen it or heard of it."""
    return int(await store.call("GET", keys.keys_of(match_id).quiet(match_id, player_id)) or 0)


async def keep_quiet(store: Store, match_id: str, player_id: str, until_ms: int) -> None:
    await store.call("SET", keys.keys_of(match_id).quiet(match_id, player_id), until_ms, "PX", QUIET_KEPT_MS)


async def played_ms(store: Store, header: Header) -> int:
    play_time = await store.call("HGET", keys.keys_of(header.match_id).play_time, header.rules.game)
    return int(play_time or header.began_ms) - header.began_ms


async def held_ids(store: Store) -> list[str]:
    pages = await store.calls([("HKEYS", shard.held) for shard in keys.BY_SHARD])
    return [each.decode() for page in pages for each in page]
