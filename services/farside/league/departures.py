"""Nobody is left waiting for a banned or deleted player: their offers end, and their seats are resigned.

The ban or the deletion puts the player in a set, in the same write. They leave it only when all is done, so
a crash half-way delays this and loses none of it. A merged record passes through here too.
"""

from contextlib import suppress
from time import monotonic

from farside.league.core.lookups import PlayerHooks
from farside.runtime import rpc
from farside.runtime.refusals import Refusal
from farside.store import matches, players
from farside.store.archive import Unusable
from farside.store.connection import Store
from farside.store.league import player_index
from farside.store.owners import Owners
from farside.v1.match_pb2 import CancelRequest, DirectRequest

PLAYERS_PER_SWEEP_MAX = 50
WATCHED_S = rpc.CALL_SECONDS_MAX + 5
"""A call that the player had made just before may still seat them, for this long."""


class Departures:
    def __init__(self, store: Store, owners: Owners, on_ban: PlayerHooks) -> None:
        self._store, self._owners, self._on_ban = store, owners, on_ban
        self._first_seen: dict[str, float] = {}

    async def try_now(self, player_id: str) -> None:
        with suppress(Refusal):
            await self._free_tables(player_id)

    async def sweep(self) -> None:
        gone = await player_index.departed(self._store, PLAYERS_PER_SWEEP_MAX)
        if not gone:
            self._first_seen.clear()
        for player_id in gone:
            is_new = player_id not in self._first_seen
            is_last = monotonic() - self._first_seen.setdefault(player_id, monotonic()) > WATCHED_S
            try:
                for on_ban in self._on_ban if is_new or is_last else ():
                    await on_ban(player_id)
            except Unusable:
                # A merged record's old events wait for the archive, and nobody else waits for them.
                is_last = False
            if await self._free_tables(player_id) and is_last:
                await player_index.mark_unseated(self._store, player_id)
                del self._first_seen[player_id]

    async def _free_tables(self, player_id: str) -> bool:
        """False if some table must be tried again, such as one that is held."""
        store, call, done = self._store, self._owners.call, True
        match_ids = await matches.running_ids(store, player_id)
        profile = (await players.profiles(store, [player_id])).get(player_id)
        if profile and not profile.banned:
            return True
        cause = "banned" if profile else "deleted"
        described = await matches.describe(store, match_ids, player_id)
        for match_id, match in zip(match_ids, described, strict=True):
            try:
                if match is None:
                    await call("Cancel", CancelRequest(match_id=match_id, player_id=player_id, gone=True))
                elif match.HasField("seat") and match.status != "finished":
                    order = DirectRequest(
                        match_id=match_id, order=DirectRequest.ORDER_RESIGN, seat=match.seat, cause=cause
                    )
                    await call("Direct", order)
            except Refusal as refusal:
                done = done and refusal.code == "not_found"
        return done
