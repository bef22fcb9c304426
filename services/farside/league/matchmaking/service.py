"""MatchmakingService's calls."""

import asyncio
import hashlib
import secrets
from collections.abc import AsyncIterator

from farside.league.core.lookups import FindRating
from farside.league.matchmaking import suggestions
from farside.league.matchmaking.kinds import Kinds
from farside.league.matchmaking.matchmaker import NOT_ASKING, Found, Matchmaker
from farside.league.matchmaking.messages import queue_message, ticket_message
from farside.league.matchmaking.queue_counts import QueueCounts
from farside.league.matchmaking.state import EndedTicket, TableKind, Ticket
from farside.league.ratings.model import RATING_AT_START
from farside.outcomes.sides import are_pairs
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_range, check_request_id
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal, unavailable
from farside.store.connection import Store
from farside.store.league.games import GameCatalog
from farside.store.league.results import pool_of
from farside.store.owners import Owners
from farside.store.players import are_apart, blocks, fill_in
from farside.text import isolated
from farside.v1 import matchmaking_pb2 as pb
from farside.v1.table_pb2 import Player

WAIT_S_MAX = 8
BOTS_AFTER_S_MAX = 3_600
RATING_GUESS_MAX = 3_000
QUEUES_LISTED_MAX = 200
SUGGEST_EVERY_S = PARTNER_EVERY_S = 0.5
TICKET_ID_CHARACTERS = 21


def _owned(found: Found, player_id: str, ticket_id: str) -> Ticket | EndedTicket:
    if found is None or (found.ticket if isinstance(found, EndedTicket) else found).player_id != player_id:
        raise Refusal("not_found", f"You have no ticket {ticket_id[:40]!r}.")
    return found


class Tickets:
    def __init__(
        self, store: Store, games: GameCatalog, owners: Owners, matchmaker: Matchmaker, rating_of: FindRating
    ) -> None:
        self._store = store
        self._games, self._matchmaker, self._rating_of = games, matchmaker, rating_of
        self._kinds, self._counts = Kinds(games, owners), QueueCounts(store, matchmaker)

    async def create_ticket(self, caller: Caller, request: pb.CreateTicketRequest) -> pb.Ticket:
        me = caller.signed_in()
        check_request_id(request.request_id)
        check_range("wait_s", request.wait_s, WAIT_S_MAX)
        check_range("bots_after_s", request.bots_after_s, BOTS_AFTER_S_MAX)
        check_range("rating", request.rating, RATING_GUESS_MAX)
        began_ms, asker = now_ms(), await self._asker(me, request.partner_ticket)
        kind, unrated_reason, sides = (
            (asker.kind, asker.unrated_reason, asker.sides) if asker else await self._kinds.of(request)
        )
        if request.with_partner and not are_pairs(sides):
            raise Refusal("bad_request", "That table isn't played in pairs, so you can't bring a partner.")
        rating = await self._rating_of(me, pool_of(kind.game, kind.variant))
        if rating is None:
            rating = request.rating if request.HasField("rating") else RATING_AT_START

        chosen = f"{me} {request.request_id}".encode() if request.request_id else secrets.token_bytes(16)
        ticket_id, now = ("t" + hashlib.sha256(chosen).hexdigest())[:TICKET_ID_CHARACTERS], now_ms()
        bots_after_ms = round(1000 * request.bots_after_s) if request.HasField("bots_after_s") else None
        ticket = Ticket(
            ticket_id, me, kind, rating, now, bots_after_ms, seen_ms=now, unrated_reason=unrated_reason
        )
        ticket.sides, ticket.with_partner = sides, request.with_partner or bool(asker)
        if asker:
            ticket.partner_ticket, ticket.partner_id = asker.ticket_id, asker.player_id
            ticket.bots_after_ms = asker.bots_after_ms
        if request.replaces:
            old = await self.cancel_ticket(caller, pb.CancelTicketRequest(ticket_id=request.replaces))
            if old.status == "matched":
                return old
        if request.resume and (held := await self._place_of(me, kind)):
            is_same = held.with_partner == ticket.with_partner and ticket.partner_ticket in (
                "",
                held.partner_ticket,
            )
            if is_same and held.bots_after_ms == ticket.bots_after_ms:
                return await self._shown(await self._held(held, request.wait_s))
            await self._matchmaker.ask(held.ticket_id, cancels=True)
        found = _owned(await self._matchmaker.ask(ticket_id, opens=ticket), me, ticket_id)
        return await self._shown(await self._held(found, request.wait_s - (now_ms() - began_ms) / 1000))

    async def get_ticket(self, caller: Caller, request: pb.GetTicketRequest) -> pb.Ticket:
        check_range("wait_s", request.wait_s, WAIT_S_MAX)
        if asker := await self._asking(caller, request.ticket_id):
            return await self._shown(asker)
        return await self._shown(
            await self._held(await self._find(caller, request.ticket_id), request.wait_s)
        )

    async def watch_ticket(self, caller: Caller, request: pb.WatchTicketRequest) -> AsyncIterator[pb.Ticket]:
        found = await self._find(caller, request.ticket_id)
        yield await self._shown(found)
        while isinstance(found, Ticket) and found.seeks_partner:
            ended = await self._matchmaker.ending(found.ticket_id, PARTNER_EVERY_S)
            found = (
                ended
                or self._matchmaker.state.tickets.get(found.ticket_id)
                or await self._find(caller, found.ticket_id)
            )
            if isinstance(found, EndedTicket) or found.partner_id:
                yield await self._shown(found)
        if isinstance(found, Ticket):
            yield await self._shown(await self._matchmaker.ending(found.ticket_id, None) or found)

    async def cancel_ticket(self, caller: Caller, request: pb.CancelTicketRequest) -> pb.Ticket:
        ticket_id = request.ticket_id
        if asker := await self._asking(caller, ticket_id):
            await fill_in(self._store, [me := Player(player_id=caller.player_id)])
            return await self._shown(
                await self._matchmaker.ask(ticket_id, declined_by=isolated(me.name)) or asker
            )
        await self._find(caller, ticket_id)
        found = _owned(await self._matchmaker.ask(ticket_id, cancels=True), caller.player_id, ticket_id)
        if isinstance(found := await self._held(found, WAIT_S_MAX), Ticket):
            raise unavailable("The ticket has been matched, and its match is still being made.")
        return await self._shown(found)

    async def cancel_all(self, player_id: str) -> None:
        for ticket in await self._tickets_of(player_id):
            await self._matchmaker.ask(ticket.ticket_id, cancels=True)

    async def list_queues(self, caller: Caller, _: pb.ListQueuesRequest) -> pb.ListQueuesResponse:
        page = pb.ListQueuesResponse(
            mine=[await self._shown(each) for each in await self._tickets_of(caller.player_id)]
        )
        queues = self._matchmaker.state.queues
        lengths = [(sum(each.is_ready for each in queue.values()), kind) for kind, queue in queues.items()]
        for waiting, kind in sorted(lengths, reverse=True)[:QUEUES_LISTED_MAX]:
            if waiting:
                page.queues.append(queue_message(kind, waiting))
        return page

    async def suggest_queues(self, caller: Caller, request: pb.SuggestQueuesRequest) -> pb.QueueSuggestions:
        return await self._suggestions(caller, await self._subject(caller, request))

    async def watch_queue_suggestions(
        self, caller: Caller, request: pb.SuggestQueuesRequest
    ) -> AsyncIterator[pb.QueueSuggestions]:
        subject, told = await self._subject(caller, request), None
        while True:
            version = self._matchmaker.version
            if (found := await self._suggestions(caller, subject)) != told:
                yield (told := found)
            await asyncio.sleep(SUGGEST_EVERY_S)
            await self._matchmaker.changed_since(version)

    async def _subject(self, caller: Caller, request: pb.SuggestQueuesRequest) -> str | TableKind:
        """The game, or the ticket's queue."""
        if bool(request.game) == bool(request.ticket_id):
            raise Refusal("bad_request", "Give either a game or a ticket_id.")
        if request.game:
            await self._matchmaker.ask("none")
            return request.game
        found = await self._find(caller, request.ticket_id)
        return (found.ticket if isinstance(found, EndedTicket) else found).kind

    async def _suggestions(self, caller: Caller, subject: str | TableKind) -> pb.QueueSuggestions:
        waiting = await self._counts.waiting_for(caller.player_id)
        if isinstance(subject, TableKind):
            kinds, others = suggestions.near(subject, waiting), waiting.get(subject, 0)
        else:
            kinds, others = suggestions.for_game(await self._games.get(subject), waiting), 0
        queues = [queue_message(kind, waiting.get(kind, 0)) for kind in kinds]
        return pb.QueueSuggestions(queues=queues, others_waiting=others)

    async def _shown(self, found: Ticket | EndedTicket) -> pb.Ticket:
        ticket = ticket_message(found)
        if ticket.with_partner:
            await fill_in(self._store, [each for each in (ticket.player, ticket.partner) if each.player_id])
        return ticket

    async def _asking(self, caller: Caller, ticket_id: str) -> Ticket | None:
        """Someone else's ticket that waits for a partner. Its id is the invitation."""
        me = caller.signed_in()
        if len(ticket_id) != TICKET_ID_CHARACTERS:
            return None
        found = self._matchmaker.state.tickets.get(ticket_id) or await self._matchmaker.ask(ticket_id)
        if not (isinstance(found, Ticket) and found.seeks_partner and found.player_id != me):
            return None
        is_blocked = are_apart(await blocks(self._store, [me, found.player_id]), me, found.player_id)
        return None if is_blocked else found

    async def _asker(self, me: str, ticket_id: str) -> Ticket | None:
        """The ticket whose partner the caller means to be. It may have them already, if this is a repeat."""
        if not ticket_id:
            return None
        found = await self._matchmaker.ask(ticket_id) if len(ticket_id) == TICKET_ID_CHARACTERS else None
        ticket = found.ticket if isinstance(found, EndedTicket) else found
        if ticket and ticket.player_id == me:
            raise Refusal("bad_request", "That ticket is your own. Send it to your partner.")
        if (
            not (ticket and ticket.with_partner and ticket.partner_id in ("", me))
            or (isinstance(found, EndedTicket) and not found.match_id)
            or are_apart(await blocks(self._store, [me, ticket.player_id]), me, ticket.player_id)
        ):
            raise Refusal("not_found", NOT_ASKING)
        return ticket

    async def _tickets_of(self, player_id: str) -> list[Ticket]:
        await self._matchmaker.ask("none")
        state = self._matchmaker.state
        held = state.tickets.values() if player_id in state.held_by else ()
        return [ticket for ticket in held if ticket.player_id == player_id]

    async def _place_of(self, player_id: str, kind: TableKind) -> Ticket | None:
        await self._matchmaker.ask("none")
        return self._matchmaker.state.queues.get(kind, {}).get(player_id)

    async def _find(self, caller: Caller, ticket_id: str) -> Ticket | EndedTicket:
        me = caller.signed_in()
        well_formed = len(ticket_id) == TICKET_ID_CHARACTERS
        return _owned(await self._matchmaker.ask(ticket_id) if well_formed else None, me, ticket_id)

    async def _held(self, found: Ticket | EndedTicket, wait_s: float) -> Ticket | EndedTicket:
        if isinstance(found, EndedTicket):
            return found
        ended = await self._matchmaker.ending(found.ticket_id, wait_s) if wait_s > 0 else None
        if ended is None:
            self._matchmaker.presence.asked(found.ticket_id, now_ms())
        return ended or found
