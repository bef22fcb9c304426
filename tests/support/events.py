"""An event on a real system, with a client for its director and for each entrant."""

import asyncio
from contextlib import asynccontextmanager
from functools import partial

from tests.support.tables import HostedMatch, eventually, sensible_move

SHORT = {"round_limit": 2}


class Venue(HostedMatch):
    """`clients[N - 1]` is entrant N's. `desk.X(...)` is the director's `X(event_id, ...)`."""

    async def open(self, players, **settings):
        self.director, self.director_id = await self.guest("Director")
        self.public = await self.visitor()
        asked = {"name": "Open", "game": "deep-scan", "options": SHORT} | settings
        self.event_id = (await self.director.create_event(**asked)).event_id
        self.desk, self.seen = _About(self.director, self.event_id), _About(self.public, self.event_id)
        for _ in range(players):
            await self.enter()

    async def enter(self, code=""):
        client, player_id = await self.guest(f"Player {len(self.clients) + 1}")
        self.clients.append(client)
        self.ids.append(player_id)
        return await client.enter_event(self.event_id, code)

    def entrant(self, number):
        return _About(self.clients[number - 1], self.event_id)

    async def until(self, read, wanted):
        """The first answer of `read()` that is as wanted."""

        async def look():
            return [answer] if wanted(answer := await read()) else None

        return (await eventually(look))[0]

    async def until_event(self, wanted):
        return await self.until(self.seen.get_event, wanted)

    async def until_table(self, number, table, wanted):
        await self.until_event(lambda event: event.round and event.round.round >= number)
        shown = await self.until(partial(self.seen.get_round, number), lambda r: wanted(r.tables[table - 1]))
        return shown.tables[table - 1]

    async def match_at(self, number, table, match=1):
        """The id of a table's match, once it can be played."""
        shown = await self.until_table(number, table, lambda table: len(table.matches) >= match)
        return shown.matches[match - 1].match_id

    async def decided(self, number, table):
        return await self.until_table(number, table, lambda table: table.status in ("finished", "void"))

    async def seats(self, number, table):
        shown = await self.until_table(number, table, bool)
        return [seat.entrant.entrant for seat in shown.seats]

    async def concede(self, number, table, seat=1, match=1):
        """A seat, from 0, resigns the table's match."""
        match_id = await self.match_at(number, table, match)
        player = (await self.public.get_match(match_id)).players[seat]
        await self.clients[self.ids.index(player.player_id)].resign(match_id)
        return match_id

    def attend(self, client, before=None):
        """Plays the event through, in a task. `before(match_id)` is awaited ahead of each match."""

        async def play(match_id):
            if before:
                await before(match_id)
            await client.play_out(match_id, partial(sensible_move, "deep-scan"))

        task = asyncio.create_task(client.attend_event(self.event_id, play))
        self.callback(task.cancel)
        return task

    async def log(self, **filters):
        """Oldest first."""
        return (await self.seen.get_event_log(limit=10_000, **filters))[::-1]


class _About:
    def __init__(self, client, event_id):
        self._client, self._event_id = client, event_id

    def __getattr__(self, method):
        return partial(getattr(self._client, method), self._event_id)


@asynccontextmanager
async def event_of(system, players=0, *, start=False, transport="websocket", **settings):
    async with Venue(system.url, transport) as venue:
        await venue.open(players, **settings)
        if start:
            await venue.desk.start_event()
        yield venue
