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
    await store.delete([key for key in found if key.startswith((*derived, shard.analyses))])
    streams = named(shard.stream(""))
    match_ids = {name.removesuffix(":packed") for name in streams}
    for match_id in sorted(match_ids):
        await _rebuild_match(store, shard, match_id, next_deadline, packed=f"{match_id}:packed" in streams)
    # Only now, as these are all that says when a match ended, until it is packed.
    summarised = set(await store.texts("HKEYS", shard.summaries))
    await store.calls([("HDEL", shard.summaries, each) for each in summarised - match_ids])
    to_pack = set(await store.texts("ZRANGE", shard.to_pack, 0, -1))
    await store.calls([("ZREM", shard.to_pack, each) for each in to_pack - match_ids])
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
        match = header.summary(result, finished_ms)
        commands = [("HSET", shard.summaries, match_id, match.SerializeToString())]
        if not packed:
            commands = [*matches.on_start(header), *commands]
            commands.append(("ZADD", shard.to_pack, finished_ms + header.delay_ms, match_id))
        commands += lists.as_finished(match) if packed or not header.delay_ms else lists.as_delayed(match)
    await store.calls_in_order(commands)


async def _finished_ms(store: Store, shard: ShardKeys, header: Header) -> int:
    in_pack, public_ms = await store.calls(
        [("HGET", shard.packed(header.match_id), "finished_ms"), ("ZSCORE", shard.to_pack, header.match_id)]
    )
    if in_pack:
        return int(in_pack)
    return int(float(public_ms)) - header.delay_ms if public_ms else now_ms()
