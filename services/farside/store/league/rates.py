"""Rate limits that hold across instances."""

import hashlib
import math

from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league.keys import PREFIX


class RateLimit:
    """At most `most` of something, by one key, in a window that opens with the first."""

    def __init__(self, store: Store, what: str, most: int, window_s: int) -> None:
        self._store, self._what, self._most, self._window_s = store, what, most, window_s

    def _key(self, who: str) -> str:
        # A key can be a username, which must not outlive its account.
        return f"{PREFIX}rate:{hashlib.sha256(f'{self._what} {who}'.encode()).hexdigest()[:32]}"

    async def take(self, who: str) -> None:
        key = self._key(who)
        count = await self._store.call("INCR", key)
        if count == 1 or count > self._most:
            _, left_ms = await self._store.calls([("EXPIRE", key, self._window_s, "NX"), ("PTTL", key)])
            if count > self._most:
                wait_s = math.ceil(left_ms / 1000) if left_ms > 0 else self._window_s
                raise Refusal("too_many", f"Too many {self._what}. Try again in {wait_s} s.")

    async def forgive(self, who: str) -> None:
        await self._store.call("DEL", self._key(who))
