"""Remakes what follows from the matches' streams: their summaries, lists and deadlines."""

from collections.abc import Callable

from farside.runtime.process import now_ms
from farside.store import deadlines, holds, keys, leases, lists, matches, offers, outcomes
from farside.store.connection import Store
from farside.store.keys import ShardKeys
from farside.store.league.results import POSITIONS
from farside.store.records import EntryState, Header, read_entry_state, read_header

NextDeadline = Callable[[EntryState], int | None]
"""The referee's rule, which the store may not import."""


async def resend_results(store: Store) -> None:
    """Results that the league's stream lacks go to the outboxes again."""
    for shard in keys.BY_SHARD:
        async for page in lists.summaries(store, shard):
            finished = [match for match in page if match.status == "finished"]
            known = await store.call("HMGET", POSITIONS, *(m.match_id for m in finished)) if finished else []
            missing = (match for match, position in zip(finished, known, strict=True) if not position)
            await store.calls([("XADD", shard.outbox, "*", "match", m.SerializeToString()) for m in missing])


async def rebuild_shard(store: Store, shard: ShardKeys, next_deadline: NextDeadline) -> int:
    """Gives the number of matches."""
    found = await store.keys_like(shard.prefix + "*")

    def named(prefix: str) -> set[str]:
        return {key.removeprefix(prefix) for key in found if key.startswith(prefix)}

    derived = (shard.snapshot(""), shard.due(""), shard.index(finished=False), shard.index(finished=True))
    await store.delete([key for key in found if key.startswith(derived)])
    streams = named(shard.stream(""))
    match_ids = {name.removesuffix(":packed") for name in streams}
    for match_id in sorted(match_ids):
        await _rebuild_match(store, shard, match_id, next_deadline, packed=f"{match_id}:packed" in streams)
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


async def _rebuild_match(
    store: Store, shard: ShardKeys, match_id: str, next_deadline: NextDeadline, *, packed: bool
) -> None:
    first, *records = await matches.read(store, match_id)
    header, last = read_header(first), read_entry_state(records[-1])
    if not last.result:
        commands = matches.on_start(header)
        # Play time can't be behind an entry that was stamped with it.
        game, stamped_ms = header.rules.game, header.began_ms + last.at
        if (await leases.read_play_times(store, shard)).get(game, 0) < stamped_ms:
            commands.append(("HSET", shard.play_time, game, stamped_ms))
        if not matches.is_paused(records) and not await holds.read(store, match_id):
            wake_ms = deadlines.wake_ms(header, next_deadline(last), records[-1])
            commands.append(deadlines.set_to(shard, header, wake_ms))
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
