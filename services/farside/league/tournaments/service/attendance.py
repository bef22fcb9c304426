"""Pauses an arena's player who has stopped following it, and resumes them when they follow it again.

An instance knows only of its own streams. Whoever it pauses is resumed by any other at which they have one.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from farside.league.tournaments.machine import arena
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime.process import spawn
from farside.runtime.refusals import Refusal

AWAY_AFTER_S = 10.0
"""Long enough to go from one page to the next, or to reconnect."""


class Attendance:
    def __init__(self, tournaments: Tournaments) -> None:
        self._tournaments = tournaments
        self._streams: Counter[tuple[str, str]] = Counter()
        self._leaving: dict[tuple[str, str], asyncio.Task[None]] = {}

    @contextmanager
    def following(self, state: State, player_id: str) -> Iterator[None]:
        key = state.event_id, player_id
        self._streams[key] += 1
        if leaving := self._leaving.pop(key, None):
            leaving.cancel()
        try:
            yield
        finally:
            self._streams[key] -= 1
            if not self._streams[key]:
                del self._streams[key]
                if player_id in state.by_player and arena.is_on(state):
                    self._leaving[key] = spawn(self._leave(*key))

    async def notice(self, state: State, player_id: str) -> bool:
        """For each change that a stream is about to show. Gives whether they had been away."""
        if was_away := bool(arena.come_back(state, player_id)):
            await self._tournaments.act(
                state.event_id, player_id, partial(arena.come_back, player_id=player_id)
            )
        return was_away

    async def _leave(self, tournament_id: str, player_id: str) -> None:
        await asyncio.sleep(AWAY_AFTER_S)
        del self._leaving[tournament_id, player_id]
        with suppress(Refusal):
            await self._tournaments.act(tournament_id, player_id, partial(arena.go_away, player_id=player_id))
