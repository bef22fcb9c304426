"""The keys that follow from the players' streams, and are written with them. Gateways read the first two."""

from collections.abc import Sequence
from functools import reduce

import msgspec

from farside.league.core.keys import PREFIX
from farside.league.core.pubsub import publish
from farside.league.players.model import Event, Player, evolve
from farside.store.connection import Command
from farside.store.players import (
    BANNED,
    BLOCKS,
    NOTICED,
    PLAYERS,
    REVISION,
    TO_OUST,
    TOKENS,
    UNLISTED,
    Blocks,
)

ADMINS = PREFIX + "admins"
TO_ERASE = PREFIX + "to-erase"
"""Deleted players whose traces in other parts are still to go."""
BY_AGE = PREFIX + "players-by-age"
KEYS = (PLAYERS, TOKENS, NOTICED, ADMINS, UNLISTED, BY_AGE, BLOCKS)


def username_key(username: str) -> str:
    return f"{PREFIX}username:{username.lower()}"


def topic(player_id: str) -> str:
    """What the bell rings when a player's profile or blocks change."""
    return f"player:{player_id}"


def _token_owners(player: Player) -> dict[str, str]:
    return dict.fromkeys(
        player.token_hashes, BANNED if player.profile and player.profile.banned else player.player_id
    )


def _sets(player: Player) -> set[str]:
    profile = player.profile
    memberships = {
        ADMINS: profile and profile.admin,
        UNLISTED: player.deleted or (profile and profile.banned),
        NOTICED: player.notices and profile and not profile.banned,
        TO_ERASE: player.deleted,
        TO_OUST: player.deleted or (profile and profile.banned),
    }
    return {key for key, member in memberships.items() if member}


def derive(before: Player, events: Sequence[Event]) -> list[Command]:
    after, player_id = reduce(evolve, events, before), before.player_id
    old, new = before.profile, after.profile
    commands: list[Command] = []
    if new and new != old:
        commands.append(("HSET", PLAYERS, player_id, msgspec.json.encode(new)))
        if not old:
            commands.append(("ZADD", BY_AGE, new.created_ms, player_id))
        if new.username:
            commands.append(("SET", username_key(new.username), player_id))
    elif old and not new:
        commands += [("HDEL", PLAYERS, player_id), ("ZREM", BY_AGE, player_id)]
        commands += [("DEL", username_key(each)) for each in before.usernames]
    if after.blocks != before.blocks:
        commands.append(
            ("HDEL", BLOCKS, player_id)
            if after.blocks == Blocks()
            else ("HSET", BLOCKS, player_id, msgspec.json.encode(after.blocks))
        )
    if old and (new != old or after.blocks != before.blocks):
        commands.append(publish(topic(player_id)))

    had, has = _token_owners(before), _token_owners(after)
    commands += [("HDEL", TOKENS, token) for token in had if token not in has]
    commands += [("HSET", TOKENS, token, owner) for token, owner in has.items() if had.get(token) != owner]
    was_in, is_in = _sets(before), _sets(after)
    commands += [("SADD" if key in is_in else "SREM", key, player_id) for key in sorted(was_in ^ is_in)]
    # Nobody caches an absence, so a new player or a new token spoils no cache.
    if (old and new != old) or had.keys() - has.keys() or was_in != is_in:
        commands.append(("INCR", REVISION))
    return commands
