"""The primary that Sentinels name."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from farside.runtime.logs import Log
from farside.runtime.networks import authority
from farside.runtime.redis_faults import Unusable, as_unusable
from farside.runtime.redis_url import Place, RedisUrl
from farside.store.commands import Command
from farside.store.follower import ANSWER_S_MAX, Follower, failure_among
from farside.store.primary import Primary
from farside.store.resp import Pool, ReplyError

log = Log(__name__)


class Sentinels(Follower):
    _primary: Primary

    def __init__(self, url: RedisUrl, acks: int) -> None:
        super().__init__()
        self._url, self._acks = url, acks
        own = replace(url, database=0, username=url.sentinel_username, password=url.sentinel_password)
        self._sentinels = {place: Pool(own.at(place)) for place in url.places}
        self._epoch = -1

    def close(self) -> None:
        super().close()
        for pool in (*self._sentinels.values(), *([self._primary] if self._has_found else [])):
            pool.close()

    async def primaries(self) -> list[Primary]:
        return [await self.primary_of("")]

    async def primary_of(self, _key: str) -> Primary:
        await self._found()
        return self._primary

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        await self._found()
        try:
            return await self._primary.send(commands)
        except OSError:
            self._troubled.set()
            raise

    async def _look(self) -> None:
        answers = await asyncio.gather(*map(self._ask, self._url.places))
        named = [each for each in answers if not isinstance(each, OSError)]
        if not named:
            errors = [each for each in answers if isinstance(each, OSError)]
            raise failure_among(errors, "no Sentinel answers")
        # A Sentinel that was cut off still names the old primary, under an older epoch. The epochs begin
        # again if the Sentinels are set up anew, which shows as all of them agreeing, or as a failure.
        epoch, place = max(named)
        if epoch < self._epoch and len(named) < len(answers) and not self._troubled.is_set():
            return
        self._epoch = epoch
        if self._has_found:
            if self._primary.url.places == (place,):
                return
            log.warning("the store has a new primary", address=authority(*place))
            self._primary.close()
        self._primary = Primary(self._url.at(place), self._acks)

    async def _ask(self, place: Place) -> tuple[int, Place] | OSError:
        url = self._url
        # Only the second names the new primary while the other replicas are still being told of it.
        commands = [("SENTINEL", "MASTER", url.name), ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", url.name)]
        try:
            async with asyncio.timeout(ANSWER_S_MAX):
                try:
                    state, address = await self._sentinels[place].exchange(commands)
                except ReplyError as error:
                    if error.code != "NOAUTH" or not url.password:
                        raise
                    # With no password of their own in the URL, they get the store's if they ask for one.
                    self._sentinels[place] = Pool(replace(url, database=0).at(place))
                    state, address = await self._sentinels[place].exchange(commands)
            for reply in (state, address):
                if isinstance(reply, ReplyError):
                    raise reply
        except OSError as error:
            if "No such master" in str(error):
                return Unusable(f"has no Sentinel that knows a primary by the name {url.name[:40]!r}")
            if "unknown command" in str(error):
                return Unusable("has a URL that names a Redis where it must name Sentinels")
            if lasting := as_unusable(error):
                hint = ": see sentinel_password" if "password" in lasting.cause else ""
                return Unusable(f"has a Sentinel that {lasting.cause}{hint}")
            return error
        return int(state[state.index(b"config-epoch") + 1]), (address[0].decode(), int(address[1]))
