"""Releases a match that is on hold."""

import asyncio
from weakref import WeakValueDictionary

import msgspec

from farside.match.sequencer import Sequencer
from farside.runtime.refusals import Refusal, unavailable
from farside.store import holds, matches
from farside.v1.rules_pb2 import Job

_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def release(match: Sequencer) -> None:
    """The time that it was held becomes a pause, so it costs nobody. A director's pause outlasts it."""
    async with _locks.setdefault(match.match_id, asyncio.Lock()):
        if (hold := match.held) is None:
            return
        if not hold.releasing and not matches.is_paused(await matches.read(match.store, match.match_id, 1)):
            hold = msgspec.structs.replace(hold, releasing=True)
            await holds.update(match.store, match.match_id, hold)
        match.held = hold
        try:
            await match.run(Job.KIND_PAUSE, at_ms=hold.since_ms)
        except Refusal as refusal:
            if refusal.code != "already_done":
                raise
        match.held = None
        try:
            if hold.releasing:
                await match.run(Job.KIND_UNPAUSE)
            # Last, so that a release that is cut short leaves a hold to release, and not a bare pause.
            if match.held is None:
                await match.store.call(*holds.removal(match.match_id))
        except Refusal:
            match.forget(unavailable("The match is being read again from the store."))
            raise
