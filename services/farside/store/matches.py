"""What is kept beside a match's stream: its snapshot, its place in the lists, its result, its packed form."""

import asyncio
from collections.abc import Sequence

from farside.receipts.terms import MATCH_FIELDS, terms_of
from farside.runtime import proto_json
from farside.store import archived_matches, holds, keys, lists, merges, outcomes, streams
from farside.store.archive import Damaged
from farside.store.connection import Command, Store
from farside.store.records import Header, read_header, read_metadata
from farside.v1 import table_pb2

PACK_PER_SWEEP_MAX = 50


def on_start(header: Header) -> list[Command]:
    match_id, shard = header.match_id, keys.keys_of(header.match_id)
    match = header.summary()
    return [
        ("DEL", shard.invitation(match_id)),
        ("HSET", shard.summaries, match_id, match.SerializeToString()),
        *lists.as_running(match),
        *([("HSET", shard.rematches, header.rematch_of, match_id)] if header.rematch_of else ()),
    ]


def on_finish(header: Header, last_entry: bytes, finished_ms: int) -> list[Command]:
    """The result goes to the league's outbox as the finished Match message."""
    match_id, shard = header.match_id, keys.keys_of(header.match_id)
    result = outcomes.facts_of([last_entry], in_event=bool(header.event_id))
    match = header.summary(result, finished_ms)
    summary = match.SerializeToString()
    return [
        ("HSET", shard.summaries, match_id, summary),
        ("XADD", shard.outbox, "*", "match", summary),
        ("DEL", shard.snapshot(match_id)),
        ("ZADD", shard.to_pack, finished_ms + header.delay_ms, match_id),
        # Leaving the running list tells of the end, so a delayed match does it when it is packed.
        *(lists.as_delayed(match) if header.delay_ms else lists.as_finished(match)),
    ]


def save_snapshot(match_id: str, version: int, state: bytes) -> Command:
    return ("SET", keys.keys_of(match_id).snapshot(match_id), b"%d " % version + state)


async def read_snapshot(store: Store, match_id: str) -> tuple[int, bytes] | None:
    stored = await store.call("GET", keys.keys_of(match_id).snapshot(match_id))
    version, _, state = (stored or b"").partition(b" ")
    return (int(version), state) if version.isdigit() and state else None


async def read(store: Store, match_id: str, after: int = 0, upto: int | None = None) -> list[bytes]:
    """Record 1 is the header, and each later one is an entry."""
    records = await streams.read(store, keys.keys_of(match_id).stream(match_id), after, upto)
    # A read that ends on a page's edge may have found the stream gone.
    if len(records) % streams.READ_RECORDS_MAX == 0 and await archived_matches.has(store, match_id):
        return streams.unpack((await archived_matches.whole(store, match_id)).packed)[after:upto]
    return records


async def open_to_all(store: Store, match_id: str) -> None:
    """Lets spectators and replays into a closed match."""
    if not await archived_matches.has(store, match_id):
        await store.call("SADD", keys.keys_of(match_id).opened, match_id)


def is_paused(entries: Sequence[bytes]) -> bool:
    commands = (read_metadata(entry).command for entry in reversed(entries))
    return next((command for command in commands if command in ("pause", "unpause")), "") == "pause"


async def pack_due(store: Store, shards: Sequence[keys.ShardKeys], now_ms: int) -> None:
    counts = await store.calls([("ZCOUNT", shard.to_pack, "-inf", now_ms) for shard in shards])
    for shard, count in zip(shards, counts, strict=True):
        if count:
            await pack_finished(store, shard, now_ms)


async def pack_finished(store: Store, shard: keys.ShardKeys, now_ms: int) -> int:
    """Swap the streams of finished matches for one compressed value each. Gives how many."""
    found = await store.call(
        "ZRANGEBYSCORE", shard.to_pack, "-inf", now_ms, "WITHSCORES", "LIMIT", 0, PACK_PER_SWEEP_MAX
    )
    appends = []
    for name, public_ms in zip(found[::2], found[1::2], strict=True):
        match_id = name.decode()
        records = await read(store, match_id)
        header = read_header(records[0])
        finished_ms = int(float(public_ms)) - header.delay_ms
        packed = await asyncio.to_thread(streams.pack, records)
        commands = [
            *streams.replace_with(shard.stream(match_id), len(records), packed, "finished_ms", finished_ms),
            ("ZREM", shard.to_pack, match_id),
            *(lists.as_finished(header.summary(finished_ms=finished_ms)) if header.delay_ms else ()),
        ]
        appends.append(streams.Append(shard.lease, "", shard.stream(match_id), len(records), (), commands))
    return (await streams.append(store, appends, frees_room=True)).count(None)


async def read_summaries(store: Store, match_ids: Sequence[str]) -> list[table_pb2.Match | None]:
    """Each match as it is stored, whether it has started or is an offer. This is cheaper than `describe`."""
    offered = await store.calls([("HGET", keys.keys_of(i).invitation(i), "match") for i in match_ids])
    started = await store.calls([("HGET", keys.keys_of(i).summaries, i) for i in match_ids])
    found = [summary or offer for summary, offer in zip(started, offered, strict=True)]
    return await _with_archived(store, match_ids, found)


async def _with_archived(
    store: Store, match_ids: Sequence[str], stored: Sequence[bytes | None]
) -> list[table_pb2.Match | None]:
    pairs = list(zip(match_ids, stored, strict=True))
    archived = await archived_matches.summaries(store, [match_id for match_id, each in pairs if not each])
    found = (archived[match_id].match if match_id in archived else each for match_id, each in pairs)
    return [table_pb2.Match.FromString(each) if each else None for each in found]


async def find(store: Store, match_id: str, reader: str = "") -> table_pb2.Match | None:
    """`describe` for one match, by an id that may be anything that a user typed."""
    if not keys.MATCH_ID.fullmatch(match_id):
        return None
    (match,) = await describe(store, [match_id], reader)
    if match is None and await archived_matches.has(store, match_id):
        raise Damaged(archived_matches.MATCH, match_id)
    return match


async def describe(store: Store, match_ids: Sequence[str], reader: str = "") -> list[table_pb2.Match | None]:
    """Each match that has started, with nothing held back for its delay. A finished one follows merges."""
    commands: list[Command] = []
    for match_id in match_ids:
        shard = keys.keys_of(match_id)
        commands += [
            # Archiving takes these two away at once, so in this order an opened match never reads as closed.
            ("SISMEMBER", shard.opened, match_id),
            ("HGET", shard.summaries, match_id),
            ("HGET", shard.held, match_id),
            ("XREVRANGE", shard.stream(match_id), "+", "-", "COUNT", 1),
        ]
    replies = await store.calls(commands)
    matches = await _with_archived(store, match_ids, replies[1::4])
    for started in filter(None, matches):
        started.setup_hash = _setup_hash(started)
    over = (match for match in matches if match and match.status == "finished")
    await merges.follow(store, [each for match in over for each in (*match.players, *match.casters)])
    for index, match in enumerate(matches):
        opened, _, hold, newest = replies[4 * index : 4 * index + 4]
        if match is None:
            continue
        match.closed = match.closed and not opened
        if hold and match.status == "running":
            match.status, match.held_reason = "held", holds.decode(hold).reason
        seat_reader(match, reader)
        if match.HasField("seat") and match.status == "running" and newest:
            match.your_move = match.seat in read_metadata(newest[0][1][1]).waiting
    await _word_results(store, [match for match in matches if match and match.HasField("result")])
    return matches


def _setup_hash(stored: table_pb2.Match) -> str:
    """Worked out and not stored, so that older matches have one too. It takes the ids from before merges."""
    fields = stored.DESCRIPTOR.fields_by_name
    return terms_of({name: proto_json.plain_field(stored, fields[name]) for name in MATCH_FIELDS}).hash


async def _word_results(store: Store, finished: Sequence[table_pb2.Match]) -> None:
    for match in finished:
        if not match.result.cause:
            await _add_cause(store, match)
    in_events = [match.match_id for match in finished if match.event_id]
    found = await store.calls(list(map(outcomes.read_rulings, in_events)))
    rulings = dict(zip(in_events, found, strict=True))
    for match in finished:
        match.result.CopyFrom(outcomes.shown(match.result, rulings.get(match.match_id, ())))


async def _add_cause(store: Store, match: table_pb2.Match) -> None:
    """A summary from before causes were kept gets what its stream shows, the first time that it is read."""
    first, *entries = await read(store, match.match_id)
    header = read_header(first)
    match.settings.CopyFrom(header.settings)
    match.result.CopyFrom(outcomes.facts_of(entries, in_event=bool(match.event_id)))
    summary = header.summary(match.result, match.finished_ms).SerializeToString()
    shard = keys.keys_of(match.match_id)
    keep = [("HSET", shard.summaries, match.match_id, summary)]
    # This is refused if the store is full or the match has just been archived. It can be read all the same.
    append = streams.Append(shard.lease, "", shard.stream(match.match_id), 1 + len(entries), (), keep)
    await streams.append(store, [append])


def seat_reader(match: table_pb2.Match, reader: str) -> None:
    for seat, player in enumerate(match.players):
        if player.player_id == reader:
            match.seat = seat


async def running_ids(store: Store, player_id: str) -> list[str]:
    """All that a player plays, casts or is asked to, in no order."""
    indexes = [shard.index(finished=False, player_id=player_id) for shard in keys.BY_SHARD]
    pages = await store.calls([("ZRANGE", key, 0, -1) for key in indexes])
    return [each.decode() for page in pages for each in page]
