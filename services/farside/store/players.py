"""Who a token belongs to, and what a player is called. The league derives both from the players' streams."""

import hashlib
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence

import msgspec

from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT
from farside.store.connection import Store
from farside.v1 import table_pb2

PLAYERS = "farside:{league}:players"
TOKENS = "farside:{league}:tokens"
BANNED = "banned"
"""Stands for the owner of a banned player's token."""
REVISION = "farside:{league}:revision"
"""Rises whenever a token or a player changes, so that gateways know to drop what they have cached."""
NOTICED = "farside:{league}:noticed"
"""The players who get turn notices."""
BLOCKS = "farside:{league}:blocks"
"""The `Blocks` of each player who has muted or blocked anyone."""
UNLISTED = "farside:{league}:unlisted"
"""Banned and deleted players, whom leaderboards leave out."""
DEPARTED = "farside:{league}:to-oust"
"""Those of them for whom an offer or a match may still wait."""
TOKEN_ID_CHARACTERS = 16
FIELDS_PER_READ_MAX = 1_000


class Profile(msgspec.Struct, frozen=True, omit_defaults=True):
    player_id: str
    name: str
    bot: bool = False
    username: str = ""
    owner_id: str = ""
    admin: bool = False
    banned: bool = False
    created_ms: int = 0
    muted: bool = False
    name_locked: bool = False


class Blocks(msgspec.Struct, frozen=True, omit_defaults=True):
    """Whom one player has muted and blocked, oldest first."""

    muted: tuple[str, ...] = ()
    blocked: tuple[str, ...] = ()


_read_profile = msgspec.json.Decoder(Profile).decode
_read_blocks = msgspec.json.Decoder(Blocks).decode


def token_hash(token: str) -> str:
    # Tokens are 256 random bits, so a fast hash is as good as a slow one.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def token_id_of(token: str) -> str:
    return token_hash(token)[:TOKEN_ID_CHARACTERS]


def handle_of_guest(player_id: str) -> str:
    """What tells a player with no username from their namesakes."""
    return f"#{player_id[-4:]}"


async def _fields(store: Store, key: str, fields: Sequence[str]) -> list[bytes | None]:
    starts = range(0, len(fields), FIELDS_PER_READ_MAX)
    pages = await store.calls([("HMGET", key, *fields[at : at + FIELDS_PER_READ_MAX]) for at in starts])
    return [value for page in pages for value in page]


async def owners_of(store: Store, tokens: Sequence[str]) -> list[str | None]:
    found = await _fields(store, TOKENS, [token_hash(token) for token in tokens])
    return [each.decode() if each else None for each in found]


async def profiles(store: Store, player_ids: Iterable[str]) -> dict[str, Profile]:
    """Those that exist."""
    found = map(_read_profile, filter(None, await _fields(store, PLAYERS, list(set(player_ids)))))
    return {profile.player_id: profile for profile in found}


async def blocks(store: Store, player_ids: Iterable[str]) -> dict[str, Blocks]:
    """Of those who have any."""
    asked = list(set(player_ids))
    found = zip(asked, await _fields(store, BLOCKS, asked), strict=True)
    return {player_id: _read_blocks(stored) for player_id, stored in found if stored}


def are_apart(known: Mapping[str, Blocks], one: str, other: str) -> bool:
    """Whether either has blocked the other."""
    return (one in known and other in known[one].blocked) or (other in known and one in known[other].blocked)


async def fill_in(
    seated: Iterable[table_pb2.Player], look_up: Callable[[Iterable[str]], Awaitable[Mapping[str, Profile]]]
) -> None:
    """Names live apart from matches, so that one can be changed or deleted."""
    people = []
    for player in seated:
        if player.player_id.startswith(BOT_PREFIX):
            player.name, player.bot = f"{player.player_id.removeprefix(BOT_PREFIX).capitalize()} bot", True
        elif player.player_id == OPEN_SEAT:
            player.name = "Open seat"
        else:
            people.append(player)
    found = await look_up(player.player_id for player in people)
    for player in people:
        profile = found.get(player.player_id)
        player.name, player.bot = (profile.name, profile.bot) if profile else ("Deleted player", False)


async def revision(store: Store) -> int:
    return int(await store.call("GET", REVISION) or 0)


async def mark_unlisted_departed(store: Store) -> None:
    """A step to format 2. In format 1, a ban left matches waiting, and a deletion left invitations."""
    await store.call("SUNIONSTORE", DEPARTED, DEPARTED, UNLISTED)
