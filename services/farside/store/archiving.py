"""Moves finished matches from Redis to the archive.

A match is copied, and then one script swaps it for its mark. After a crash between the two, Redis's copy is
the one that is read, and the next sweep begins again.
"""

import asyncio
import zlib
from collections.abc import Sequence

import msgspec
from prometheus_client import Counter

from farside.runtime.logs import Log
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store import archived_matches, keys, lists, outcomes, streams
from farside.store.archive import Damaged, Record, archive_of
from farside.store.archived_matches import MATCH, SUMMARY, Summary, Whole
from farside.store.connection import Command, Script, ScriptCall, Store
from farside.store.keys import ShardKeys
from farside.store.league import archived_chat
from farside.store.league.results import WITHHELD
from farside.store.records import read_header
from farside.v1.table_pb2 import Match

PER_SHARD_MAX = 16
"""In one write to the archive."""
UNCOLLECTED_MAX = 200
SWEEP_S_MIN, SWEEP_S_MAX = 0.5, 60.0
PAUSE_MS = 3_600_000
MATCH_CHANNELS = ("table", "spectators", "casters")

ARCHIVED = Counter("farside_matches_archived", "Matches that were moved to the archive.", ["game"])

log = Log(__name__)
_RETIRE = Script("retire", flags="allow-oom")


def sweep_s(archive_after: float) -> float:
    return min(max(archive_after / 2, SWEEP_S_MIN), SWEEP_S_MAX)


async def sweep(store: Store, shards: Sequence[ShardKeys], archive_after: float) -> int:
    """Archives every match of these shards that is due. Gives how many."""
    archive = archive_of(store)
    await archive.gauge_damage()
    await archive.check()
    if not archive.url:
        return 0
    ended_by, moved = now_ms() - round(1000 * archive_after), 0
    staying = dict.fromkeys(shards, 0)
    while staying:
        pages = await store.calls(
            [
                ("ZRANGEBYSCORE", shard.index(finished=True), "-inf", ended_by, "LIMIT", skip, PER_SHARD_MAX)
                for shard, skip in staying.items()
            ]
        )
        due = {shard: [i.decode() for i in page] for shard, page in zip(staying, pages, strict=True) if page}
        gone = await _move(store, await _settled(store, due))
        moved += len(gone)
        staying = {
            shard: staying[shard] + len(set(match_ids) - gone)
            for shard, match_ids in due.items()
            if len(match_ids) == PER_SHARD_MAX
        }
    if keys.BY_SHARD[0] in shards:
        await archived_chat.drop_expired(store)
    return moved


async def _settled(store: Store, due: dict[ShardKeys, list[str]]) -> list[str]:
    """Those whose results the league has collected and made public."""
    outboxes = await store.calls(
        [("XRANGE", each.outbox, "-", "+", "COUNT", UNCOLLECTED_MAX) for each in due]
    )
    collected: list[str] = []
    for match_ids, outbox in zip(due.values(), outboxes, strict=True):
        waiting = {Match.FromString(fields[1]).match_id for _, fields in outbox}
        if len(outbox) < UNCOLLECTED_MAX:
            collected += (each for each in match_ids if each not in waiting)
    if not collected or await store.call("EXISTS", keys.ARCHIVE_PAUSED):
        return []
    withheld = await store.call("ZMSCORE", WITHHELD, *collected)
    return [match_id for match_id, until in zip(collected, withheld, strict=True) if until is None]


async def _move(store: Store, match_ids: Sequence[str]) -> set[str]:
    if not match_ids:
        return set()
    archive = archive_of(store)
    # The versions first, so that a slow instance can't replace a later copy with what it read before.
    copied = await archive.get_many(SUMMARY, match_ids), await archive.get_many(MATCH, match_ids)
    replies = await store.calls([command for each in match_ids for command in _reading(each)])
    found = await asyncio.to_thread(_wholes, match_ids, replies)
    if not found:
        return set()
    records = [
        msgspec.structs.replace(record, version=getattr(before.get(record.key), "version", 0))
        for whole in found.values()
        for record, before in zip(archived_matches.records_of(whole), copied, strict=True)
    ]
    await archive.put(records, if_unchanged=True)
    await archived_chat.move(store, {f"match.{each}": MATCH_CHANNELS for each in found})
    await archived_matches.note_newest(store, max(row.at for record in records for row in record.rows))
    retired = await store.scripts([_retiring(whole.summary) for whole in found.values()])
    gone = {match_id for match_id, reply in zip(found, retired, strict=True) if reply == 1}
    for match_id in gone:
        ARCHIVED.labels(Match.FromString(found[match_id].summary.match).game).inc()
    for refusal in (each for each in retired if isinstance(each, Refusal)):
        raise refusal
    return gone


def _reading(match_id: str) -> list[Command]:
    shard = keys.keys_of(match_id)
    return [
        ("HGET", shard.packed(match_id), "records"),
        ("HGET", shard.summaries, match_id),
        ("SISMEMBER", shard.opened, match_id),
        ("HGET", shard.rematches, match_id),
    ]


def _wholes(match_ids: Sequence[str], replies: list[bytes]) -> dict[str, Whole]:
    """Of those that are packed, and open to whoever will ever see them."""
    found = {}
    for index, match_id in enumerate(match_ids):
        packed, summary, opened, rematch = replies[4 * index : 4 * index + 4]
        if not (packed and summary) or ((match := Match.FromString(summary)).closed and not opened):
            continue
        try:
            first, *entries = streams.unpack(packed)
            if not match.result.cause:
                result = outcomes.facts_of(entries, in_event=bool(match.event_id))
                match = read_header(first).summary(result, match.finished_ms)
        except (zlib.error, msgspec.DecodeError) as error:
            log.error("a match can't be read, so it stays out of the archive", error, match_id=match_id)
            continue
        match.closed = False
        found[match_id] = Whole(Summary(match.SerializeToString(), (rematch or b"").decode()), packed)
    return found


def _retiring(summary: Summary) -> ScriptCall:
    match = Match.FromString(summary.match)
    match_id, shard = match.match_id, keys.keys_of(match.match_id)
    own = [shard.packed(match_id), shard.summaries, shard.rematches, shard.opened, shard.archived]
    listed = [shard.index(finished=True, player_id=name) for name in lists.names_of(match)]
    return _RETIRE, [*own, *listed], (match_id, summary.rematch, keys.mark_of(match_id))


async def pause(store: Store) -> None:
    """While a cluster is copied server by server, so that a result that one copy lacks can be sent again."""
    await store.call("SET", keys.ARCHIVE_PAUSED, "", "PX", PAUSE_MS)


async def resume(store: Store) -> None:
    await store.call("DEL", keys.ARCHIVE_PAUSED)


async def rebuild(store: Store) -> tuple[int, list[Damaged]]:
    """Remakes the archive's summaries and lists, and Redis's marks. Gives its matches, and the damage."""
    archive, batch = archive_of(store), list[Record | Damaged]()
    async for record in archive.scan(MATCH):
        batch.append(record)
        if len(batch) == PER_SHARD_MAX * keys.SHARDS:
            await _rebuild_some(store, batch)
            batch = []
    await _rebuild_some(store, batch)
    damaged = await archive.relist()
    return sum(await store.calls([("SCARD", shard.archived) for shard in keys.BY_SHARD])), damaged


async def _rebuild_some(store: Store, records: Sequence[Record | Damaged]) -> None:
    archive, match_ids = archive_of(store), [record.key for record in records]
    stored = await archive.get_many(SUMMARY, match_ids)
    wholes = (archived_matches.read_whole(each.body) for each in records if isinstance(each, Record))
    summaries = [archived_matches.records_of(whole)[0] for whole in wholes]
    await archive.put([each for each in summaries if not _is_same(stored.get(each.key), each)])
    if summaries:
        await archived_matches.note_newest(store, max(each.rows[0].at for each in summaries))
    present = await store.calls([("HEXISTS", keys.keys_of(each).summaries, each) for each in match_ids])
    gone = [match_id for match_id, is_present in zip(match_ids, present, strict=True) if not is_present]
    await store.calls([("SADD", keys.keys_of(each).archived, keys.mark_of(each)) for each in gone])


def _is_same(stored: Record | Damaged | None, record: Record) -> bool:
    return isinstance(stored, Record) and (stored.body, stored.rows) == (record.body, record.rows)
