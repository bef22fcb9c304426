"""A held match waits for the admin, or for a worker with its rules. It is never decided another way."""

from collections.abc import Sequence

import msgspec

from farside.runtime.logs import Log
from farside.runtime.refusals import Refusal
from farside.store import deadlines, keys
from farside.store.connection import Command, Store
from farside.store.records import Header

log = Log(__name__)


class Hold(msgspec.Struct):
    """This is a stored format: only add to it."""

    reason: str
    since_ms: int
    """Match time."""
    needs: tuple[str, int] | None = None
    """A game and rules version. The hold ends by itself once a worker has them."""
    releasing: bool = False
    """A release has begun, so a pause at the stream's end is its own and not a director's."""

    @classmethod
    def of(cls, header: Header, cause: Refusal, since_ms: int) -> "Hold":
        needs = (header.rules.game, header.rules.rules_version) if cause.code == "no_version" else None
        return cls(cause.message, since_ms, needs)

    def refusal(self) -> Refusal:
        until = "a worker with its rules starts" if self.needs else "the admin releases it"
        return Refusal("held", f"The match is held until {until}. {self.reason}")


decode = msgspec.json.Decoder(Hold).decode


async def add(store: Store, header: Header, hold: Hold) -> None:
    match_id, shard = header.match_id, keys.keys_of(header.match_id)
    log.error("a match is held", match_id=match_id, game=header.rules.game, reason=hold.reason)
    await store.calls(
        [("HSETNX", shard.held, match_id, msgspec.json.encode(hold)), deadlines.set_to(shard, header, None)]
    )


async def update(store: Store, match_id: str, hold: Hold) -> None:
    await store.call("HSET", keys.keys_of(match_id).held, match_id, msgspec.json.encode(hold))


def removal(match_id: str) -> Command:
    return ("HDEL", keys.keys_of(match_id).held, match_id)


async def read(store: Store, match_id: str) -> Hold | None:
    stored = await store.call("HGET", keys.keys_of(match_id).held, match_id)
    return decode(stored) if stored else None


async def read_all(store: Store, shards: Sequence[keys.ShardKeys]) -> dict[str, Hold]:
    return {
        match_id.decode(): decode(hold)
        for stored in await store.calls([("HGETALL", shard.held) for shard in shards])
        for match_id, hold in zip(stored[::2], stored[1::2], strict=True)
    }
