"""The calls of matchmaking.proto."""

from collections.abc import Mapping
from contextlib import aclosing

from farside.client.base import BaseClient
from farside.client.results import typed
from farside.client.types import (
    Clock,
    Queues,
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
