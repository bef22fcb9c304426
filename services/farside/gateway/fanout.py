"""Frames for spectators, passed on a few at a time so that they never hold up a player."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

WATCHERS_PER_TURN_MAX = 50
OWED_FRAMES_MAX = 1_000_000
HEAD_START_S = 0.002
"""Before many spectators are served, the players' own frames have the cores to themselves."""

W = TypeVar("W")


class Fanout(Generic[W]):
    def __init__(self) -> None:
        self._rounds: deque[tuple[Sequence[W], Callable[[W], None]]] = deque()
        self._owed = 0

    def serve(self, watchers: Sequence[W], tell: Callable[[W], None]) -> bool:
        """Tells each watcher, after all that is already owed. False if too much is owed."""
        if self._owed + len(watchers) > OWED_FRAMES_MAX:
            return False
        if not self._rounds:
            large = len(watchers) > WATCHERS_PER_TURN_MAX
            asyncio.get_running_loop().call_later(HEAD_START_S if large else 0, self._take_turn)
        self._owed += len(watchers)
        starts = range(0, len(watchers), WATCHERS_PER_TURN_MAX)
        self._rounds.extend((watchers[start : start + WATCHERS_PER_TURN_MAX], tell) for start in starts)
        return True

    def _take_turn(self) -> None:
        told = 0
        try:
            while self._rounds and told < WATCHERS_PER_TURN_MAX:
                watchers, tell = self._rounds.popleft()
                told += len(watchers)
                for watcher in watchers:
                    tell(watcher)
        finally:
            self._owed -= told
            if self._rounds:
                asyncio.get_running_loop().call_soon(self._take_turn)
