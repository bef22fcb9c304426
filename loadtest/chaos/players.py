"""The clients: a table of every game, a rated queue, and one tournament after another."""

import asyncio
import itertools
import random
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, aclosing
from functools import partial
from time import monotonic
from typing import Any

from farside.client import AsyncClient, Frame, Game, Refusal, fill_offer
from farside.client.transports import TransportName
from loadtest.chaos.record import PUBLIC, MatchRecord
from loadtest.chaos.series import in_a_series

TABLE_SIZE_MAX = 3
ENTRANTS, ROUNDS = 4, 3
ARENA_ENTRANTS, ARENA_S = 5, 5
TABLE_MOVES, RATED_MOVES = (20, 120), (4, 24)
"""A match that isn't over after about this many moves is resigned."""
THINKING_S = (0.02, 0.2)
LOOK_AROUND_S = 1.0
LULL_S = 0.3
RETRY_S = 600
BANK_S = 300
"""One decision can take many moves. The judge holds each single wait to the allowance alone."""
TRANSPORTS: tuple[TransportName, ...] = ("websocket", "websocket", "http")


class ChaosPlayer(AsyncClient):
    """The ordinary client, with its ordinary retries. It only keeps a record."""

    def __init__(self, url: str, transport: TransportName, party: "Party") -> None:
        super().__init__(url, transport=transport, retry_s=RETRY_S)
        self.id = ""
        self.party = party
        self.latest: Frame | None = None
        self.playing: dict[str, asyncio.Task[None]] = {}

    async def join_up(self, name: str) -> None:
        self.id = (await self.create_guest(name)).player_id

    async def play(self, match_id: str, move_number: int, move: Any) -> None:
        record = self.party.record(match_id)
        key = record.seats[self.id], move_number
        record.unanswered[key] = move
        try:
            await super().play(match_id, move_number, move)
        except Refusal as refusal:
            if refusal.code != "unavailable":
                del record.unanswered[key]
            raise
        record.acked[key] = record.unanswered.pop(key)
        self.party.note_move(record)

    def sit(self, match_id: str) -> Awaitable[None]:
        if match_id not in self.playing:
            self.playing[match_id] = self.party.population.spawn(self._sit(self.party.record(match_id)))
        return asyncio.shield(self.playing[match_id])

    async def look_around(self) -> None:
        """As `farside bot` does, so that a match is found even while the league can't tell of it."""
        while True:
            for match in await self.list_matches(mine=True):
                self.sit(match.match_id)
            await asyncio.sleep(LOOK_AROUND_S)

    async def _sit(self, record: MatchRecord) -> None:
        dice = self.party.population.dice

        def see(frame: Frame) -> None:
            assert frame.seat is not None
            self.latest, record.seats[self.id] = frame, frame.seat
            record.sights[frame.seat].add(frame)
            record.result = frame.result or record.result

        async def choose(frame: Frame) -> Any:
            if not (frame.awaited or self.party.game.real_time):
                return None
            await asyncio.sleep(dice.uniform(*THINKING_S))
            return fill_offer(dice.choice(frame.offers), dice)

        resigning = self.party.population.spawn(self._resign_in_time(record))
        try:
            await self.play_out(record.match_id, choose, on_frame=see)
        finally:
            resigning.cancel()

    async def _resign_in_time(self, record: MatchRecord) -> None:
        await record.enough.wait()
        try:
            await self.resign(record.match_id)
        except Refusal as refusal:
            if refusal.code != "match_over":
                raise


class Party:
    """Players who keep one another busy, match after match."""

    def __init__(self, population: "Population", name: str, game: Game, moves: tuple[int, int]) -> None:
        self.population, self.name, self.game = population, name, game
        self.players: list[ChaosPlayer] = []
        self.records: dict[str, MatchRecord] = {}
        self.events: dict[str, list[str]] = {}
        """Each tournament, with its matches."""
        self.series_id = ""
        self.arenas: list[str] = []
        self.signs_of_life = 0
        """Acknowledged moves, and in real time, checks that there is indeed nothing to play."""
        self.clock = None if game.real_time else {"per_move_s": population.clock_s, "bank_s": BANK_S}
        self._moves = moves
        self._lengths: dict[str, int] = {}

    def record(self, match_id: str) -> MatchRecord:
        if match_id not in self.records:
            self.records[match_id] = MatchRecord(match_id)
            self._lengths[match_id] = self.population.dice.randint(*self._moves)
            if self.population.leaving:
                self.records[match_id].enough.set()
        return self.records[match_id]

    def note_move(self, record: MatchRecord) -> None:
        self.signs_of_life += 1
        if len(record.acked) >= self._lengths[record.match_id]:
            record.enough.set()

    async def at_a_table(self) -> None:
        """The last of the party watches."""
        *seated, spectator = self.players
        made = await seated[0].create_match(self.game.id, [each.id for each in seated], clock=self.clock)
        record = self.record(made.match_id)

        async def watch() -> None:
            async with aclosing(spectator.watch(made.match_id)) as frames:
                async for frame in frames:
                    record.sights[PUBLIC].add(frame)

        waiting = self.population.spawn(self._sit_out_lulls(record, seated)) if self.game.real_time else None
        await asyncio.gather(watch(), *(player.sit(made.match_id) for player in seated))
        if waiting:
            waiting.cancel()

    async def _sit_out_lulls(self, record: MatchRecord, seated: Sequence[ChaosPlayer]) -> None:
        while True:
            await asyncio.sleep(LULL_S)
            heard = [player.latest for player in seated]
            if all(frame and not frame.offers for frame in heard):
                asked = [(await player.get_frame(record.match_id)).frame for player in seated]
                self.signs_of_life += asked == [frame and frame.frame for frame in heard]

    async def in_the_queue(self) -> None:
        async def seek(player: ChaosPlayer) -> None:
            # A ticket lapses if the league hears nothing of its player for long.
            while True:
                ticket = await player.create_ticket(self.game.id, table_size=2, clock=self.clock, rated=True)
                if (ticket := await player.wait_for_ticket(ticket.ticket_id)).status == "matched":
                    return await player.sit(ticket.match_id)

        # Newcomers each time. Once two ratings drift apart, the queue makes their owners wait on purpose.
        pair = [await self.population.newcomer(self) for _ in range(2)]
        looking = [self.population.spawn(player.look_around()) for player in pair]
        await asyncio.gather(*map(seek, pair))
        for task in looking:
            task.cancel()

    async def in_a_tournament(self) -> None:
        director, stages = self.players[0], [{"format": "swiss", "rounds": ROUNDS}]
        event = await director.create_event(
            "Chaos", self.game.id, clock=self.clock, rated=True, stages=stages
        )
        before = set(self.records)
        for player in self.players:
            await player.enter_event(event.event_id)
        await director.start_event(event.event_id)
        await self.attend(event.event_id, before)

    async def attend(self, event_id: str, before: set[str]) -> None:
        """`before` are the party's matches from before the event."""
        await asyncio.gather(*(player.attend_event(event_id, player.sit) for player in self.players))
        await asyncio.gather(*(each for player in self.players for each in player.playing.values()))
        self.events[event_id] = [match_id for match_id in self.records if match_id not in before]

    async def in_an_arena(self) -> None:
        """All but the director join after the start. The matches that outlast the bell are played out."""
        director, stages = self.players[0], [{"format": "arena", "duration_s": ARENA_S}]
        event_id = (
            await director.create_event("Chaos", self.game.id, clock=self.clock, rated=True, stages=stages)
        ).event_id
        await director.enter_event(event_id)
        await director.start_event(event_id)

        async def attend(player: ChaosPlayer) -> None:
            try:
                await player.enter_event(event_id)
            except Refusal as refusal:
                # A fault may keep them out until after the bell.
                if refusal.code != "conflict":
                    raise
            else:
                await player.attend_event(event_id, player.sit)

        await asyncio.gather(*map(attend, self.players))
        while (await director.get_round(event_id, limit=1)).tables_left:  # noqa: ASYNC110
            await asyncio.sleep(LULL_S)
        await asyncio.gather(*(each for player in self.players for each in player.playing.values()))
        self.arenas.append(event_id)


class Population(AsyncExitStack):
    """Each party's players are spread over `urls`, and over HTTP and WebSocket."""

    def __init__(self, urls: Sequence[str], seed: int, clock_s: float) -> None:
        super().__init__()
        self.dice = random.Random(seed)
        self.clock_s = clock_s
        self.parties: list[Party] = []
        self.errors: list[str] = []
        self.leaving = False
        self.last_back = ""
        self._urls = itertools.cycle(urls)
        self._transports = itertools.cycle(TRANSPORTS)
        self._tasks: set[asyncio.Task[None]] = set()
        self._busy: dict[Party, asyncio.Task[None]] = {}

    async def gather(self) -> None:
        """Seats everyone, and returns while they play."""
        async with AsyncClient(next(self._urls)) as visitor:
            games = await visitor.list_games()
        plans: list[tuple[Party, int, Callable[[Party], Awaitable[None]]]] = [
            (
                Party(self, game.id, game, TABLE_MOVES),
                1 + max(game.min_players, min(game.max_players, TABLE_SIZE_MAX)),
                Party.at_a_table,
            )
            for game in games
        ]
        duel = next(g for g in sorted(games, key=_duel_order) if g.min_players <= 2 <= g.max_players)
        plans.append((Party(self, "the queue", duel, RATED_MOVES), 0, Party.in_the_queue))
        plans.append((Party(self, "the tournament", duel, RATED_MOVES), ENTRANTS, Party.in_a_tournament))
        plans.append(
            (Party(self, "the series", duel, RATED_MOVES), ENTRANTS, partial(in_a_series, rounds=ROUNDS))
        )
        plans.append((Party(self, "the arena", duel, RATED_MOVES), ARENA_ENTRANTS, Party.in_an_arena))
        for party, size, _ in plans:
            self.parties.append(party)
            for _ in range(size):
                await self.newcomer(party)
        self.push_async_callback(self.stop)
        for party, _, pastime in plans:
            self._busy[party] = self.spawn(self._keep_at(party, pastime))
            for player in party.players if pastime is not Party.at_a_table else ():
                self.spawn(player.look_around())

    async def newcomer(self, party: Party) -> ChaosPlayer:
        player = await self.enter_async_context(ChaosPlayer(next(self._urls), next(self._transports), party))
        # The client never repeats this call by itself, as it may leave an unused guest behind.
        while not player.id:
            try:
                await player.join_up(f"Player {len(party.players) + 1}")
            except Refusal as refusal:
                if refusal.code != "unavailable":
                    raise
                await asyncio.sleep(LULL_S)
        party.players.append(player)
        return player

    async def play_is_back(self, patience_s: float) -> list[Party]:
        """Waits for two more moves of each party, as the second needs a frame. Gives those that are late."""
        wanted, deadline = (
            {party: party.signs_of_life + 2 for party in self.parties},
            monotonic() + patience_s,
        )
        while late := [party for party in self.parties if party.signs_of_life < wanted[party]]:
            self.last_back = late[0].name
            if monotonic() > deadline or self.errors:
                break
            await asyncio.sleep(0.02)
        return late

    async def leave(self, patience_s: float) -> list[Party]:
        """Everyone resigns what they have left to play. Gives the parties that can't get to their end."""
        self.leaving = True
        for party in self.parties:
            for record in party.records.values():
                record.enough.set()
        await asyncio.wait(self._busy.values(), timeout=patience_s)
        unfinished = [party for party, task in self._busy.items() if not task.done()]
        await self.stop()
        return unfinished

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        async def noting_refusals() -> None:
            try:
                await work
            except Exception as error:
                self.errors.append(
                    f"A client failed with {getattr(error, 'code', type(error).__name__)}: {error}"
                )

        task = asyncio.create_task(noting_refusals())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _keep_at(self, party: Party, pastime: Callable[[Party], Awaitable[None]]) -> None:
        while not self.leaving:
            await pastime(party)


def _duel_order(game: Game) -> tuple[bool, bool]:
    return game.real_time, game.id != "deep-scan"
