"""Remakes all that follows from the streams: summaries, lists, deadlines, and the league's indexes."""

from farside.league import main as league
from farside.league.core.results import POSITIONS
from farside.maintenance.unfinished import half_made
from farside.match.sequencer import BOT_WAKE_MS
from farside.runtime.process import now_ms
from farside.runtime.settings import Settings
from farside.runtime.viewers import BOT_PREFIX
from farside.store import keys, leases, lists, matches, offers, outcomes
from farside.store.connection import Command, Store, check_format
from farside.store.keys import ShardKeys
from farside.store.records import Header, read_aftermath, read_header
from farside.supervisor.terminal import CannotServe
from farside.v1 import table_pb2


async def rebuild(store: Store, store_url: str) -> int:
    """Gives the number of matches."""
    if (found := await store.call("GET", keys.FORMAT)) is None:
        raise CannotServe("That Redis holds no Farside store.")
    check_format(found)
    if await store.call("GET", keys.UNFINISHED) == b"restore":
        raise CannotServe("A restore of this store was interrupted. Run it again first.")
    for service in ("match", "league"):
        if await leases.live_instances(store, service):
            raise CannotServe(f"A {service} service is using this store. Stop it, and wait a few seconds.")
    async with half_made(store, "rebuild"):
        count = sum([await _rebuild_shard(store, shard) for shard in keys.BY_SHARD])
        await league.rebuild(Settings(store_url=store_url))
        await resend_results(store)
    return count


async def resend_results(store: Store) -> None:
    """Results that the league lacks go to the outboxes again. It takes each only once."""
    for shard in keys.BY_SHARD:
        cursor = None
        while cursor != b"0":
            cursor, page = await store.call("HSCAN", shard.summaries, cursor or 0, "COUNT", 500)
            known = await store.call("HMGET", POSITIONS, *page[::2]) if page else []
            await store.calls(
                [
                    ("XADD", shard.outbox, "*", "match", summary)
                    for summary, position in zip(page[1::2], known, strict=True)
                    if not position and table_pb2.Match.FromString(summary).status == "finished"
                ]
            )


async def _rebuild_shard(store: Store, shard: ShardKeys) -> int:
    found = await store.keys_like(shard.prefix + "*")

    def named(prefix: str) -> set[str]:
        return {key.removeprefix(prefix) for key in found if key.startswith(prefix)}

    derived = (shard.snapshot(""), shard.due(""), shard.index(finished=False), shard.index(finished=True))
    for key in found:
        if key.startswith(derived):
            await store.call("DEL", key)
    streams = named(shard.stream(""))
    match_ids = {name.removesuffix(":packed") for name in streams}
    for match_id in sorted(match_ids):
        await _rebuild_match(store, shard, match_id, packed=f"{match_id}:packed" in streams)
    # Only now, as these are all that says when a match ended, until it is packed.
    for key, listing, removal in (
        (shard.summaries, ("HKEYS",), "HDEL"),
        (shard.to_pack, ("ZRANGE", 0, -1), "ZREM"),
    ):
        listed = await store.call(listing[0], key, *listing[1:])
        await store.calls([(removal, key, each) for each in listed if each.decode() not in match_ids])
    for match_id in named(shard.invitation("")):
        if offer := await offers.read(store, match_id):
            await store.calls(offers.listing(offer.match))
    return len(match_ids)


async def _rebuild_match(store: Store, shard: ShardKeys, match_id: str, *, packed: bool) -> None:
    first, *records = await matches.read(store, match_id)
    header, last = read_header(first), read_aftermath(records[-1])
    if not last.result:
        commands = [*matches.on_start(header), *await _deadline(store, shard, header, records)]
    else:
        finished_ms = await _finished_ms(store, shard, header)
        result = outcomes.facts_of(records, in_event=bool(header.event_id))
        summary = header.summary(result, finished_ms).SerializeToString()
        commands = [("HSET", shard.summaries, match_id, summary)]
        if not packed:
            commands = [*matches.on_start(header), *commands]
            commands.append(("ZADD", shard.to_pack, finished_ms + header.delay_ms, match_id))
        if packed or not header.delay_ms:
            commands += matches.list_as_finished(header, finished_ms)
        else:
            commands += lists.as_delayed(header.summary(finished_ms=finished_ms))
    await store.calls_in_order(commands)


async def _finished_ms(store: Store, shard: ShardKeys, header: Header) -> int:
    in_pack, public_ms = await store.calls(
        [("HGET", shard.packed(header.match_id), "finished_ms"), ("ZSCORE", shard.to_pack, header.match_id)]
    )
    if in_pack:
        return int(in_pack)
    return int(float(public_ms)) - header.delay_ms if public_ms else now_ms()


async def _deadline(store: Store, shard: ShardKeys, header: Header, records: list[bytes]) -> list[Command]:
    entries, game = list(map(read_aftermath, records)), header.rules.game
    last, commands = entries[-1], list[Command]()
    # Play time can't be behind an entry that was stamped with it.
    if int(await store.call("HGET", shard.play_time, game) or 0) < header.began_ms + last.at:
        commands.append(("HSET", shard.play_time, game, header.began_ms + last.at))
    pauses = [entry.command for entry in entries if entry.command in ("pause", "unpause")]
    if pauses[-1:] == ["pause"] or await store.call("HEXISTS", shard.held, header.match_id):
        return commands
    dues = [
        *(due_ms for _, due_ms, _ in last.clocks if due_ms is not None),
        *(last.timers or {}).values(),
    ]
    if any(player.startswith(BOT_PREFIX) for player in map(header.players.__getitem__, last.waiting)):
        dues.append(last.at + BOT_WAKE_MS)
    if dues:
        commands.append(("ZADD", shard.due(game), header.began_ms + min(dues), header.match_id))
    return commands
