"""The one stream of every ticket's life. Each record is a batch, appended at an expected version.

That version gives a ticket to one match only: of two instances that claim it, one loses, and reads why.
"""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from time import monotonic

import msgspec

from farside.league.matchmaking.state import Checkpoint, EndedTicket, Event, QueueState
from farside.store.connection import Store
from farside.store.league import tickets

READ_RECORDS_MAX = 200
EVENTS_PER_CHECKPOINT_MIN = 50_000

_read_record = msgspec.json.Decoder(tuple[str, list[Event]]).decode
_read_ended = msgspec.json.Decoder(EndedTicket).decode


class Journal:
    def __init__(
        self, store: Store, ended: Callable[[EndedTicket], None], skipped: Callable[[], None]
    ) -> None:
        """`skipped` is called when tickets may have ended in records that were trimmed unread."""
        self._store = store
        self._ended, self._skipped = ended, skipped
        self._version = 0
        self._since_checkpoint = 0
        self._grew = asyncio.Event()
        self.name = secrets.token_hex(4)
        self.state = QueueState()
        self.appended_at: dict[str, float] = {}
        """When each instance last appended, by our clock."""

    @property
    def version(self) -> int:
        return self._version

    async def past(self, version: int) -> None:
        """Returns once there is a later record."""
        if self._version == version:
            await self._grew.wait()

    async def catch_up(self) -> None:
        while True:
            page = await tickets.read(self._store, self._version, READ_RECORDS_MAX)
            for version, record in page:
                skipped = version != self._version + 1
                self._fold(version, *_read_record(record))
                if skipped:
                    self._skipped()
            if len(page) < READ_RECORDS_MAX:
                return

    async def ended(self, ticket_ids: Sequence[str]) -> dict[str, EndedTicket]:
        """After `catch_up`, a ticket that exists is in the state or here: endings go with their record."""
        found = map(_read_ended, await tickets.ended(self._store, ticket_ids))
        return {each.ticket.ticket_id: each for each in found}

    async def append(self, events: list[Event]) -> list[EndedTicket] | None:
        """Gives the tickets that ended, or None if another instance appended first."""
        endings = [each for event in events for each in self.state.endings(event)]
        encoded = {each.ticket.ticket_id: msgspec.json.encode(each) for each in endings}
        record, trims = msgspec.json.encode((self.name, events)), isinstance(events[0], Checkpoint)
        if not await tickets.append(self._store, self._version, record, encoded, trims=trims):
            return None
        self._fold(self._version + 1, self.name, events)
        return endings

    async def trim(self) -> None:
        if self._since_checkpoint > EVENTS_PER_CHECKPOINT_MIN + 4 * len(self.state.tickets):
            await self.append([self.state.checkpoint()])

    def _fold(self, version: int, by: str, events: list[Event]) -> None:
        self._version, self.appended_at[by] = version, monotonic()
        self._grew.set()
        self._grew.clear()
        self._since_checkpoint = (
            0 if isinstance(events[0], Checkpoint) else self._since_checkpoint + len(events)
        )
        for event in events:
            endings = self.state.endings(event)
            self.state.evolve(event)
            for each in endings:
                self._ended(each)
