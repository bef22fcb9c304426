"""kill -9 in mid-play. The players keep their own record of what was acknowledged."""

import asyncio
import json

import msgspec

from tests.support.tables import TRANSPORTS, eventually, seated, sensible_move

MOVES_BETWEEN_KILLS = 4


class Play:
    """Moves at once whenever it has moves in hand, so a kill finds one in flight."""

    def __init__(self, table):
        self.table = table
        self.acknowledged = []
        self.moves_in_hand = asyncio.Semaphore(0)
        self.task = asyncio.create_task(self._play())

    async def _play(self):
        while not (frame := await self.table.turn()).result:
            await self.moves_in_hand.acquire()
            move = msgspec.to_builtins(sensible_move("deep-scan", frame))
            await self.table.play(frame, move)
            self.acknowledged.append([frame.seat, frame.move_number, json.loads(json.dumps(move))])

    def allow(self, moves):
        for _ in range(moves):
            self.moves_in_hand.release()

    async def check(self):
        self.allow(100_000)
        await self.task
        table = self.table
        await table.finish()
        entries = [json.loads(line) for line in (await table.clients[0].export(table.match_id))[2:]]
        assert [[entry["seat"], entry["number"], entry["move"]] for entry in entries] == self.acknowledged
        for seat, watcher in enumerate(table.watchers):
            replayed = [each.frame async for each in table.clients[0].replay(table.match_id, seat)]
            assert watcher.events == [event for frame in replayed for event in frame.events]


async def test_no_acknowledged_move_is_lost_or_doubled_whatever_is_killed(make_system):
    system = await asyncio.to_thread(make_system, "--games", "deep-scan")
    async with (
        seated(system, 4, transport=TRANSPORTS[0]) as first,
        seated(system, 4, transport=TRANSPORTS[1]) as second,
        seated(system, 4, transport=TRANSPORTS[2]) as third,
    ):
        plays = [Play(table) for table in (first, second, third)]
        for round_number, name in enumerate([*system.pids(), "everything"], 1):
            for play in plays:
                play.allow(MOVES_BETWEEN_KILLS)
            await asyncio.sleep(0.002 * (round_number % 4))  # Catch moves at different stages.
            if name == "everything":
                await asyncio.to_thread(system.crash_and_restart)
            else:
                await asyncio.to_thread(system.kill, name)

            async def all_played(total=round_number * MOVES_BETWEEN_KILLS):
                return all(play.task.done() or len(play.acknowledged) == total for play in plays)

            await eventually(all_played)
            assert not any(play.task.done() for play in plays), "the kills must come in mid-play"

        await asyncio.gather(*(play.check() for play in plays))
