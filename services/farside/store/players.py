"""Who a token belongs to, and what a player is called. The league derives both from the players' streams."""

import hashlib
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from functools import partial

import msgspec

from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT
from farside.store import merges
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
"""Banned, deleted and merged players, whom leaderboards leave out."""
DEPARTED = "farside:{league}:to-oust"
"""Those of them for whom an offer or a match may still wait."""
EVERYONE = "everyone"
TOKEN_ID_CHARACTERS = 16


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
    refused: tuple[str, ...] = ()
    """The directors and the series that may not enter them in an event, or `EVERYONE`."""

    @property
    def ids(self) -> tuple[str, ...]:
        return self.muted + self.blocked + self.refused

    def as_merged(self, survivors: Mapping[str, str]) -> "Blocks":
        lists = self.muted, self.blocked, self.refused
        return Blocks(*(tuple(dict.fromkeys(survivors[each] for each in ids)) for ids in lists))


LookUp = Callable[[Iterable[str]], Awaitable[Mapping[str, Profile]]]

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


async def owners_of(store: Store, tokens: Sequence[str]) -> list[str | None]:
    found = await store.fields(TOKENS, [token_hash(token) for token in tokens])
    return [each.decode() if each else None for each in found]


async def profiles(store: Store, player_ids: Iterable[str]) -> dict[str, Profile]:
    """Those that exist."""
    found = map(_read_profile, filter(None, await store.fields(PLAYERS, list(set(player_ids)))))
    return {profile.player_id: profile for profile in found}


async def current_profiles(
    store: Store, player_ids: Iterable[str], look_up: LookUp | None = None
) -> dict[str, Profile]:
    """As `profiles`, but an id that has been merged gives the profile of its survivor."""
    look_up, asked = look_up or partial(profiles, store), set(player_ids)
    found = dict(await look_up(asked))
    survivors = await merges.survivors(store, asked - found.keys())
    if merged := {old: new for old, new in survivors.items() if old != new}:
        theirs = await look_up(merged.values())
        found |= {old: theirs[new] for old, new in merged.items() if new in theirs}
    return found


async def blocks(store: Store, player_ids: Iterable[str]) -> dict[str, Blocks]:
    """Of those who have any. A block follows its player through a merge."""
    asked = list(set(player_ids))
    found = zip(asked, await store.fields(BLOCKS, asked), strict=True)
    known = {player_id: _read_blocks(stored) for player_id, stored in found if stored}
    survivors = await merges.survivors(store, (other for each in known.values() for other in each.ids))
    return {player_id: each.as_merged(survivors) for player_id, each in known.items()}


def refuses(theirs: Blocks | None, director: str, series_id: str = "") -> bool:
    """Whether a player has chosen not to be entered in events by that director, or in that series."""
    return bool(
        theirs and ({EVERYONE, director, series_id} & {*theirs.refused} or director in theirs.blocked)
    )


def are_apart(known: Mapping[str, Blocks], one: str, other: str) -> bool:
    """Whether either has blocked the other."""
    return (one in known and other in known[one].blocked) or (other in known and one in known[other].blocked)


async def fill_in(store: Store, seated: Iterable[table_pb2.Player], look_up: LookUp | None = None) -> None:
    """Names live apart from matches, so that one can be changed or deleted."""
    people = []
    for player in seated:
        if player.player_id.startswith(BOT_PREFIX):
            player.name, player.bot = f"{player.player_id.removeprefix(BOT_PREFIX).capitalize()} bot", True
        elif player.player_id == OPEN_SEAT:
            player.name = "Open seat"
        else:
            people.append(player)
    found = await current_profiles(store, (player.player_id for player in people), look_up)
    for player in people:
        profile = found.get(player.player_id)
        player.name, player.bot = (profile.name, profile.bot) if profile else ("Deleted player", False)


async def revision(store: Store) -> int:
    return int(await store.call("GET", REVISION) or 0)


async def mark_unlisted_departed(store: Store) -> None:
    """A step to format 2. In format 1, a ban left matches waiting, and a deletion left invitations."""
    await store.call("SUNIONSTORE", DEPARTED, DEPARTED, UNLISTED)
