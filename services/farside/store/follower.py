"""What Sentinel and a cluster share: asking again and again which servers are the primaries."""

import asyncio
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from farside.runtime.process import spawn
from farside.runtime.redis_faults import as_unusable

LOOK_EVERY_S = 1.0
LOOK_GAP_S_MIN = 0.1
ANSWER_S_MAX = 1.0


class Follower(ABC):
    """It looks on a timer as well as after a failure, since a machine that dies closes no connection."""

    def __init__(self) -> None:
        self._looking: asyncio.Task[Any] | None = None
        self._looked, self._troubled = asyncio.Event(), asyncio.Event()
        self._failure: OSError | None = None
        self._has_found = False

    @abstractmethod
    async def _look(self) -> None:
        """Raises OSError if nobody could say."""

    def close(self) -> None:
        if self._looking:
            self._looking.cancel()
            self._looking = None

    async def _found(self) -> None:
        """Once the primaries have been found, they are used even while nobody can say who they are."""
        self._looking = self._looking or spawn(self._keep_looking())
        if not self._has_found:
            self._troubled.set()
            await self._looked.wait()
            if self._failure:
                raise self._failure.with_traceback(None)

    async def _keep_looking(self) -> None:
        while True:
            try:
                await self._look()
                self._has_found, self._failure = True, None
            except OSError as error:
                self._failure = error
            self._troubled.clear()
            self._looked.set()
            self._looked.clear()
            await asyncio.sleep(LOOK_GAP_S_MIN)
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_EVERY_S - LOOK_GAP_S_MIN):
                    await self._troubled.wait()


def failure_among(errors: list[OSError], otherwise: str) -> OSError:
    """A lasting fault counts only if every server has one, as any other may yet come up and answer."""
    lasting = [found for found in map(as_unusable, errors) if found]
    if lasting and len(lasting) == len(errors):
        return lasting[0]
    return ConnectionError(f"{otherwise}{f', or {lasting[0]}' if lasting else ''}")
