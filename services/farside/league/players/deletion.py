"""Deleting a player. Matches, results and tournaments hold only an id, so they stay whole."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from farside.league.core.lookups import PlayerHooks
from farside.league.players import model
from farside.league.players.accounts import Accounts
from farside.league.players.directory import Players
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.store import merges
from farside.store.connection import Store
from farside.store.league import player_index
from farside.v1 import players_pb2 as pb

ERASED_PER_SWEEP_MAX = 20


class Deletion:
    def __init__(
        self,
        store: Store,
        players: Players,
        accounts: Accounts,
        on_delete: PlayerHooks,
        finish_claim: Callable[[str], Awaitable[object]],
    ) -> None:
        self._finish_claim = finish_claim
        self._store, self._players, self._accounts, self._on_delete = store, players, accounts, on_delete

    async def delete_player(self, caller: Caller, request: pb.DeletePlayerRequest) -> pb.DeletePlayerResponse:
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
        for player_id in await player_index.to_erase(self._store, ERASED_PER_SWEEP_MAX):
            is_deleted = (await self._players.streams.get(player_id)).deleted
            await (self._erase if is_deleted else self._finish_claim)(player_id)

    async def _erase(self, player_id: str) -> None:
        for each in (player_id, *await merges.former_ids(self._store, player_id)):
            for erase in self._on_delete:
                await erase(each)
        await player_index.mark_erased(self._store, player_id)
