"""Tickets and queues, as the API gives them."""

from typing import Any

from farside.league.matchmaking.creator import clock_of
from farside.league.matchmaking.state import EndedTicket, TableKind, Ticket
from farside.v1 import matchmaking_pb2 as pb


def _terms(kind: TableKind) -> dict[str, Any]:
    return {
        "game": kind.game,
        "table_size": kind.size,
        "clock": clock_of(kind),
        "options": kind.options,
        "variant": kind.variant,
        "options_title": kind.title,
    }


def queue_message(kind: TableKind, waiting: int) -> pb.Queue:
    return pb.Queue(**_terms(kind), rated=kind.rated, waiting=waiting)


def ticket_message(found: Ticket | EndedTicket) -> pb.Ticket:
    ticket = found.ticket if isinstance(found, EndedTicket) else found
    message = pb.Ticket(
        **_terms(ticket.kind),
        ticket_id=ticket.ticket_id,
        status="waiting",
        rated=ticket.kind.rated and not ticket.unrated_reason,
        unrated_reason=ticket.unrated_reason,
        rating=ticket.rating,
        created_ms=ticket.created_ms,
        bots_after_s=None if ticket.bots_after_ms is None else ticket.bots_after_ms / 1000,
    )
    if ticket.with_partner:
        message.with_partner, message.player.player_id = True, ticket.player_id
    if ticket.partner_id:
        message.partner.player_id = ticket.partner_id
    if isinstance(found, EndedTicket):
        message.status, message.ended_ms, message.reason = found.status, found.ended_ms, found.reason
        message.match_id, message.rating_gap = found.match_id, found.rating_gap
    return message
