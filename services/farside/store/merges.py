"""Which records of players have been merged into which. The league derives it from the players' streams.

Matches and results keep the ids that they were played under, so their readers ask here who those are now.
"""

from collections.abc import Iterable, Sequence

from farside.store import streams
from farside.store.connection import Command, Store
from farside.v1.table_pb2 import Player

MERGED = "farside:{league}:merged"
"""The id that each merged record went into. That one may have been merged since. It only grows."""
FORMER = "farside:{league}:former:"
"""Before a player's id: the records that were merged straight into it."""
LOCK = "farside:{league}:merging"


def add(player_id: str, into: str) -> list[Command]:
    return [("HSET", MERGED, player_id, into), ("SADD", FORMER + into, player_id)]


async def every_key(store: Store) -> list[str]:
    return [MERGED, *await store.keys_like(FORMER + "*")]


async def survivors(store: Store, player_ids: Iterable[str]) -> dict[str, str]:
    """Each id, with the id that its person has now. For most, that is the same one."""
    asked, into = list(dict.fromkeys(player_ids)), dict[str, str]()
    unread = asked
    while unread:
        found = zip(unread, await store.fields(MERGED, unread), strict=True)
        steps = {player_id: target.decode() for player_id, target in found if target}
        into |= steps
        unread = list(set(steps.values()) - into.keys())
    return {each: _last(into, each) for each in asked}


async def survivor(store: Store, player_id: str) -> str:
    return (await survivors(store, [player_id]))[player_id]


async def follow(store: Store, players: Sequence[Player]) -> None:
    """Gives each the id that their person has now."""
    found = await survivors(store, (each.player_id for each in players))
    for player in players:
        player.player_id = found[player.player_id]


async def count(store: Store) -> int:
    """It rises with each merge, so it tells whether what `every` gave still holds."""
    return int(await store.call("HLEN", MERGED))


async def every(store: Store) -> dict[str, str]:
    """Every merged id, with its survivor."""
    reply = await store.texts("HGETALL", MERGED)
    into = dict(zip(reply[::2], reply[1::2], strict=True))
    return {each: _last(into, each) for each in into}


async def former_ids(store: Store, player_id: str) -> list[str]:
    """Every record that has been merged into this one."""
    found, unread = list[str](), [player_id]
    while unread:
        pages = await store.calls([("SMEMBERS", FORMER + each) for each in unread])
        found += (unread := [each.decode() for page in pages for each in page])
    return found


async def lock(store: Store, holder: str, for_ms: int) -> bool:
    """One merge at a time, so that two can't make a circle."""
    return bool(await store.call("SET", LOCK, holder, "NX", "PX", for_ms))


async def unlock(store: Store, holder: str) -> None:
    await streams.append(store, [streams.Append(LOCK, holder, LOCK + ":no-stream", 0, (), [("DEL", LOCK)])])


def _last(into: dict[str, str], player_id: str) -> str:
    while player_id in into:
        player_id = into[player_id]
    return player_id
