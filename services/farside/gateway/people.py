"""Who is calling, and what players are called."""

import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from farside.gateway.memo import Memo
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX, OPEN_SEAT
from farside.store import players
from farside.store.connection import Store
from farside.store.players import Profile
from farside.v1 import table_pb2

NAME_CHARACTERS_MAX = 40
CACHED_PLAYERS_MAX = 100_000


class Caller(NamedTuple):
    player_id: str
    """Empty with no token."""
    address: str

    def signed_in(self) -> str:
        if not self.player_id:
            raise Refusal("unauthenticated", "This call needs a token. POST /v1/guests gives one.")
        return self.player_id


def clean_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    # Zero-width joiners belong in some scripts and emoji. Other unseen characters act on a reader's screen.
    kinds = [unicodedata.category(character) for character in name if character not in "\u200c\u200d"]
    if any(kind in ("Cc", "Cf", "Cs") for kind in kinds):
        raise Refusal("bad_request", "A name can't hold control characters.")
    if not any(kind[0] in "LNPS" for kind in kinds):
        raise Refusal("bad_request", "A name can't be blank.")
    if len(name) > NAME_CHARACTERS_MAX:
        raise Refusal("bad_request", f"A name has at most {NAME_CHARACTERS_MAX} characters.")
    return name


class People:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._revision = 0
        self.tokens: Memo[str, str] = Memo(CACHED_PLAYERS_MAX)
        self._profiles: Memo[str, Profile] = Memo(CACHED_PLAYERS_MAX)

    async def refresh(self) -> None:
        if (revision := await players.revision(self._store)) != self._revision:
            self._revision = revision
            self.tokens.clear()
            self._profiles.clear()

    async def create_guest(self, name: str) -> tuple[str, str]:
        profile, token = await players.create_guest(self._store, clean_name(name))
        return profile.player_id, token

    async def identify(self, token: str) -> str:
        if not token:
            return ""
        player_id = self.tokens.get(token)
        if player_id is None:
            revision = self._revision
            player_id = await players.owner_of(self._store, token)
            if player_id is None:
                raise Refusal("unauthenticated", "This server doesn't know that token.")
            if revision == self._revision:
                self.tokens.put(token, player_id)
        return player_id

    async def profiles(self, player_ids: Iterable[str]) -> dict[str, Profile]:
        """Those that exist."""
        cached = {player_id: self._profiles.get(player_id) for player_id in player_ids}
        found = {player_id: profile for player_id, profile in cached.items() if profile}
        revision = self._revision
        for profile in await players.profiles(self._store, list(cached.keys() - found.keys())):
            if profile:
                found[profile.player_id] = profile
                if revision == self._revision:
                    self._profiles.put(profile.player_id, profile)
        return found

    async def fill_in(self, seated: Iterable[table_pb2.Player]) -> None:
        """Names live apart from matches, so that one can be changed or deleted."""
        people = []
        for player in seated:
            if player.player_id.startswith(BOT_PREFIX):
                player.name, player.bot = (
                    f"{player.player_id.removeprefix(BOT_PREFIX).capitalize()} bot",
                    True,
                )
            elif player.player_id == OPEN_SEAT:
                player.name = "Open seat"
            else:
                people.append(player)
        profiles = await self.profiles(player.player_id for player in people)
        for player in people:
            profile = profiles.get(player.player_id)
            player.name, player.bot = (profile.name, profile.bot) if profile else ("Deleted player", False)
