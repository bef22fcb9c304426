"""Who a token belongs to, and what a player is called. Only a token's hash is kept."""

import hashlib
import secrets
from collections.abc import Sequence

import msgspec

from farside.store.connection import Store

PLAYERS = "farside:{league}:players"
TOKENS = "farside:{league}:tokens"
REVISION = "farside:{league}:revision"
"""Rises whenever a token or a player changes, so that gateways know to drop what they have cached."""


class Profile(msgspec.Struct, frozen=True):
    player_id: str
    name: str
    bot: bool = False


_read_profile = msgspec.json.Decoder(Profile).decode


def token_hash(token: str) -> str:
    # Tokens are 256 random bits, so a fast hash is as good as a slow one.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


async def create_guest(store: Store, name: str) -> tuple[Profile, str]:
    profile, token = Profile("p" + secrets.token_hex(8), name), "fs_" + secrets.token_urlsafe(32)
    await store.calls(
        [
            ("HSET", PLAYERS, profile.player_id, msgspec.json.encode(profile)),
            ("HSET", TOKENS, token_hash(token), profile.player_id),
        ]
    )
    return profile, token


async def owner_of(store: Store, token: str) -> str | None:
    player_id: bytes | None = await store.call("HGET", TOKENS, token_hash(token))
    return player_id.decode() if player_id else None


async def profiles(store: Store, player_ids: Sequence[str]) -> list[Profile | None]:
    found = await store.call("HMGET", PLAYERS, *player_ids) if player_ids else []
    return [_read_profile(each) if each else None for each in found]


async def revision(store: Store) -> int:
    return int(await store.call("GET", REVISION) or 0)
