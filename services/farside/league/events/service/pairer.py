"""Pairs a round in a process of its own, so that no other request waits for it."""

import asyncio
import copy
import pickle
import sys

from farside.league.events.machine import facts as f
from farside.league.events.machine.drafting import draft
from farside.league.events.machine.state import State
from farside.runtime.refusals import unavailable

INLINE_PLAYERS_MAX = 32
"""Up to here, tables of two take less time to pair than a process takes to start."""
PROCESSES_MAX = 2
PAIRING_S_MAX = 120


class Pairer:
    def __init__(self) -> None:
        self._processes = asyncio.Semaphore(PROCESSES_MAX)

    async def draft(self, state: State) -> f.Fact:
        """It pairs the state as it is at the call."""
        if _is_quick(state):
            return draft(state)
        bare = copy.copy(state)
        bare.log, bare.requests, bare.orders = [], {}, {}
        question = pickle.dumps(bare)
        async with self._processes:
            pipe = asyncio.subprocess.PIPE
            worker = await asyncio.create_subprocess_exec(
                sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
            )
            try:
                async with asyncio.timeout(PAIRING_S_MAX):
                    answer, _ = await worker.communicate(question)
            finally:
                if worker.returncode is None:
                    worker.kill()
        if worker.returncode:
            raise unavailable("The pairing process failed.")
        fact: f.Fact = pickle.loads(answer)
        return fact


def _is_quick(state: State) -> bool:
    stage = state.running_stage
    plan = stage.plan if stage else state.settings.plan(len(state.stages) + 1)
    if plan is None:
        return True
    if stage and not stage.is_knockout and len(stage.rounds) >= stage.planned_rounds:
        return True
    searches = plan.table_size > 2 and plan.format != "knockout"
    return len(state.entrants) <= INLINE_PLAYERS_MAX and not searches


if __name__ == "__main__":
    # Both ends of the pipes are this program, so pickle is safe here.
    pickle.dump(draft(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
