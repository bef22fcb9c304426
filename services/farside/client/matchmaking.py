"""The calls of matchmaking.proto."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    Clock,
    LobbyQueue,
    Queue,
    Queues,
    QueueSuggestions,
    Ticket,
)


class MatchmakingCalls(BaseClient):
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
        options: Mapping[str, Any] | None = None,
        preset: str | None = None,
        replaces: str | None = None,
        with_partner: bool = False,
    ) -> Ticket:
        """Follow it with `wait_for_ticket`: a ticket that nobody asks after lapses.

        With `resume`, a caller who is in that queue already gets their ticket back. `options` go over
        those of `preset`. The ticket `replaces` is given up for this one, or returned if it has been matched.
        With `with_partner`, it waits until someone gives its id to `accept_partner`.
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
            options=options or None,
            preset=preset,
            replaces=replaces,
            with_partner=with_partner or None,
        )
        return typed(answer, Ticket)

    async def accept_partner(self, ticket_id: str, *, rating: int | None = None) -> Ticket:
        """Queue as the partner of whoever has that ticket. Gives your own. To decline, `cancel_ticket` it."""
        return typed(
            await self.call("CreateTicket", partner_ticket=ticket_id, rating=rating, resume=True), Ticket
        )

    async def join_queue(
        self,
        queue: Queue | LobbyQueue | Ticket,
        *,
        bots_after_s: float | None = None,
        rating: int | None = None,
        replaces: str | None = None,
        with_partner: bool = False,
    ) -> Ticket:
        """As `create_ticket` with `resume`, for a queue that was listed or suggested, or that of a ticket."""
        return await self.create_ticket(
            queue.game,
            table_size=queue.table_size,
            clock=queue.clock,
            rated=queue.rated,
            options=queue.options,
            bots_after_s=bots_after_s,
            rating=rating,
            replaces=replaces,
            resume=True,
            with_partner=with_partner,
        )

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

    async def suggest_queues(self, game: str = "", *, ticket_id: str = "") -> QueueSuggestions:
        """A few of a game's queues, with those where someone waits first, or the busy ones near a ticket."""
        return typed(await self.call("SuggestQueues", game=game, ticket_id=ticket_id), QueueSuggestions)

    async def watch_queue_suggestions(
        self, game: str = "", *, ticket_id: str = ""
    ) -> AsyncGenerator[QueueSuggestions, None]:
        """As `suggest_queues`, and again whenever they change."""
        async with aclosing(
            self._resumed("WatchQueueSuggestions", game=game, ticket_id=ticket_id)
        ) as updates:
            async for each in updates:
                yield typed(each, QueueSuggestions)
