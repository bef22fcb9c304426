"""Notices when no league service has been running, so that events can give that time back."""

from farside.league.core.keys import PREFIX
from farside.league.tournaments.machine.events import Interrupted
from farside.league.tournaments.service.store import DUE
from farside.runtime.process import now_ms
from farside.store import streams
from farside.store.connection import Command, Store

PULSE = PREFIX + "events:pulse"
"""When an instance last looked, and when the latest outage began and ended."""
PULSE_EVERY_MS = 2_000
OUTAGE_MS_MIN = 15_000


class Outages:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def latest(self) -> Interrupted:
        """Ask before anything falls due, and every few seconds in any case."""
        stored, now = await self._store.call("HMGET", PULSE, "seen", "began", "ended"), now_ms()
        seen_ms, began_ms, ended_ms = (int(each or 0) for each in stored)
        commands: list[Command] = []
        if seen_ms and now - seen_ms >= OUTAGE_MS_MIN:
            began_ms, ended_ms = seen_ms, now
            commands.append(("HSET", PULSE, "began", began_ms, "ended", ended_ms))
            commands.append(("ZUNIONSTORE", DUE, 1, DUE, "WEIGHTS", 0))
        if now - seen_ms >= PULSE_EVERY_MS:
            await streams.atomically(self._store, PREFIX, [*commands, ("HSET", PULSE, "seen", now)])
        return Interrupted(began_ms, ended_ms)
