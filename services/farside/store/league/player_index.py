"""The keys that follow from the players' streams, and are written with them."""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

import msgspec

from farside.store import merges, players, streams
from farside.store.connection import Command, Store
from farside.store.league.keys import PREFIX
from farside.store.league.pubsub import PubSub, publish
from farside.store.players import Blocks, Profile

ADMINS = PREFIX + "admins"
TO_ERASE = PREFIX + "to-erase"
"""Deleted players whose traces in other parts are still to go, and claimed guests who wait to be merged."""
BY_AGE = PREFIX + "players-by-age"
KEYS = (players.PLAYERS, players.TOKENS, players.NOTICED, ADMINS, players.UNLISTED, BY_AGE, players.BLOCKS)
TO_SCRUB, SCRUBBED = PREFIX + "to-scrub", PREFIX + "scrubbed"
SCRUB_EVERY_S = 3_600
RENAMED = PREFIX + "renamed"
RENAMED_KEPT = 100
RENAMED_TOPIC = "names"


class Indexed(NamedTuple):
    """As much of a player's state as these keys hold."""

    player_id: str
    profile: Profile | None
    deleted: bool
    gets_notices: bool
    usernames: tuple[str, ...]
    token_hashes: tuple[str, ...]
    blocks: Blocks
    merged_into: str = ""
    is_claimed: bool = False


def _username_key(username: str) -> str:
    return f"{PREFIX}username:{username.lower()}"


def topic(player_id: str) -> str:
    """Published when a player's profile or blocks change."""
    return f"player:{player_id}"


def _token_owners(player: Indexed) -> dict[str, str]:
    owner = players.BANNED if player.profile and player.profile.banned else player.player_id
    return dict.fromkeys(player.token_hashes, owner)


def _sets(player: Indexed) -> set[str]:
    profile = player.profile
    is_gone = player.deleted or player.merged_into or (profile and profile.banned)
    memberships = {
        ADMINS: profile and profile.admin,
        players.UNLISTED: is_gone,
        players.NOTICED: player.gets_notices and profile and not profile.banned,
        TO_ERASE: player.deleted or player.is_claimed,
        players.DEPARTED: is_gone,
    }
    return {key for key, member in memberships.items() if member}


def update(before: Indexed, after: Indexed) -> list[Command]:
    player_id = before.player_id
    old, new = before.profile, after.profile
    commands: list[Command] = []
    if new and new != old:
        commands.append(("HSET", players.PLAYERS, player_id, msgspec.json.encode(new)))
        if not old:
            commands.append(("ZADD", BY_AGE, new.created_ms, player_id))
        if new.username:
            commands.append(("SET", _username_key(new.username), player_id))
    elif old and not new:
        commands += [("HDEL", players.PLAYERS, player_id), ("ZREM", BY_AGE, player_id)]
        commands += [("DEL", _username_key(each)) for each in before.usernames]
    if after.merged_into != before.merged_into:
        commands += merges.add(player_id, after.merged_into)
    if after.blocks != before.blocks:
        kept = ("HSET", players.BLOCKS, player_id, msgspec.json.encode(after.blocks))
        commands.append(("HDEL", players.BLOCKS, player_id) if after.blocks == Blocks() else kept)
    if old and (new != old or after.blocks != before.blocks):
        commands.append(publish(topic(player_id)))

    had, has = _token_owners(before), _token_owners(after)
    commands += [("HDEL", players.TOKENS, token) for token in had if token not in has]
    commands += [
        ("HSET", players.TOKENS, token, owner) for token, owner in has.items() if had.get(token) != owner
    ]
    was_in, is_in = _sets(before), _sets(after)
    commands += [("SADD" if key in is_in else "SREM", key, player_id) for key in sorted(was_in ^ is_in)]
    # Nobody caches an absence, so a new player or a new token spoils no cache.
    if (old and new != old) or had.keys() - has.keys() or was_in != is_in:
        commands.append(("INCR", players.REVISION))
    return commands


@asynccontextmanager
async def emptied(store: Store) -> AsyncIterator[None]:
    """For a rebuild, which writes the keys again inside this block."""
    await store.delete([*KEYS, *await store.keys_like(_username_key("*")), *await merges.every_key(store)])
    yield
    await store.call("INCR", players.REVISION)


async def holder_of(store: Store, username: str) -> str:
    return bytes(await store.call("GET", _username_key(username)) or b"").decode()


async def claim_username(store: Store, username: str, player_id: str, for_ms: int) -> tuple[str, str] | None:
    """The guard for the append that registers it, or None if it is taken."""
    key = _username_key(username)
    holder = await store.call("SET", key, player_id, "NX", "GET", "PX", for_ms)
    return (key, player_id) if holder in (None, player_id.encode()) else None


async def is_admin(store: Store, player_id: str) -> bool:
    return bool(player_id and await store.call("SISMEMBER", ADMINS, player_id))


async def admin_count(store: Store) -> int:
    return int(await store.call("SCARD", ADMINS))


async def who_get_notices(store: Store, player_ids: Sequence[str]) -> set[str]:
    found = await store.call("SMISMEMBER", players.NOTICED, *player_ids) if player_ids else []
    return {player_id for player_id, gets in zip(player_ids, found, strict=True) if gets}


async def unlisted(store: Store) -> set[str]:
    return set(await store.texts("SMEMBERS", players.UNLISTED))


async def count(store: Store) -> int:
    return int(await store.call("ZCARD", BY_AGE))


async def by_age(store: Store, start: int, end: int) -> list[str]:
    """A slice of every player's id, oldest first."""
    return await store.texts("ZRANGE", BY_AGE, start, end - 1) if end else []


async def departed(store: Store, most: int) -> list[str]:
    """Some banned or deleted players for whom an offer or a match may still wait."""
    return await store.texts("SRANDMEMBER", players.DEPARTED, most)


async def mark_unseated(store: Store, player_id: str) -> None:
    await store.call("SREM", players.DEPARTED, player_id)


async def to_erase(store: Store, most: int) -> list[str]:
    return await store.texts("SRANDMEMBER", TO_ERASE, most)


async def mark_erased(store: Store, player_id: str) -> None:
    await store.calls([("INCR", TO_SCRUB), ("SREM", TO_ERASE, player_id)])


async def scrub_disk(store: Store) -> None:
    """Redis's log keeps what was deleted until it is rewritten. That is costly, so it is done seldom."""
    deleted = int(await store.call("GET", TO_SCRUB) or 0)
    if deleted > 0 and await store.call("SET", SCRUBBED, "", "NX", "EX", SCRUB_EVERY_S):
        await store.call_beside(PREFIX, "BGREWRITEAOF")
        await store.call("DECRBY", TO_SCRUB, deleted)


async def announce_rename(store: Store, player_id: str) -> None:
    added = ("XADD", RENAMED, "MAXLEN", RENAMED_KEPT, "*", "player", player_id)
    await streams.atomically(store, PREFIX, [added, publish(RENAMED_TOPIC)])


async def follow_renames(store: Store, pubsub: PubSub) -> AsyncGenerator[list[str], None]:
    """The ids of the players whose renames are announced from now on. The first batch is empty."""
    with pubsub.listening(RENAMED_TOPIC) as listener:
        newest = await store.call("XREVRANGE", RENAMED, "+", "-", "COUNT", 1)
        last = newest[0][0] if newest else b"0-0"
        yield []
        while True:
            await listener.notified()
            if entries := await store.call("XRANGE", RENAMED, b"(" + last, "+"):
                last = entries[-1][0]
                yield [fields[1].decode() for _, fields in entries]
