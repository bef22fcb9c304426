"""Seats real clients at a hosted match, and plays it a move at a time."""

import asyncio
import secrets
from contextlib import AsyncExitStack, asynccontextmanager

import pytest
import redis

from farside.client import AsyncClient, Refusal, random_move
from farside.games import registry
from farside.games.kit import Dice, Turn
from farside.testing.calls import call_match_service as call_match_service
from farside.testing.calls import dealt_match as dealt_match

TRANSPORTS = ("websocket", "http", "grpc")
WAIT_S_MAX = 120


async def refusal_of(call):
    with pytest.raises(Refusal) as raised:
        await call
    return raised.value


async def eventually(look):
    """The first true value that awaiting `look()` gives."""
    async with asyncio.timeout(WAIT_S_MAX):
        while not (value := await look()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


def store_of(system):
    return redis.Redis.from_url(system.addresses()["store"])


def sensible_move(game, frame):
    rules = registry.rulebook(game)
    view, offers = rules.read_view(frame.view), [rules.read_offer(offer) for offer in frame.offers]
    turn = Turn(frame.seat, view, offers, True, False, Dice(secrets.token_bytes(32)))
    return rules.bots["sensible"]().choose(turn)


class Watcher:
    """Keeps every frame that one client is sent."""

    def __init__(self, client, match_id, after_frame=0):
        self.frames = []
        self._news = asyncio.Condition()
        self.task = asyncio.create_task(self._follow(client.watch(match_id, after_frame)))

    async def _follow(self, frames):
        async for frame in frames:
            async with self._news:
                self.frames.append(frame)
                self._news.notify_all()

    async def until(self, wanted=lambda frame: True):
        """The latest frame, once it is as wanted."""
        async with asyncio.timeout(WAIT_S_MAX), self._news:
            await self._news.wait_for(lambda: self.frames and wanted(self.frames[-1]))
        return self.frames[-1]

    @property
    def events(self):
        return [event for frame in self.frames for event in frame.events]


class HostedMatch(AsyncExitStack):
    def __init__(self, url, transport):
        super().__init__()
        self._url, self._transport = url, transport
        self.clients, self.ids, self.watchers = [], [], []
        self.game = self.match_id = ""

    async def guest(self, name="Guest"):
        client = await self.visitor()
        return client, (await client.create_guest(name)).player_id

    async def visitor(self, token=None, transport=None):
        client = AsyncClient(self._url, token, transport=transport or self._transport, retry_s=WAIT_S_MAX)
        return await self.enter_async_context(client)

    async def watch(self, client, after_frame=0):
        watcher = Watcher(client, self.match_id, after_frame)
        self.callback(watcher.task.cancel)
        await watcher.until()
        return watcher

    async def start(self, game, **settings):
        self.game = game
        self.match_id = (await self.clients[0].create_match(game, self.ids, **settings)).match_id
        self.watchers = [await self.watch(client) for client in self.clients]

    async def turn(self):
        """The frame of a seat that must move, or the last frame."""
        async with asyncio.timeout(WAIT_S_MAX):
            while True:
                for watcher in self.watchers:
                    if watcher.frames[-1].awaited or watcher.frames[-1].result:
                        return watcher.frames[-1]
                await asyncio.sleep(0.001)

    async def play(self, frame, move):
        """Returns once the move is stored and its seat has heard of it."""
        await self.clients[frame.seat].play(self.match_id, frame.move_number, move)
        await self.watchers[frame.seat].until(lambda later: later.move_number > frame.move_number)

    async def move(self, count=1):
        """Gives the result once there is one."""
        for _ in range(count):
            if (frame := await self.turn()).result:
                return frame.result
            await self.play(frame, sensible_move(self.game, frame))
        return None

    async def move_at_random(self, count):
        """For a match that must not end soon."""
        for _ in range(count):
            frame = await self.turn()
            await self.play(frame, random_move(frame))

    async def finish(self):
        result = await self.move(100_000)
        for watcher in self.watchers:
            await watcher.until(lambda frame: frame.result)
        return result


@asynccontextmanager
async def seated(system, seats=2, game="deep-scan", transport="websocket", **settings):
    """Guests at a new match, each already watching. With no game, the guests alone."""
    async with HostedMatch(system.url, transport) as table:
        for seat in range(seats):
            client, player_id = await table.guest(f"Seat {seat}")
            table.clients.append(client)
            table.ids.append(player_id)
        if game:
            await table.start(game, **settings)
        yield table
