"""Deleting a player. Matches, results and events hold only an id, so they stay whole."""

from contextlib import suppress

from farside.league.context import League
from farside.league.core.keys import PREFIX
from farside.league.players import derived, model
from farside.league.players.accounts import Accounts
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.v1 import players_pb2 as pb

ERASED_PER_SWEEP_MAX = 20
SCRUB_EVERY_S = 3_600
TO_SCRUB, SCRUBBED = PREFIX + "to-scrub", PREFIX + "scrubbed"


class Deletion:
    def __init__(self, league: League, accounts: Accounts) -> None:
        self._league = league
        self._players = league.players
        self._accounts = accounts

    async def delete(self, caller: Caller, request: pb.DeletePlayerRequest) -> pb.DeletePlayerResponse:
        me = caller.signed_in()
        player, profile = await self._players.find(request.player_id or me)
        if profile.player_id == me:
            await self._accounts.confirm(caller, player, request.password)
        elif profile.owner_id != me:
            await self._players.require_admin(caller)
        if profile.admin and await self._players.admin_count() == 1:
            raise Refusal("forbidden", "The only admin can't be deleted. Make another first.")
        for player_id in (*player.bots, player.player_id):
            await self._players.streams.change(
                player_id, lambda now: [model.Deleted()] if now.profile else [], erase=True
            )
        # Whatever this misses, the sweep finds.
        with suppress(Refusal):
            await self._erase(player.player_id)
        return pb.DeletePlayerResponse()

    async def erase_traces(self) -> None:
        for player_id in await self._league.store.call("SRANDMEMBER", derived.TO_ERASE, ERASED_PER_SWEEP_MAX):
            await self._erase(player_id.decode())

    async def _erase(self, player_id: str) -> None:
        store = self._league.store
        for erase in (*self._league.on_ban, *self._league.on_delete):
            await erase(player_id)
        await store.calls([("INCR", TO_SCRUB), ("SREM", derived.TO_ERASE, player_id)])

    async def scrub_disk(self) -> None:
        """Redis's log keeps what was deleted until it is rewritten. That is costly, so it is done seldom."""
        store = self._league.store
        deleted = int(await store.call("GET", TO_SCRUB) or 0)
        if deleted > 0 and await store.call("SET", SCRUBBED, "", "NX", "EX", SCRUB_EVERY_S):
            await store.call_beside(PREFIX, "BGREWRITEAOF")
            await store.call("DECRBY", TO_SCRUB, deleted)
