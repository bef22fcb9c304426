"""Whether tickets' owners are still there. Each instance renews the tickets that it is asked about."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from farside.league.matchmaking.state import Dropped, Left, QueueState, Renewed

LAPSE_MS = 30_000
PAIRS_LAPSE_TIMES = 10
"""On a phone, sending the link to a partner means leaving the page."""


class Presence:
    def __init__(self, now_ms: int, lapse_ms: int = LAPSE_MS) -> None:
        self._lapse_ms = lapse_ms
        self._attending: Counter[str] = Counter()
        self._asked_ms: dict[str, int] = {}
        self._left: set[str] = set()
        self.listening_since_ms = now_ms
        """No call arrives while this instance is down, so that time doesn't count towards a lapse."""

    def asked(self, ticket_id: str, now_ms: int) -> None:
        self._asked_ms[ticket_id] = now_ms
        self._left.discard(ticket_id)

    @contextmanager
    def attending(self, ticket_id: str) -> Iterator[None]:
        self._attending[ticket_id] += 1
        self._left.discard(ticket_id)
        try:
            yield
        except BaseException:
            if self._attending[ticket_id] == 1:
                self._left.add(ticket_id)
                self._asked_ms.pop(ticket_id, None)
            raise
        finally:
            self._attending[ticket_id] -= 1
            if not self._attending[ticket_id]:
                del self._attending[ticket_id]

    def departures(self, state: QueueState) -> list[Left]:
        self._left = {each for each in self._left if each in state.tickets and not state.tickets[each].away}
        return [Left(each) for each in self._left]

    def review(self, state: QueueState, now_ms: int) -> list[Renewed | Dropped]:
        """Renews the tickets whose owners have been heard, and lapses those whose time is up."""
        events: list[Renewed | Dropped] = []
        asked, self._asked_ms = self._asked_ms, {}
        for queue in state.queues.values():
            for ticket in queue.values():
                ticket_id = ticket.ticket_id
                seen_ms = now_ms if ticket_id in self._attending else asked.get(ticket_id, 0)
                lapse_ms = self._lapse_ms * (PAIRS_LAPSE_TIMES if ticket.with_partner else 1)
                if ticket.partner_ticket and ticket.partner_ticket not in state.tickets:
                    events.append(Dropped(ticket_id, "cancelled", now_ms, "Your partner has left the queue."))
                elif seen_ms > ticket.seen_ms:
                    if ticket_id in asked:
                        self._asked_ms[ticket_id] = asked[ticket_id]
                    if ticket.away or now_ms - ticket.seen_ms > self._lapse_ms / 3:
                        events.append(Renewed(ticket_id, seen_ms))
                elif now_ms - max(ticket.seen_ms, self.listening_since_ms) > lapse_ms:
                    events.append(Dropped(ticket_id, "lapsed", now_ms))
        return events
