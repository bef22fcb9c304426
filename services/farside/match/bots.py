"""Hosted bots. A worker thinks from the seat's view alone, and the move goes the way that people's do."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from time import monotonic

from farside.match.games import HostedGame
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.records import Header
from farside.v1.rules_pb2 import BotTurn, Job, Verdict

RETRY_S = 0.5
FAILED_MOVES_MAX = 3


@dataclass(eq=False)
class HostedBots:
    _header: Header
    _game: HostedGame
    _play: Callable[[int, int, bytes], Awaitable[None]]
    _hold: Callable[[Refusal], object]

    def __post_init__(self) -> None:
        self._plans: dict[int, asyncio.Task[None]] = {}
        self._slow: set[int] = set()
        self.seats = self._header.bots

    @property
    def thinking(self) -> bool:
        return any(not plan.done() for plan in self._plans.values())

    def hear(self, turns: Iterable[BotTurn]) -> None:
        for turn in turns:
            if plan := self._plans.pop(turn.seat, None):
                plan.cancel()
            if turn.view:
                # A copy, or the plan would keep the whole batch of verdicts in memory.
                self._plans[turn.seat] = spawn(self._take_turn(BotTurn.FromString(turn.SerializeToString())))

    def stop(self) -> None:
        for plan in self._plans.values():
            plan.cancel()
        self._plans.clear()

    async def _take_turn(self, turn: BotTurn) -> None:
        asked_at, failures = monotonic(), 0
        while True:
            try:
                choice = await self._think(turn)
                if choice.move:
                    pace_ms = 0 if self._game.manifest.real_time else self._header.bot_pace_ms
                    if (wait_s := asked_at + max(choice.wait_ms, pace_ms) / 1000 - monotonic()) > 0:
                        await asyncio.sleep(wait_s)
                    await self._play(turn.seat, turn.move_number, choice.move)
                return
            except Refusal as refusal:
                if refusal.code != "unavailable":
                    # Had the seat's offers changed, its news would have ended this plan.
                    if not turn.awaited or refusal.code in ("held", "paused", "match_over"):
                        return
                    failures += 1
                    if failures == FAILED_MOVES_MAX:
                        self._hold(refusal)
                        return
            await asyncio.sleep(RETRY_S)

    async def _think(self, turn: BotTurn) -> Verdict:
        """A search goes to the slow queue, as does a bot that was once slow. A failure plays the default."""
        header, game = self._header, self._game
        job = Job(
            kind=Job.KIND_THINK, match_id=header.match_id, rules_version=header.rules.rules_version, turn=turn
        )
        job.bot = header.players[turn.seat].removeprefix(BOT_PREFIX)
        searching = [level.bot for level in game.manifest.levels if level.searches]
        searches = turn.awaited and job.bot in searching
        while True:
            slow = searches or turn.seat in self._slow
            try:
                return await (game.slow if slow else game.side).ask(job)
            except Refusal as refusal:
                if refusal.code == "unavailable":
                    raise
                if refusal.code != "overrun" or slow:
                    job.bot = ""
                    return await game.side.ask(job) if turn.awaited else Verdict()
                self._slow.add(turn.seat)
