"""Pairs a round in a process of its own, so that no other request waits for it."""

import asyncio
import pickle
import sys
from asyncio.subprocess import PIPE
from contextlib import suppress

import msgspec

from farside.league.tournaments.formats import format_of
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.drafting import draft, latest_season
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service import pairing_process
from farside.league.tournaments.service.repository import Tournaments

INLINE_PLAYERS_MAX = 32
"""Up to here, tables of two take less time to pair than a process takes to start."""
PROCESSES_MAX = 2
PAIRING_S_MAX = 120
IDLE_S_MAX = 300


class PairingPool:
    """A worker is kept for the next round. It leaves when its pipe closes, so never outlives the service."""

    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments = tournaments
        self._turns = asyncio.Semaphore(PROCESSES_MAX)
        self._idle: list[tuple[asyncio.subprocess.Process, asyncio.TimerHandle]] = []

    async def draft(self, state: State) -> ev.Event:
        """It pairs the state as it is at the call."""
        if _is_quick(state):
            return draft(state)
        # A league's stream grows for years. For any other, passing it on unread costs less than a copy.
        if state.settings.league:
            job = pickle.dumps(latest_season(state))
        else:
            job = pickle.dumps(await self._tournaments.streams.records(state.event_id, state.version))
        async with self._turns:
            worker = await self._worker()
            assert worker.stdin
            assert worker.stdout
            try:
                async with asyncio.timeout(PAIRING_S_MAX):
                    worker.stdin.write(pairing_process.framed(job))
                    length = int.from_bytes(await worker.stdout.readexactly(pairing_process.LENGTH_BYTES))
                    answer = await worker.stdout.readexactly(length)
                    event: ev.Event = msgspec.json.decode(answer, type=ev.AnyEvent)
            except BaseException:
                with suppress(ProcessLookupError):
                    worker.kill()
                raise
            self._idle.append((worker, asyncio.get_running_loop().call_later(IDLE_S_MAX, worker.stdin.close)))
        return event

    async def _worker(self) -> asyncio.subprocess.Process:
        while self._idle:
            worker, dismissal = self._idle.pop()
            dismissal.cancel()
            if worker.returncode is None and worker.stdin and not worker.stdin.is_closing():
                return worker
        command = (sys.executable, "-P", "-m", pairing_process.__name__)
        return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE)


def _is_quick(state: State) -> bool:
    stage, plan = state.running_stage, state.current_plan
    if plan is None or format_of(plan).continuous:
        return True
    if stage and not stage.is_knockout and len(stage.rounds) >= stage.planned_rounds:
        return True
    searches = plan.table_size > 2 and not format_of(plan).lives
    # An arena's standings are at hand, and its stream is long.
    after_arena = any(each.arena for each in state.stages[-2:])
    return ((after_arena and plan.cut) or len(state.entrants)) <= INLINE_PLAYERS_MAX and not searches
