"""The calls of lobby.proto."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import Account, Clock, Lobby, Match, MatchSettings
from farside.runtime.changes import applied


class LobbyCalls(BaseClient):
    async def get_lobby(self, *, limit: int = 0) -> Lobby:
        """`join_match` takes a seat at one of its tables, and `join_queue` joins one of its queues."""
        return typed(await self.call("GetLobby", limit=limit), Lobby)

    async def watch_lobby(self, *, limit: int = 0) -> AsyncGenerator[Lobby, None]:
        """The whole lobby, now and after each change."""
        lobby = None
        async with aclosing(self._resumed("WatchLobby", limit=limit)) as updates:
            async for update in updates:
                lobby = update["lobby"] or applied(lobby, update["change"])
                yield typed(lobby, Lobby)

    async def create_challenge(
        self,
        player: str,
        game: str,
        *,
        options: Mapping[str, Any] | None = None,
        clock: Clock | Mapping[str, float] | None = None,
        settings: MatchSettings | Mapping[str, Any] | None = None,
        request_id: str | None = None,
    ) -> Match:
        """`player` is an id or a username. `wait_for_start` follows it, and `cancel_match` withdraws it."""
        answer = await self.call(
            "CreateChallenge",
            player_id=player,
            game=game,
            options=options,
            clock=clock,
            settings=settings,
            request_id=request_id,
        )
        return typed(answer, Match)

    async def list_offers(self) -> list[Match]:
        """Your challenges and open tables. `join_match` accepts one, and `cancel_match` declines it."""
        return typed((await self.call("ListOffers"))["matches"], list[Match])

    async def watch_offers(self) -> AsyncGenerator[list[Match], None]:
        """What `list_offers` gives, now and at each change. You are online for as long as you follow it."""
        async with aclosing(self._resumed("WatchOffers")) as updates:
            async for update in updates:
                yield typed(update["matches"], list[Match])

    async def set_lobby_choices(
        self, *, unlisted: bool | None = None, no_challenges: bool | None = None
    ) -> Account:
        """What is left out stays as it is."""
        return typed(
            await self.call("SetLobbyChoices", unlisted=unlisted, no_challenges=no_challenges), Account
        )
