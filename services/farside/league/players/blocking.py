"""Whom a player has muted and blocked. Chat, the gateway and matchmaking read it from `store.players`."""

from collections.abc import Awaitable, Callable

from farside.league.players import model
from farside.league.players.directory import Players
from farside.league.players.model import Event, Player
from farside.runtime.callers import Caller
from farside.runtime.refusals import Refusal
from farside.store.players import Profile
from farside.v1 import moderation_pb2 as pb

LISTED_MAX = 500
"""Of the muted, and again of the blocked."""


class Blocking:
    def __init__(self, players: Players, on_block: Callable[[str], Awaitable[None]]) -> None:
        self._players, self._on_block = players, on_block

    async def mute_player(self, caller: Caller, request: pb.MutePlayerRequest) -> pb.Blocks:
        return await self._set(caller, model.OtherMuted, request.player_id, request.lift)

    async def block_player(self, caller: Caller, request: pb.BlockPlayerRequest) -> pb.Blocks:
        blocks = await self._set(caller, model.OtherBlocked, request.player_id, request.lift)
        await self._on_block(caller.player_id)
        return blocks

    async def list_blocks(self, caller: Caller, _: pb.ListBlocksRequest) -> pb.Blocks:
        return await self._shown((await self._players.find(caller.signed_in()))[0])

    async def _set(
        self, caller: Caller, kind: type[model.OtherMuted | model.OtherBlocked], who: str, lift: bool
    ) -> pb.Blocks:
        me, verb = caller.signed_in(), "mute" if kind is model.OtherMuted else "block"
        other_id = (await self._players.find_survivor(who))[1].player_id
        if other_id == me:
            raise Refusal("bad_request", f"You can't {verb} yourself.")

        def listed(player: Player) -> tuple[str, ...]:
            return player.blocks.muted if kind is model.OtherMuted else player.blocks.blocked

        # Deleted players are taken off the list, so that they use up none of its room.
        before = listed((await self._players.find(me))[0])
        known = await self._players.current_profiles(before)
        deleted = set(before) - known.keys()
        theirs = {other_id, *(each for each, profile in known.items() if profile.player_id == other_id)}

        def decide(player: Player, _: Profile) -> list[Event]:
            if bool(found := theirs.intersection(listed(player))) != lift:
                return []
            if not lift and len(set(listed(player)) - deleted) >= LISTED_MAX:
                raise Refusal("too_many", f"You can {verb} at most {LISTED_MAX} players.")
            lifted: list[Event] = [kind(each, lifted=True) for each in sorted(deleted | found)]
            return lifted if lift else [*lifted, kind(other_id)]

        await self._players.change_rate.take(me)
        return await self._shown(await self._players.change(me, decide))

    async def _shown(self, player: Player) -> pb.Blocks:
        shown, blocks = pb.Blocks(), player.blocks
        found = await self._players.current_profiles([*blocks.muted, *blocks.blocked])
        for ids, players in ((blocks.muted, shown.muted), (blocks.blocked, shown.blocked)):
            for profile in dict.fromkeys(filter(None, map(found.get, ids))):
                if profile.player_id != player.player_id:
                    players.add(player_id=profile.player_id, name=profile.name, bot=profile.bot)
        return shown
