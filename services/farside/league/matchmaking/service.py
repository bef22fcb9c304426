"""MatchmakingService's calls."""

import asyncio
import hashlib
import secrets
from collections.abc import AsyncIterator

from farside.league.core.lookups import FindRating
from farside.league.matchmaking.creator import clock_of, create_request, set_options
from farside.league.matchmaking.matchmaker import Found, Matchmaker
from farside.league.matchmaking.state import EndedTicket, TableKind, Ticket
from farside.league.ratings.model import RATING_AT_START
from farside.runtime.cache import BoundedCache
from farside.runtime.callers import Caller
from farside.runtime.inputs import check_range, check_request_id
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal, unavailable
from farside.store.league.games import GameCatalog
from farside.store.owners import Owners
from farside.v1 import matchmaking_pb2 as pb

WAIT_S_MAX = 8
BOTS_AFTER_S_MAX = 3_600
RATING_GUESS_MAX = 3_000
QUEUES_LISTED_MAX = 200
CHECKED_KINDS_MAX = 10_000
TICKET_ID_CHARACTERS = 21
_DEFAULT_TIMEOUTS = ("timeouts_to_resign", 3)


def _message(found: Ticket | EndedTicket) -> pb.Ticket:
    ticket = found.ticket if isinstance(found, EndedTicket) else found
    message = pb.Ticket(
        ticket_id=ticket.ticket_id,
        status="waiting",
        game=ticket.kind.game,
        table_size=ticket.kind.size,
        clock=clock_of(ticket.kind),
        rated=ticket.kind.rated and not ticket.unrated_reason,
        unrated_reason=ticket.unrated_reason,
        rating=ticket.rating,
        created_ms=ticket.created_ms,
        bots_after_s=None if ticket.bots_after_ms is None else ticket.bots_after_ms / 1000,
    )
    if isinstance(found, EndedTicket):
        message.status, message.ended_ms, message.reason = found.status, found.ended_ms, found.reason
        message.match_id, message.rating_gap = found.match_id, found.rating_gap
    return message


def _owned(found: Found, player_id: str, ticket_id: str) -> Ticket | EndedTicket:
    if found is None or (found.ticket if isinstance(found, EndedTicket) else found).player_id != player_id:
        raise Refusal("not_found", f"You have no ticket {ticket_id[:40]!r}.")
    return found


class Tickets:
    def __init__(
        self, games: GameCatalog, owners: Owners, matchmaker: Matchmaker, rating_of: FindRating
    ) -> None:
        self._games, self._owners, self._matchmaker, self._rating_of = games, owners, matchmaker, rating_of
        self._checks: BoundedCache[TableKind, asyncio.Task[Refusal | str]] = BoundedCache(CHECKED_KINDS_MAX)

    async def create_ticket(self, caller: Caller, request: pb.CreateTicketRequest) -> pb.Ticket:
        me = caller.signed_in()
        check_request_id(request.request_id)
        check_range("wait_s", request.wait_s, WAIT_S_MAX)
        check_range("bots_after_s", request.bots_after_s, BOTS_AFTER_S_MAX)
        check_range("rating", request.rating, RATING_GUESS_MAX)
        began_ms, (kind, unrated_reason) = now_ms(), await self._kind(request)
        rating = await self._rating_of(me, kind.game)
        if rating is None:
            rating = request.rating if request.HasField("rating") else RATING_AT_START

        chosen = f"{me} {request.request_id}".encode() if request.request_id else secrets.token_bytes(16)
        ticket_id, now = ("t" + hashlib.sha256(chosen).hexdigest())[:TICKET_ID_CHARACTERS], now_ms()
        bots_after_ms = round(1000 * request.bots_after_s) if request.HasField("bots_after_s") else None
        ticket = Ticket(
            ticket_id, me, kind, rating, now, bots_after_ms, seen_ms=now, unrated_reason=unrated_reason
        )
        if request.resume and (held := await self._place_of(me, kind)):
            if held.bots_after_ms == bots_after_ms:
                return _message(await self._held(held, request.wait_s))
            await self._matchmaker.ask(held.ticket_id, cancels=True)
        found = _owned(await self._matchmaker.ask(ticket_id, opens=ticket), me, ticket_id)
        return _message(await self._held(found, request.wait_s - (now_ms() - began_ms) / 1000))

    async def get_ticket(self, caller: Caller, request: pb.GetTicketRequest) -> pb.Ticket:
        check_range("wait_s", request.wait_s, WAIT_S_MAX)
        return _message(await self._held(await self._find(caller, request.ticket_id), request.wait_s))

    async def watch_ticket(self, caller: Caller, request: pb.WatchTicketRequest) -> AsyncIterator[pb.Ticket]:
        found = await self._find(caller, request.ticket_id)
        yield _message(found)
        if isinstance(found, Ticket):
            yield _message(await self._matchmaker.ending(found.ticket_id, None) or found)

    async def cancel_ticket(self, caller: Caller, request: pb.CancelTicketRequest) -> pb.Ticket:
        ticket_id = request.ticket_id
        await self._find(caller, ticket_id)
        found = _owned(await self._matchmaker.ask(ticket_id, cancels=True), caller.player_id, ticket_id)
        if isinstance(found := await self._held(found, WAIT_S_MAX), Ticket):
            raise unavailable("The ticket has been matched, and its match is still being made.")
        return _message(found)

    async def cancel_all(self, player_id: str) -> None:
        for ticket in await self._tickets_of(player_id):
            await self._matchmaker.ask(ticket.ticket_id, cancels=True)

    async def list_queues(self, caller: Caller, _: pb.ListQueuesRequest) -> pb.ListQueuesResponse:
        page = pb.ListQueuesResponse(mine=map(_message, await self._tickets_of(caller.player_id)))
        queues = self._matchmaker.state.queues
        lengths = [(sum(not each.away for each in queue.values()), kind) for kind, queue in queues.items()]
        for waiting, kind in sorted(lengths, reverse=True)[:QUEUES_LISTED_MAX]:
            if waiting:
                page.queues.add(
                    game=kind.game,
                    table_size=kind.size,
                    clock=clock_of(kind),
                    rated=kind.rated,
                    waiting=waiting,
                )
        return page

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

    async def _kind(self, request: pb.CreateTicketRequest) -> tuple[TableKind, str]:
        """The queue to join, and why it is unrated if the request wasn't."""
        game = await self._games.get(request.game)
        size = request.table_size or min(max(2, game.min_players), game.max_players)
        if not game.min_players <= size <= game.max_players:
            raise Refusal(
                "bad_request", f"{game.title} takes {game.min_players} to {game.max_players} players."
            )
        if request.HasField("bots_after_s") and not game.bots:
            raise Refusal("bad_request", f"{game.title} has no bots to fill a table with.")
        clock = ((field.name, value) for field, value in request.clock.ListFields())
        kind = TableKind(
            game.id, size, request.rated, tuple(each for each in clock if each != _DEFAULT_TIMEOUTS)
        )

        # Only the rules know which clocks a game takes, so they are asked once for each kind of table.
        if kind not in self._checks:
            self._checks.put(kind, asyncio.create_task(self._check(kind)))
        check = self._checks[kind]
        found = check.result() if check.done() else await asyncio.shield(check)
        if isinstance(found, Refusal):
            self._checks.pop(kind, None)
            raise Refusal(found.code, found.message)
        return kind._replace(rated=kind.rated and not found), found

    async def _check(self, kind: TableKind) -> Refusal | str:
        """A refusal, or else why such a table can't be rated as asked, if it can't."""
        players = [f"p{seat}" for seat in range(kind.size)]
        trial = create_request("m" + secrets.token_hex(10), kind, players, dry_run=True)
        try:
            await set_options(self._games, trial)
            reason: str = (await self._owners.call("Create", trial)).unrated_reason
        except Refusal as refusal:
            return refusal
        return reason
