"""Which instance owns which shard, and which instances are alive."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from farside.runtime.refusals import Refusal
from farside.store import keys
from farside.store.connection import Script, ScriptCall, Store

LEASE_MS = 4_000
LOOKAHEAD_MS = 1_500
DUE_PER_SWEEP_MAX = 500

# Leases are renewed in a full store too, so that its matches can still be read and packed.
_LEASE = Script("lease", flags="allow-oom")
_INSTANCES = Script("instances", flags="allow-oom")
_ROOM = Script("room")
_LEASES = [shard.lease for shard in keys.BY_SHARD]
_RUNNING = [shard.index(finished=False) for shard in keys.BY_SHARD]


class LeaseRequest(NamedTuple):
    shard: int
    keep: bool
    """False gives the lease up."""
    play_times: Mapping[str, int]


class Taken(NamedTuple):
    play_times: dict[str, int]


class Kept(NamedTuple):
    due: list[str]
    """Matches that are due within the lookahead."""
    timed: list[str]
    """Games that have any deadline in the shard."""
    has_running: bool = False


async def renew(
    store: Store, holder: str, claims: Sequence[LeaseRequest]
) -> list[Taken | Kept | Refusal | None]:
    """For each claim: what became of it, a Refusal if that is unknown, or None if the lease isn't ours."""
    calls: list[ScriptCall] = []
    for shard, keep, by_game in claims:
        own = keys.BY_SHARD[shard]
        times = [word for pair in by_game.items() for word in pair]
        arguments = [holder, LEASE_MS if keep else 0, LOOKAHEAD_MS, DUE_PER_SWEEP_MAX, *times]
        calls.append((_LEASE, [own.lease, own.play_time, _RUNNING[shard], *map(own.due, by_game)], arguments))

    return [reply if isinstance(reply, Refusal) else _outcome(*reply) for reply in await store.scripts(calls)]


def _outcome(word: bytes, *found: Any) -> Taken | Kept | None:
    if word == b"kept":
        due, timed, has_running = found
        return Kept(list(map(bytes.decode, due)), list(map(bytes.decode, timed)), bool(has_running))
    return Taken(_play_times(*found)) if word == b"taken" else None


async def check_room(store: Store, shards: Sequence[int]) -> None:
    """Raises what an append to any of these shards would."""
    asked = shards if store.is_cluster else shards[:1]
    for reply in await store.scripts([(_ROOM, [keys.BY_SHARD[shard].lease], ()) for shard in asked]):
        if isinstance(reply, Refusal):
            raise reply


async def read_play_times(store: Store, shard: keys.ShardKeys) -> dict[str, int]:
    return _play_times(await store.call("HGETALL", shard.play_time))


def _play_times(stored: Sequence[bytes]) -> dict[str, int]:
    return {game.decode(): int(ms) for game, ms in zip(stored[::2], stored[1::2], strict=True)}


async def owners(store: Store) -> list[str | None]:
    """The gRPC address of each shard's owner."""
    if store.is_cluster:
        holders = await store.calls([("GET", lease) for lease in _LEASES])
    else:
        holders = await store.call("MGET", *_LEASES)
    return [holder.decode().split()[1] if holder else None for holder in holders]


async def any_running(store: Store) -> bool:
    if store.is_cluster:
        return any(await store.calls([("EXISTS", running) for running in _RUNNING]))
    return bool(await store.call("EXISTS", *_RUNNING))


async def live_instances(store: Store, service: str, name: str = "", live_ms: int = LEASE_MS) -> list[str]:
    """With a name, that instance first reports in. A `live_ms` of 0 signs it off."""
    names = await store.script(_INSTANCES, [keys.instances(service)], name, live_ms)
    return sorted(each.decode() for each in names)
