"""The methods of offers, matchmaking, ratings and chat, with typed results."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from farside.client.caller import Caller
from farside.client.league_results import (
    Chat,
    ChatLine,
    HighScore,
    MatchRatings,
    Queues,
    Rating,
    RatingChange,
    Ticket,
)
from farside.client.results import Clock, Match, typed
from farside.runtime.cache import BoundedCache

LINE_IDS_KEPT = 4_000


class LobbyCalls(Caller):
    async def create_ticket(
        self,
        game: str,
        *,
        table_size: int = 0,
        clock: Clock | Mapping[str, float] | None = None,
        rated: bool = False,
        bots_after_s: float | None = None,
        rating: int | None = None,
        wait_s: float = 0,
        request_id: str | None = None,
        resume: bool = False,
    ) -> Ticket:
        """Follow it with `wait_for_ticket`: a ticket that nobody asks after lapses.

        With `resume`, a caller who is in that queue already gets their ticket back.
        """
        answer = await self.call(
            "CreateTicket",
            game=game,
            table_size=table_size,
            clock=clock,
            rated=rated,
            bots_after_s=bots_after_s,
            rating=rating,
            wait_s=wait_s,
            request_id=request_id,
            resume=resume or None,
        )
        return typed(answer, Ticket)

    async def get_ticket(self, ticket_id: str, *, wait_s: float = 0) -> Ticket:
        return typed(await self.call("GetTicket", ticket_id=ticket_id, wait_s=wait_s), Ticket)

    async def wait_for_ticket(self, ticket_id: str) -> Ticket:
        """The ticket, once it has ended. If its status is "matched", its match can be played."""
        async with aclosing(self._resumed("WatchTicket", ticket_id=ticket_id)) as updates:
            while (ticket := typed(await anext(updates), Ticket)).status == "waiting":
                continue
        return ticket

    async def cancel_ticket(self, ticket_id: str) -> Ticket:
        """See its status: it may have been matched first."""
        return typed(await self.call("CancelTicket", ticket_id=ticket_id), Ticket)

    async def list_queues(self) -> Queues:
        return typed(await self.call("ListQueues"), Queues)

    async def cancel_match(self, match_id: str, *, invitation: str = "") -> Match:
        """Withdraw, decline or leave a match that waits for its players."""
        return typed(await self.call("CancelMatch", match_id=match_id, invitation=invitation), Match)

    async def rematch(self, match_id: str, *, bot_pace_ms: int = 0) -> Match:
        """Offer a finished match's rematch, or agree to it."""
        return typed(await self.call("Rematch", match_id=match_id, bot_pace_ms=bot_pace_ms), Match)

    async def get_rematch(self, match_id: str) -> Match | None:
        """The latest that was offered, if any. Its status may be "cancelled"."""
        answer = await self.call("GetRematch", match_id=match_id)
        found = answer["rematch"] or answer["cancelled"]
        return typed(found, Match) if found else None

    async def get_leaderboard(self, game: str, *, limit: int = 50, offset: int = 0) -> list[Rating]:
        return typed(
            (await self.call("GetLeaderboard", game=game, limit=limit, offset=offset))["ratings"],
            list[Rating],
        )

    async def list_ratings(self, player: str) -> list[Rating]:
        return typed((await self.call("ListRatings", player_id=player))["ratings"], list[Rating])

    async def get_rating_history(
        self, player: str, game: str, *, limit: int = 50, offset: int = 0
    ) -> list[RatingChange]:
        answer = await self.call("GetRatingHistory", player_id=player, game=game, limit=limit, offset=offset)
        return typed(answer["changes"], list[RatingChange])

    async def get_match_ratings(self, match_id: str) -> MatchRatings:
        """Each person's rating at a match, with its change once the status is "counted"."""
        return typed(await self.call("GetMatchRatings", match_id=match_id), MatchRatings)

    async def list_high_scores(
        self,
        game: str,
        *,
        table_size: int = 0,
        options: Mapping[str, Any] | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> list[HighScore]:
        answer = await self.call(
            "ListHighScores", game=game, table_size=table_size, options=options, limit=limit, offset=offset
        )
        return typed(answer["scores"], list[HighScore])

    async def send_chat(self, text: str, *, match_id: str = "", event_id: str = "") -> ChatLine:
        return typed(await self.call("SendChat", text=text, match_id=match_id, event_id=event_id), ChatLine)

    async def get_chat(self, *, match_id: str = "", event_id: str = "") -> Chat:
        return typed(await self.call("GetChat", match_id=match_id, event_id=event_id), Chat)

    async def watch_chat(self, *, match_id: str = "", event_id: str = "") -> AsyncGenerator[ChatLine, None]:
        """The latest lines, and then each new one, for ever. None comes twice, even after a break."""
        seen: BoundedCache[str, bool] = BoundedCache(LINE_IDS_KEPT)
        async with aclosing(self._resumed("WatchChat", match_id=match_id, event_id=event_id)) as updates:
            async for update in updates:
                for line in typed(update, Chat).lines:
                    if seen.pop(line.line_id, None) is None:
                        yield line
                    seen.put(line.line_id, True)

    async def moderate_chat(
        self,
        order: str,
        *,
        match_id: str = "",
        event_id: str = "",
        player_id: str = "",
        reason: str = "",
        line_id: str = "",
        everywhere: bool = False,
    ) -> None:
        """`order` is "mute" or "unmute", with a `player_id`; "remove", with a `line_id`; or "off" or "on".

        An admin may mute or unmute `everywhere`, in place of a room.
        """
        await self.call(
            "ModerateChat",
            order=order,
            match_id=match_id,
            event_id=event_id,
            player_id=player_id,
            reason=reason,
            line_id=line_id or None,
            everywhere=everywhere or None,
        )
