"""Every open ticket, as a fold of the journal's events. These are stored formats: only add to them."""

import math
from collections import Counter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from farside.runtime.cache import BoundedCache

ARRIVALS_FADE_S = 30
ARRIVAL_QUEUES_MAX = 10_000


class TableKind(NamedTuple):
    """A kind of table. Each has its queue."""

    game: str
    size: int
    rated: bool = False
    clock: tuple[tuple[str, int | float], ...] = ()
    options: str = ""
    """JSON, in the game's one spelling. Empty for the standard game."""
    variant: str = ""
    title: str = ""
    """Words for the options. Like `variant`, it follows from them."""

    @property
    def is_custom(self) -> bool:
        return bool(self.options) and not self.variant


class Ticket(Struct, array_like=True, gc=False):
    ticket_id: str
    player_id: str
    kind: TableKind
    rating: int
    created_ms: int
    bots_after_ms: int | None = None
    seen_ms: int = 0
    away: bool = False
    """Its owner's stream was dropped, so it isn't matched for now."""
    unrated_reason: str = ""
    sides: tuple[int, ...] = ()
    """Of its table, in a game of partners."""
    with_partner: bool = False
    partner_ticket: str = ""
    partner_id: str = ""

    @property
    def seeks_partner(self) -> bool:
        return self.with_partner and not self.partner_ticket

    @property
    def is_ready(self) -> bool:
        return not (self.away or self.seeks_partner)


class EndedTicket(Struct, array_like=True, gc=False):
    ticket: Ticket
    status: str
    ended_ms: int
    match_id: str = ""
    rating_gap: int = 0
    reason: str = ""


class _Event(Struct, array_like=True, tag=True, gc=False):
    pass


class Opened(_Event):
    ticket: Ticket


class Renewed(_Event, tag="Heard"):
    ticket_id: str
    at_ms: int


class Left(_Event):
    ticket_id: str


class Dropped(_Event):
    ticket_id: str
    status: str
    """Either "cancelled" or "lapsed"."""
    at_ms: int
    reason: str = ""


class Claimed(_Event):
    """These tickets belong to this match from now on. It is created until that is acknowledged."""

    match_id: str
    ticket_ids: list[str]
    players: list[str]
    by: str
    """The instance that creates it, unless that falls silent."""


class Settled(_Event):
    match_id: str
    at_ms: int
    failure: str = ""


class Checkpoint(_Event):
    """Stands for all before it, which can then be trimmed."""

    tickets: list[Ticket]
    claims: list[Claimed]


Event = Opened | Renewed | Left | Dropped | Claimed | Settled | Checkpoint


class QueueState:
    def __init__(self) -> None:
        self.tickets: dict[str, Ticket] = {}
        """Claimed or not, oldest first."""
        self.queues: dict[TableKind, dict[str, Ticket]] = {}
        """Those that aren't claimed, by player, oldest first."""
        self.claims: dict[str, Claimed] = {}
        self.held_by: Counter[str] = Counter()
        self.grown: set[TableKind] = set()
        """Queues that have gained a ticket. Whoever matches them empties this."""
        self._arrivals: BoundedCache[TableKind, tuple[float, int]] = BoundedCache(ARRIVAL_QUEUES_MAX)

    def arrivals_per_s(self, kind: TableKind, now_ms: int) -> float:
        """A fading average."""
        rate, at_ms = self._arrivals.get(kind, (0, now_ms))
        return rate * math.exp(min(0, at_ms - now_ms) / 1000 / ARRIVALS_FADE_S)

    def is_queued(self, ticket: Ticket) -> bool:
        return self.queues.get(ticket.kind, {}).get(ticket.player_id) is ticket

    def endings(self, event: Event) -> list[EndedTicket]:
        """The tickets that an event would end."""
        if isinstance(event, Dropped):
            return [
                EndedTicket(self.tickets[event.ticket_id], event.status, event.at_ms, reason=event.reason)
            ]
        if not isinstance(event, Settled):
            return []
        tickets = [self.tickets[ticket_id] for ticket_id in self.claims[event.match_id].ticket_ids]
        if event.failure:
            return [EndedTicket(ticket, "failed", event.at_ms, reason=event.failure) for ticket in tickets]
        if len(tickets) == 1 and tickets[0].kind.rated:
            tickets = [replace(tickets[0], unrated_reason="Only bots came, so the match isn't rated.")]
        elif (kind := tickets[0].kind).rated and tickets[0].sides and len(tickets) < kind.size:
            why = "A bot took a seat, so this match of partners isn't rated."
            tickets = [replace(ticket, unrated_reason=why) for ticket in tickets]
        ratings = [ticket.rating for ticket in tickets]
        return [
            EndedTicket(ticket, "matched", event.at_ms, event.match_id, max(ratings) - min(ratings))
            for ticket in tickets
        ]

    def evolve(self, event: Event) -> None:
        match event:
            case Opened(ticket):
                self._admit(ticket, queued=True)
                if asker := self.tickets.get(ticket.partner_ticket):
                    asker.partner_ticket, asker.partner_id = ticket.ticket_id, ticket.player_id
                rate = self.arrivals_per_s(ticket.kind, ticket.created_ms) + 1 / ARRIVALS_FADE_S
                self._arrivals.put(ticket.kind, (rate, ticket.created_ms))
            case Claimed():
                self.claims[event.match_id] = event
                for ticket_id in event.ticket_ids:
                    self._dequeue(self.tickets[ticket_id])
            case Settled(match_id):
                for ticket_id in self.claims.pop(match_id).ticket_ids:
                    self._forget(ticket_id)
            case Renewed(ticket_id, at_ms):
                self.tickets[ticket_id].seen_ms, self.tickets[ticket_id].away = at_ms, False
            case Left(ticket_id):
                self.tickets[ticket_id].away = True
            case Dropped(ticket_id):
                self._dequeue(self._forget(ticket_id))
            case Checkpoint(tickets, claims):
                self.tickets, self.queues, self.held_by = {}, {}, Counter()
                self.claims = {claim.match_id: claim for claim in claims}
                claimed = {ticket_id for claim in claims for ticket_id in claim.ticket_ids}
                for ticket in tickets:
                    self._admit(ticket, queued=ticket.ticket_id not in claimed)

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(list(self.tickets.values()), list(self.claims.values()))

    def _admit(self, ticket: Ticket, *, queued: bool) -> None:
        self.tickets[ticket.ticket_id] = ticket
        self.held_by[ticket.player_id] += 1
        if queued:
            self.queues.setdefault(ticket.kind, {})[ticket.player_id] = ticket
            self.grown.add(ticket.kind)

    def _dequeue(self, ticket: Ticket) -> None:
        del self.queues[ticket.kind][ticket.player_id]
        if not self.queues[ticket.kind]:
            del self.queues[ticket.kind]

    def _forget(self, ticket_id: str) -> Ticket:
        ticket = self.tickets.pop(ticket_id)
        self.held_by[ticket.player_id] -= 1
        if not self.held_by[ticket.player_id]:
            del self.held_by[ticket.player_id]
        return ticket
