"""A player's own side of the lobby: their challenges and open tables, being online, and their choices."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from farside.league.lobby.presence import Presence
from farside.league.players import model
from farside.league.players.directory import Players
from farside.runtime.callers import Caller
from farside.runtime.process import now_ms
from farside.store import matches, offers
from farside.store.connection import Store
from farside.store.league import lobby
from farside.store.league.backing_out import back_out
from farside.store.league.pubsub import PubSub, publish
from farside.store.owners import Owners
from farside.store.players import Profile, are_apart, blocks
from farside.v1 import lobby_pb2 as pb
from farside.v1.players_pb2 import Account
from farside.v1.table_pb2 import Match

SETTLED_SHOWN_MS = 120_000
PAUSE_S = 0.25


async def present(players: Players, found: Sequence[Match], reader: str) -> None:
    """Makes offers ready for a reader who is concerned in them."""
    named = [player for match in found for player in (*match.players, *match.invited, *match.casters)]
    named += (match.cancellation.by for match in found if match.cancellation.HasField("by"))
    await players.fill_in(named)
    for match in found:
        matches.seat_reader(match, reader)
        offers.word_cancellation(match)


class OwnOffers:
    def __init__(self, store: Store, pubsub: PubSub, players: Players, owners: Owners) -> None:
        self._store, self._pubsub, self._players, self._owners = store, pubsub, players, owners
        self._presence = Presence(store)

    async def list_offers(self, caller: Caller, _: pb.OffersRequest) -> pb.Offers:
        me, since_ms = caller.signed_in(), now_ms() - SETTLED_SHOWN_MS
        found = [
            match
            for match in await lobby.offers_of(self._store, me)
            if match.status == "waiting"
            or (match.status != "finished" and lobby.settled_ms(match) > since_ms)
        ]
        await present(self._players, found, me)
        return pb.Offers(matches=found)

    async def watch_offers(self, caller: Caller, request: pb.OffersRequest) -> AsyncIterator[pb.Offers]:
        me, before = caller.signed_in(), None
        with self._pubsub.listening(lobby.topic(me)) as listener, self._presence.online(me):
            while True:
                self._presence.show(me, unlisted=(await self._players.streams.get(me)).unlisted)
                if before != (now := await self.list_offers(caller, request)):
                    yield (before := now)
                await asyncio.sleep(PAUSE_S)
                lapses_ms = min((m.lapses_ms for m in now.matches if m.status == "waiting"), default=0)
                await listener.notified((lapses_ms - now_ms()) / 1000 if lapses_ms else None)

    async def set_lobby_choices(self, caller: Caller, request: pb.SetLobbyChoicesRequest) -> Account:
        def decide(player: model.Player, _: Profile) -> list[model.Event]:
            chosen = model.LobbyChosen(
                request.unlisted if request.HasField("unlisted") else player.unlisted,
                request.no_challenges if request.HasField("no_challenges") else player.no_challenges,
            )
            return [] if model.evolve(player, chosen) == player else [chosen]

        me = caller.signed_in()
        await self._players.change_rate.take(me)
        player = await self._players.change(me, decide)
        await self._store.calls([publish(lobby.topic(me)), publish(lobby.PEOPLE_TOPIC)])
        return await self._players.account(player, caller.token_id)

    async def heed_blocks(self, player_id: str) -> None:
        """Backs the player out of what they share with anyone whom they have blocked, as if by hand."""
        own = await blocks(self._store, [player_id])
        for match in await lobby.waiting_for(self._store, player_id):
            if any(are_apart(own, player_id, other) for other in offers.concerned(match)):
                await back_out(self._owners, match, player_id)
        await self._store.call(*publish(lobby.PEOPLE_TOPIC))
