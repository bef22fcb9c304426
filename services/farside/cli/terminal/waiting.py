"""Waiting in a queue: where else people wait, and bots as a way out."""

import asyncio
from contextlib import aclosing, suppress

from msgspec.structs import replace

from farside.cli.connection import Connection
from farside.cli.terminal import queues
from farside.cli.terminal.keyboard import UserQuit, as_number, is_interactive, open_keyboard
from farside.cli.terminal.text import say, warn
from farside.client import Queue, Refusal, Ticket
from farside.runtime.sanitize import one_line

CANCEL_S_MAX = 5
NUMBERED_MAX = 99


async def wait_in_queue(connection: Connection, ticket: Ticket, *, guides: bool) -> Ticket:
    """Gives the last ticket, once it has ended."""
    waiter = _Waiter(connection, ticket, guides)
    try:
        while waiter.ticket.status == "waiting":
            await waiter.wait()
    except UserQuit:
        return await connection.client.cancel_ticket(waiter.ticket.ticket_id)
    except asyncio.CancelledError:
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(CANCEL_S_MAX):
                if match_id := (await connection.client.cancel_ticket(waiter.ticket.ticket_id)).match_id:
                    say(f"You had just been matched. To play:\n  {connection.own_command('play', match_id)}")
        raise
    return waiter.ticket


class _Waiter:
    def __init__(self, connection: Connection, ticket: Ticket, guides: bool) -> None:
        self._connection, self._client = connection, connection.client
        self._guides, self._asks = guides, guides and is_interactive()
        self._numbered: list[Queue] = []
        """A queue keeps its number, so that one that is being typed never comes to mean another."""
        self._take(ticket)

    def _take(self, ticket: Ticket) -> None:
        self.ticket = ticket
        if ticket.unrated_reason:
            warn(f"{one_line(ticket.unrated_reason)} You are in the unrated queue.")
        elif ticket.rated and ticket.bots_after_s is not None:
            warn("If no other person joins, you play the bots and the match isn't rated.")
        warn(f"Waiting for a table of {ticket.table_size}. Ctrl-C leaves the queue.")

    async def wait(self) -> None:
        """Until the ticket ends, or is given up for another."""
        ending = asyncio.create_task(self._client.wait_for_ticket(self.ticket.ticket_id))
        choice = asyncio.create_task(self._choice()) if self._asks else None
        telling = asyncio.create_task(self._tell_nearby()) if self._guides else None
        try:
            await asyncio.wait(filter(None, (ending, choice)), return_when=asyncio.FIRST_COMPLETED)
            if ending.done() or not choice:
                self.ticket = ending.result()
                return
            chosen, bots_after_s = choice.result()
            try:
                moved = await self._client.join_queue(
                    chosen, bots_after_s=bots_after_s, replaces=self.ticket.ticket_id
                )
            except Refusal as refusal:
                warn(one_line(refusal.message))
            else:
                self._take(moved)
        finally:
            tasks = [each for each in (ending, choice, telling) if each]
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _choice(self) -> tuple[Queue | Ticket, float | None]:
        with open_keyboard() as keyboard:
            while True:
                answer = (await keyboard.read('Type "bots" to play bots now, or wait: ')).lower()
                if answer in ("b", "bot", "bots"):
                    return self.ticket, 0
                if answer in ("q", "quit"):
                    raise UserQuit
                if 1 <= (number := as_number(answer) or 0) <= len(self._numbered):
                    return self._numbered[number - 1], None
                say('Type the number of a queue that was shown, "bots" or "quit".')

    async def _tell_nearby(self) -> None:
        told: list[Queue] | None = None
        async with aclosing(self._client.watch_queue_suggestions(ticket_id=self.ticket.ticket_id)) as updates:
            async for found in updates:
                if found.queues:
                    if found.queues != told:
                        warn("\n".join(["People are waiting nearby:", *map(self._offer, found.queues)]))
                elif told:
                    warn("Nobody is waiting in another queue now.")
                if (
                    told is None
                    and not (found.others_waiting or self._asks)
                    and self.ticket.bots_after_s is None
                ):
                    warn("Nobody else is in this queue yet. To play bots at once, add --bots-after 0.")
                told = found.queues

    def _offer(self, each: Queue) -> str:
        words = f"{one_line(each.game)}, {queues.in_words(each)}"
        plain = replace(each, waiting=0)
        if plain not in self._numbered and len(self._numbered) < NUMBERED_MAX:
            self._numbered.append(plain)
        if self._asks and plain in self._numbered:
            return f"  {words}. To switch, type {self._numbered.index(plain) + 1}."
        return f"  {words}\n    {self._connection.own_command(*queues.arguments(each))}"
