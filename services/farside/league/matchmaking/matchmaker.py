"""One loop on each instance: read the journal, decide all that waits, and append it as one record."""

import asyncio
import random
import secrets
from collections import Counter
from functools import partial
from time import monotonic
from typing import NamedTuple, TypeVar

from farside.league import metrics
from farside.league.matchmaking import matcher, pairs
from farside.league.matchmaking import state as ev
from farside.league.matchmaking.creator import Creator
from farside.league.matchmaking.journal import Journal
from farside.league.matchmaking.presence import LAPSE_MS, Presence
from farside.league.matchmaking.state import EndedTicket, Event, TableKind, Ticket
from farside.outcomes.sides import are_pairs
from farside.runtime import rest
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal, unavailable
from farside.store.connection import Store
from farside.store.league.games import GameCatalog
from farside.store.league.pubsub import Listener
from farside.store.owners import Owners
from farside.store.players import are_apart, blocks

TICKETS_MAX = 100_000
TICKETS_PER_PLAYER_MAX = 16
CUSTOM_QUEUES_PER_GAME_MAX = 100
ASKS_WAITING_MAX = 50_000
ASKS_PER_RECORD_MAX = 2_000
IDLE_S, EMPTY_IDLE_S = 0.1, 0.5
REVIEW_EVERY_S = 0.25
NOT_ASKING = "They aren't asking for a partner any more."

T = TypeVar("T")
Found = Ticket | EndedTicket | None


class _Ask(NamedTuple):
    ticket_id: str
    answer: asyncio.Future[Found | Refusal]
    opens: Ticket | None = None
    cancels: bool = False
    declined_by: str = ""
    """The name of someone who was asked to be its partner."""


class Matchmaker:
    def __init__(self, store: Store, games: GameCatalog, owners: Owners, lapse_ms: int = LAPSE_MS) -> None:
        self._journal = Journal(store, self._tell_ended, self._tell_skipped)
        self.state = self._journal.state
        self.presence = Presence(now_ms(), lapse_ms)
        self._work = Listener()
        self._creator = Creator(store, games, owners, self._journal, self._work.set)
        self._store, self._games = store, games
        self._asks: list[_Ask] = []
        self._waiters: dict[str, list[asyncio.Future[EndedTicket | None]]] = {}
        self._reviewed_at = 0.0
        metrics.TICKETS_WAITING.set_function(lambda: len(self.state.tickets))

    # For calls.

    @property
    def version(self) -> int:
        """It rises with each change to the state."""
        return self._journal.version

    async def changed_since(self, version: int) -> None:
        await self._journal.past(version)

    async def ask(
        self, ticket_id: str, *, opens: Ticket | None = None, cancels: bool = False, declined_by: str = ""
    ) -> Found:
        """The ticket, as the journal has it once this is done."""
        if len(self._asks) >= ASKS_WAITING_MAX:
            raise unavailable("Too many tickets are coming at once.")
        ask = _Ask(ticket_id, asyncio.get_running_loop().create_future(), opens, cancels, declined_by)
        self._asks.append(ask)
        self._work.set()
        if isinstance(answer := await ask.answer, Refusal):
            raise answer
        return answer

    async def ending(self, ticket_id: str, wait_s: float | None) -> EndedTicket | None:
        """Waits for an open ticket to end, and meanwhile keeps it from lapsing."""
        with self.presence.attending(ticket_id):
            if ticket_id in self.state.tickets:
                loop = asyncio.get_running_loop()
                ended: asyncio.Future[EndedTicket | None] = loop.create_future()
                self._waiters.setdefault(ticket_id, []).append(ended)
                timer = None if wait_s is None else loop.call_later(wait_s, _resolve, ended, None)
                try:
                    if found := await ended:
                        return found
                finally:
                    if timer:
                        timer.cancel()
                    self._waiters[ticket_id].remove(ended)
                    if not self._waiters[ticket_id]:
                        del self._waiters[ticket_id]
        if ticket_id in self.state.tickets:
            return None
        return (await self._journal.ended([ticket_id])).get(ticket_id)

    def _tell_ended(self, ended: EndedTicket) -> None:
        for waiter in self._waiters.get(ended.ticket.ticket_id, ()):
            _resolve(waiter, ended)

    def _tell_skipped(self) -> None:
        for ticket_id in self._waiters.keys() - self.state.tickets.keys():
            for waiter in self._waiters[ticket_id]:
                _resolve(waiter, None)

    # The loop.

    async def step(self) -> None:
        """Call it again at once: it waits by itself when there is nothing to do."""
        try:
            await self._turn()
            self._creator.start_batches()
            await self._journal.trim()
            if not self._asks and not self.state.grown:
                if self.state.tickets:
                    rest.stir()
                await self._work.notified(IDLE_S if self.state.tickets else rest.wait_s(EMPTY_IDLE_S))
        except Exception:
            self.presence.listening_since_ms = now_ms()
            asks, self._asks = self._asks, []
            for ask in asks:
                _resolve(ask.answer, unavailable("The store didn't answer."))
            await asyncio.sleep(IDLE_S)
            raise

    async def _turn(self) -> None:
        # Those that come later may know of a record that we haven't read.
        count = min(len(self._asks), ASKS_PER_RECORD_MAX)
        await self._journal.catch_up()
        asks = [ask for ask in self._asks[:count] if not ask.answer.done()]
        known = await self._journal.ended(
            [ask.ticket_id for ask in asks if ask.ticket_id not in self.state.tickets]
        )

        now, reviewing = now_ms(), monotonic() - self._reviewed_at >= REVIEW_EVERY_S
        events, refusals = self._decide(asks, known, now)
        reviewed = self.presence.review(self.state, now) if reviewing else []
        upkeep = [*self.presence.departures(self.state), *reviewed]
        leaving = {event.ticket_id for event in events if isinstance(event, ev.Dropped)}
        upkeep = [event for event in upkeep if event.ticket_id not in leaving]
        leaving.update(event.ticket_id for event in upkeep if not isinstance(event, ev.Renewed))
        kinds, self.state.grown = list(self.state.queues if reviewing else self.state.grown), set()
        events += [*upkeep, *await self._claims(kinds, leaving, now), *self._creator.settled()]

        endings = await self._journal.append(events) if events else []
        if endings is None:
            self.state.grown.update(kinds)
            self._work.set()
            return
        if reviewing:
            self._reviewed_at = monotonic()
        del self._asks[:count]
        for ended in endings:
            known[ended.ticket.ticket_id] = ended
            metrics.TICKETS_ENDED.labels(ended.status).inc()
            if ended.match_id:
                metrics.TICKET_WAIT.observe((ended.ended_ms - ended.ticket.created_ms) / 1000)
        for ask in asks:
            found = self.state.tickets.get(ask.ticket_id) or known.get(ask.ticket_id)
            _resolve(ask.answer, found or refusals.get(ask.ticket_id))

    def _decide(
        self, asks: list[_Ask], ended: dict[str, EndedTicket], now: int
    ) -> tuple[list[Event], dict[str, Refusal]]:
        state = self.state
        events: dict[str, Event] = {}
        refusals: dict[str, Refusal] = {}
        opened: set[tuple[str, TableKind]] = set()
        opened_by: Counter[str] = Counter()
        answered: set[str] = set()
        for ticket_id, _, new, cancels, declined_by in asks:
            if ticket_id in events or ticket_id in ended:
                continue
            if ticket := state.tickets.get(ticket_id):
                if cancels and state.is_queued(ticket):
                    events[ticket_id] = ev.Dropped(ticket_id, "cancelled", now)
                elif declined_by and ticket.seeks_partner and ticket_id not in answered:
                    reason = f"{declined_by} declined to be your partner."
                    events[ticket_id] = ev.Dropped(ticket_id, "cancelled", now, reason)
            elif new is None:
                continue
            elif new.partner_ticket and not (
                (asker := state.tickets.get(new.partner_ticket))
                and asker.seeks_partner
                and asker.ticket_id not in answered
            ):
                refusals[ticket_id] = Refusal("conflict", NOT_ASKING)
            elif new.player_id in state.queues.get(new.kind, ()) or (new.player_id, new.kind) in opened:
                again = "You are in that queue already. Ask with `resume` to get your ticket back."
                refusals[ticket_id] = Refusal("conflict", again)
            elif state.held_by[new.player_id] + opened_by[new.player_id] >= TICKETS_PER_PLAYER_MAX:
                refusals[ticket_id] = Refusal(
                    "too_many", f"You may hold at most {TICKETS_PER_PLAYER_MAX} tickets."
                )
            elif len(state.tickets) + len(opened) >= TICKETS_MAX:
                refusals[ticket_id] = unavailable("The queues are full.")
            elif not self._has_room_for(new.kind, opened):
                full = (
                    "Too many queues of this game have options of their own. Join one, or choose a variant."
                )
                refusals[ticket_id] = Refusal("too_many", full)
            else:
                events[ticket_id] = ev.Opened(new)
                opened.add((new.player_id, new.kind))
                opened_by[new.player_id] += 1
                answered.add(new.partner_ticket)
        return list(events.values()), refusals

    def _has_room_for(self, kind: TableKind, opened: set[tuple[str, TableKind]]) -> bool:
        if not kind.is_custom or kind in self.state.queues:
            return True
        kinds = (*self.state.queues, *(each for _, each in opened))
        others = {each for each in kinds if each.game == kind.game and each.is_custom} - {kind}
        return len(others) < CUSTOM_QUEUES_PER_GAME_MAX

    async def _claims(self, kinds: list[TableKind], leaving: set[str], now: int) -> list[ev.Claimed]:
        claims = []
        for kind in kinds:
            queued = self.state.queues.get(kind, {}).values()
            queue = [each for each in queued if each.is_ready and each.ticket_id not in leaving]
            if len(queue) < kind.size and all(each.bots_after_ms is None for each in queue):
                continue
            for table in await self._tables(kind, queue, now):
                bot = ""
                if len(table) < kind.size:
                    bots = (await self._games.get(kind.game)).bots
                    bot = f"bot:{'sensible' if 'sensible' in bots else bots[0]}"
                if are_pairs(table[0].sides):
                    players = pairs.in_seat_order(table, bot)
                else:
                    players = [ticket.player_id for ticket in table] + [bot] * (kind.size - len(table))
                    random.shuffle(players)
                match_id, ticket_ids = "m" + secrets.token_hex(10), [ticket.ticket_id for ticket in table]
                claims.append(ev.Claimed(match_id, ticket_ids, players, self._journal.name))
        return claims

    async def _tables(self, kind: TableKind, queue: list[Ticket], now: int) -> list[list[Ticket]]:
        """Blocks are rare, so those of the whole queue are read only if a table would hold one."""
        seater = pairs.seat if queue and are_pairs(queue[0].sides) else matcher.seat
        seat = partial(seater, queue, kind.size, now, self.state.arrivals_per_s(kind, now))
        tables = seat()
        known = await blocks(self._store, (ticket.player_id for table in tables for ticket in table))
        if not known or not any(matcher.has_block(table, partial(are_apart, known)) for table in tables):
            return tables
        return seat(partial(are_apart, await blocks(self._store, (ticket.player_id for ticket in queue))))


def _resolve(future: asyncio.Future[T], value: T) -> None:
    if not future.done():
        future.set_result(value)
