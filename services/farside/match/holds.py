"""A held match waits for the admin, or for a worker with its rules. It is never decided another way."""

import msgspec

from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal
from farside.store import keys
from farside.store.connection import Store
from farside.store.records import Header, Hold, read_hold

log = Log(__name__)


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


async def holds_in(store: Store, shards: list[keys.ShardKeys]) -> dict[str, Hold]:
    return {
        match_id.decode(): read_hold(hold)
        for stored in await store.calls([("HGETALL", shard.held) for shard in shards])
        for match_id, hold in zip(stored[::2], stored[1::2], strict=True)
    }
