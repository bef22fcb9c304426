"""Who is calling, and what players are called."""

from collections.abc import Callable, Iterable
from itertools import combinations

from farside.runtime import rest
from farside.runtime.cache import BoundedCache
from farside.runtime.refusals import Refusal
from farside.store import players
from farside.store.connection import Store
from farside.store.players import Profile
from farside.text import isolated
from farside.v1 import table_pb2

CACHED_PLAYERS_MAX = 100_000

Revoked = Callable[[Refusal], None]


def _shut_out(owner: str | None) -> Refusal:
    if owner == players.BANNED:
        return Refusal("forbidden", "An admin has banned you from this server.")
    return Refusal("unauthenticated", "You were signed out: this server doesn't know that token.")


class Identities:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._revision = 0
        self._streams_checked_at = 0
        self.tokens: BoundedCache[str, str] = BoundedCache(CACHED_PLAYERS_MAX)
        self._profiles: BoundedCache[str, Profile] = BoundedCache(CACHED_PLAYERS_MAX)
        self._streaming: dict[str, set[Revoked]] = {}

    async def drop_stale(self) -> None:
        if (revision := await players.revision(self._store)) != self._revision:
            self._revision = revision
            self.tokens.clear()
            self._profiles.clear()

    async def refresh(self) -> None:
        """Drops what is stale, and ends the streams of tokens that no longer work."""
        if self._streaming:
            rest.stir()
        elif rest.is_near():
            # At rest this runs seldom, so what is cached could outlive a ban.
            self.tokens.clear()
            self._profiles.clear()
        await self.drop_stale()
        if (revision := self._revision) == self._streams_checked_at:
            return
        tokens = list(self._streaming)
        for token, owner in zip(tokens, await players.owners_of(self._store, tokens), strict=True):
            if owner is None or owner == players.BANNED:
                for revoked in list(self._streaming.get(token, ())):
                    revoked(_shut_out(owner))
            elif revision == self._revision:
                self.tokens.put(token, owner)
        self._streams_checked_at = revision

    def on_revoked(self, token: str, revoked: Revoked) -> None:
        self._streaming.setdefault(token, set()).add(revoked)

    def off_revoked(self, token: str, revoked: Revoked) -> None:
        if listeners := self._streaming.get(token):
            listeners.discard(revoked)
            if not listeners:
                del self._streaming[token]

    async def identify(self, token: str) -> str:
        if not token:
            return ""
        while (player_id := self.tokens.get(token)) is None:
            revision = self._revision
            (owner,) = await players.owners_of(self._store, [token])
            if owner is None or owner == players.BANNED:
                raise _shut_out(owner)
            # An answer from before a revocation could open a stream that nothing would end.
            if revision == self._revision:
                self.tokens.put(token, owner)
        return player_id

    async def require_admin(self, player_id: str) -> None:
        """It passes the cache by, so that a role counts as soon as it is given or taken."""
        profile = (await players.profiles(self._store, [player_id])).get(player_id)
        if not (profile and profile.admin):
            raise Refusal("forbidden", "Only an admin may do this.")

    async def profiles(self, player_ids: Iterable[str]) -> dict[str, Profile]:
        """Those that exist."""
        cached = {player_id: self._profiles.get(player_id) for player_id in player_ids}
        found = {player_id: profile for player_id, profile in cached.items() if profile}
        revision = self._revision
        read = await players.profiles(self._store, cached.keys() - found.keys())
        if revision == self._revision:
            for player_id, profile in read.items():
                self._profiles.put(player_id, profile)
        return found | read

    async def check_not_blocked(self, me: str, others: Iterable[str], *, own_only: bool = False) -> None:
        """Refuses a table at which one has blocked another. Only the caller's own block is named."""
        table = {me, *others}
        known = await players.blocks(self._store, [me] if own_only else table)
        if mine := [each for each in table if me in known and each in known[me].blocked]:
            player = table_pb2.Player(player_id=mine[0])
            await self.fill_in([player])
            raise Refusal(
                "forbidden", f"You have blocked {isolated(player.name)}. Unblock them to share a table."
            )
        if known and any(players.are_apart(known, *pair) for pair in combinations(table, 2)):
            raise Refusal("forbidden", "One of these players has chosen not to share a table with another.")

    async def fill_in(self, seated: Iterable[table_pb2.Player]) -> None:
        await players.fill_in(self._store, seated, self.profiles)
