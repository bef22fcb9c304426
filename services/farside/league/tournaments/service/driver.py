"""Runs tournaments: takes results, stores what is due, has rounds paired, and carries out effects.

Any instance may do any of it, since each step is an append with an expected version, or safe to repeat. A
short lease only saves two instances from doing the same work.
"""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import msgspec

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import scheduler
from farside.league.tournaments.machine.checks import STAGES_MAX
from farside.league.tournaments.machine.drafting import needs_draft
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.effects import EffectRunner
from farside.league.tournaments.service.pairing_pool import PairingPool
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime import rest
from farside.runtime.logs import Log
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import PUBLIC
from farside.store.connection import Store
from farside.store.league import results
from farside.store.league import tournaments as stored
from farside.store.league.pubsub import PubSub
from farside.store.owners import Owners
from farside.v1.match_pb2 import DescribeRequest, RecountRequest

DRIVEN_AT_ONCE_MAX = 200
LEASE_MS = 3_000
RETRY_MS = 500
AFTER_A_FAULT_S = 5.0
SETTLE_S_MAX = 6.0
LAST_STEP = 2**31 - 1

log = Log(__name__)


@dataclass(eq=False)
class Driver:
    _store: Store
    _pubsub: PubSub
    _owners: Owners
    _tournaments: Tournaments
    _effects: EffectRunner
    _tell_entrants: Callable[[State], Awaitable[int | None]]
    _post_due: Callable[[State], Awaitable[int | None]]
    _name: str

    def __post_init__(self) -> None:
        self._name = self._name or secrets.token_hex(8)
        self._pairing = PairingPool(self._tournaments)
        self._driving: set[str] = set()
        self.series_step: Callable[[str], Awaitable[bool]] | None = None
        """Series share the due times and the leases, and their ids begin with "s"."""

    async def sweep(self) -> None:
        await stored.latest_outage(self._store)
        for tournament_id in await stored.due(self._store, DRIVEN_AT_ONCE_MAX):
            self.wake(tournament_id)

    def wake(self, tournament_id: str) -> None:
        rest.stir()
        if tournament_id not in self._driving and len(self._driving) < DRIVEN_AT_ONCE_MAX:
            self._driving.add(tournament_id)
            spawn(self._drive(tournament_id))

    async def settled(self, tournament_id: str) -> State:
        """Waits a little for what a command sets off, so that its answer shows the round that it leads to."""
        tournaments = self._tournaments
        topic = tournaments.streams.topic(tournament_id)
        with self._pubsub.listening(topic) as listener, suppress(TimeoutError):
            async with asyncio.timeout(SETTLE_S_MAX):
                while True:
                    state = await tournaments.get(tournament_id)
                    if not (needs_draft(state) or scheduler.tick(state, now_ms())):
                        return state
                    await listener.notified(1)
        return await tournaments.get(tournament_id)

    async def take_results(self, records: list[results.Record]) -> None:
        by_tournament: defaultdict[str, list[results.Finished]] = defaultdict(list)
        for record in records:
            if isinstance(record, results.Finished) and record.outcome.event_id:
                by_tournament[record.outcome.event_id].append(record)
        for tournament_id, finished in by_tournament.items():
            if state := await self._tournaments.find_unarchived(tournament_id):
                heard = [
                    await self._as_event(state, each) for each in finished if each.match_id in state.matches
                ]
                await self._tournaments.change(tournament_id, partial(_hear, heard))

    async def _as_event(self, state: State, finished: results.Finished) -> ev.MatchHeard:
        match_id, outcome = finished.match_id, finished.outcome
        banks_ms = await self._banks_ms(state, match_id) if any(state.matches[match_id].holidays_ms) else ()
        in_arena = any(stage.arena for stage in state.stages[-STAGES_MAX:])
        ending = outcome.ending, outcome.outcomes, outcome.nobody_won, outcome.finished_ms * in_arena
        return ev.MatchHeard(
            match_id, outcome.ranks, outcome.scores, finished.withheld_until_ms, banks_ms, *ending
        )

    async def _banks_ms(self, state: State, match_id: str) -> tuple[int, ...]:
        """From the public's last frame, in which each clock shows an allowance and what the bank has left."""
        request = RecountRequest(match_id=match_id, viewer=PUBLIC, step=LAST_STEP, last_step=LAST_STEP)
        try:
            async with asyncio.timeout(SETTLE_S_MAX):
                recounted = await self._owners.call("Recount", request)
                match = await self._owners.call("Describe", DescribeRequest(match_id=match_id))
        except (Refusal, TimeoutError):
            # Every tournament's results wait behind this one, so the players get the benefit of the doubt.
            log.warning("can't count the holidays of a match", event_id=state.event_id, match_id=match_id)
            return ()
        allowance_ms = round((match.clock.per_move_s + match.clock.days_per_move * 86_400) * 1000)
        clocks = msgspec.json.decode(recounted.deliveries[-1].frame)["clocks"]
        return tuple(max(0, clock["left_ms"] - allowance_ms) for clock in clocks)

    async def _drive(self, tournament_id: str) -> None:
        try:
            if await stored.take_lease(self._store, tournament_id, self._name, LEASE_MS):
                renewing = spawn(self._renew_lease(tournament_id))
                try:
                    step = self.series_step if tournament_id.startswith("s") else self._step
                    while step and await step(tournament_id):
                        continue
                finally:
                    renewing.cancel()
                await stored.drop_lease(self._store, tournament_id)
        except Refusal:
            await asyncio.sleep(RETRY_MS / 1000)
        except Exception as error:
            log.error("can't run a tournament", error, event_id=tournament_id)
            await asyncio.sleep(AFTER_A_FAULT_S)
        finally:
            self._driving.discard(tournament_id)

    async def _renew_lease(self, tournament_id: str) -> None:
        while True:
            await asyncio.sleep(LEASE_MS / 3000)
            with suppress(Refusal):
                await stored.renew_lease(self._store, tournament_id, LEASE_MS)

    async def _step(self, tournament_id: str) -> bool:
        """Does the next thing that is due. Gives whether there may be more."""
        change = partial(self._tournaments.change, tournament_id)
        outage = ev.Interrupted(*await stored.latest_outage(self._store))
        state = await change(lambda s: scheduler.make_up_for(s, outage) or scheduler.tick(s, now_ms()))
        if scheduler.tick(state, now_ms()):
            if not (state.running_round and state.running_round.arena):
                return True
            # In a busy arena something is always due. Seat those just freed, and then make the matches.
            state = await change(lambda s: scheduler.make_up_for(s, outage) or scheduler.tick(s, now_ms()))
        if state.effects and (done := await self._effects.carry_out(state)):
            state = await change(lambda _: done)
            if state.running_round and state.running_round.arena:
                # A busy arena never comes to rest, and its channel must still be told.
                await self._post_due(state)
        elif needs_draft(state):
            basis, drafted = state.draft_basis, await self._pairing.draft(state)
            # A round is paired once, and only from the field and the results as they stand.
            await change(lambda s: [drafted] if needs_draft(s) and s.draft_basis == basis else [])
        else:
            version, notice_ms = state.version, await self._tell_entrants(state)
            post_ms = await self._post_due(state)
            if state.version == version and not scheduler.tick(state, now := now_ms()):
                wake_ms = now + RETRY_MS if state.effects else scheduler.wake_ms(state, now)
                until_ms = min(filter(None, (wake_ms, notice_ms, post_ms)), default=None)
                await self._tournaments.rest(state, until_ms)
                return False
        return True


def _hear(heard: list[ev.MatchHeard], state: State) -> list[ev.Event]:
    return [event for each in heard for event in scheduler.hear(state, each)]
