"""Talking to the store: one Redis, Sentinel's primary or a cluster. Every failure comes out as a Refusal."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

from farside.runtime.disk import is_full
from farside.runtime.logs import Log
from farside.runtime.process import CannotStart
from farside.runtime.redis_faults import Unusable, as_unusable
from farside.runtime.redis_url import RedisUrl
from farside.runtime.refusals import Refusal, unavailable
from farside.runtime.settings import Settings
from farside.store import keys
from farside.store.cluster import Cluster
from farside.store.commands import Command as Command
from farside.store.durable import DURABLE
from farside.store.primary import Primary, ShortOfReplicas, fence_on
from farside.store.resp import ReplyError
from farside.store.scripts import Script as Script
from farside.store.sentinel import Sentinels

FORMAT_VERSION = 2
FIELDS_PER_READ_MAX = 1_000

log = Log(__name__)
_SERVERS = {"single": Primary, "sentinel": Sentinels, "cluster": Cluster}

ScriptCall = tuple[Script, Sequence[str], Sequence[Any]]


def check_format(found: bytes) -> None:
    if not found.isdigit() or int(found) > FORMAT_VERSION:
        raise CannotStart(
            f"The store has format {found.decode(errors='replace')[:20]}, and this Farside reads up to "
            f"{FORMAT_VERSION}. Nothing was changed. Upgrade Farside."
        )


class Durability(NamedTuple):
    """Sentences that begin in lower case."""

    faults: list[str]
    unknown: list[str]
    """A hosted Redis may not tell its settings, and may be sound all the same."""


class Store:
    """Replies are Redis's own, as bytes and lists. With `replica_acks`, no failover undoes them."""

    def __init__(self, url: str, folder: str = "", *, replica_acks: int = 0, what: str = "store") -> None:
        """`folder` is the store's, if it is here. On a full disk Redis exits, so it can't tell us why."""
        self._folder, self._what = folder, what
        self._is_open = False
        self._logged_cause = ""
        try:
            address = RedisUrl.read(url)
            self.redis: Any = _SERVERS[address.kind](address, replica_acks)
        except ValueError as error:
            raise CannotStart(f"The {what}'s URL {error}") from None
        self.is_cluster = address.kind == "cluster"

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.store_url, settings.store_folder, replica_acks=settings.replica_acks)

    async def close(self) -> None:
        self.redis.close()

    async def call(self, *command: Any) -> Any:
        (reply,) = await self.calls([command])
        return reply

    async def texts(self, *command: Any) -> list[str]:
        """For a command whose reply is a list of ids or names."""
        return [each.decode() for each in await self.call(*command)]

    async def fields(self, key: str, names: Sequence[str]) -> list[bytes | None]:
        """Any number of a hash's fields, in one round trip."""
        starts = range(0, len(names), FIELDS_PER_READ_MAX)
        pages = await self.calls([("HMGET", key, *names[at : at + FIELDS_PER_READ_MAX]) for at in starts])
        return [value for page in pages for value in page]

    async def calls(self, commands: Sequence[Command]) -> list[Any]:
        """Commands in one round trip, not atomically. The first key of each says where it goes."""
        replies = await self._pipeline(commands)
        for reply in replies:
            if isinstance(reply, Exception):
                raise self._refusal(reply)
        return replies

    async def calls_in_order(self, commands: Sequence[Command]) -> None:
        """On a cluster, `calls` sends its commands all at once."""
        for batch in [[each] for each in commands] if self.is_cluster else [commands]:
            await self.calls(batch)

    async def delete(self, names: Sequence[str]) -> None:
        """One at a time, since a cluster deletes across its slots no other way."""
        for name in names:
            await self.call("DEL", name)

    async def every_key(self) -> list[str]:
        if not self.is_cluster:
            return await self.keys_like("farside:*")
        pages = [await self.call_on(primary, "KEYS", "farside:*") for primary in await self.primaries()]
        return sorted(key.decode() for page in pages for key in page)

    async def primaries(self, first_key: str = keys.FORMAT) -> list[Primary]:
        """Beginning with the one that holds this key."""
        try:
            return list(
                dict.fromkeys([await self.redis.primary_of(first_key), *await self.redis.primaries()])
            )
        except OSError as error:
            raise self._refusal(error)  # noqa: B904 (it has its cause)

    async def call_beside(self, key: str, *command: Any) -> Any:
        """A command with no key, to the server that holds this one."""
        return await self.call_on((await self.primaries(key))[0], *command)

    async def call_on(self, primary: Primary, *command: Any) -> Any:
        """It waits for no replica, so it isn't for the store's data."""
        try:
            (reply,) = await primary.exchange([command])
        except OSError as error:
            reply = error
        if isinstance(reply, Exception):
            raise self._refusal(reply, is_optional=True)
        return reply

    async def keys_like(self, pattern: str) -> list[str]:
        """Walks every key of the server that holds the pattern's hash tag, so it is only for rebuilds."""
        found: set[bytes] = set()
        cursor = None
        while cursor != b"0":
            cursor, page = await self.call_beside(
                pattern, "SCAN", cursor or 0, "MATCH", pattern, "COUNT", 2_000
            )
            found.update(page)
        return sorted(key.decode() for key in found)

    async def script(self, script: Script, script_keys: Sequence[str], *arguments: Any) -> Any:
        (reply,) = await self.scripts([(script, script_keys, arguments)])
        if isinstance(reply, Refusal):
            raise reply
        return reply

    async def scripts(self, calls: Sequence[ScriptCall]) -> list[Any]:
        """Scripts in one round trip, and so one fsync. One that fails has a Refusal for its reply."""
        replies = await self._pipeline([("EVALSHA", s.sha, len(k), *k, *a) for s, k, a in calls])
        # Redis forgets scripts when it restarts. Those never ran, so it is safe to send them again.
        if forgotten := [at for at, each in enumerate(replies) if _has_code(each, "NOSCRIPT")]:
            again = [("EVAL", s.text, len(k), *k, *a) for s, k, a in (calls[index] for index in forgotten)]
            for index, reply in zip(forgotten, await self._pipeline(again), strict=True):
                replies[index] = reply
        return [self._refusal(reply) if isinstance(reply, Exception) else reply for reply in replies]

    def _refusal(self, error: BaseException, *, is_optional: bool = False) -> Refusal:
        what = f"The {self._what}"
        if _has_code(error, "OOM"):
            refusal = unavailable(f"{what} is out of room: its memory is full.")
        elif "MISCONF" in str(error) or (self._folder and is_full(self._folder)):
            refusal = unavailable(f"{what} is out of room: its disk is full.")
        elif isinstance(error, ShortOfReplicas) or "NOREPLICAS" in str(error):
            refusal = unavailable(f"{what} is short of replicas.")
        elif unusable := as_unusable(error):
            error, refusal = (
                unusable,
                Refusal("unavailable", f"{what} {unusable.cause}. The host must mend that."),
            )
            if not is_optional and self._is_open and self._logged_cause != unusable.cause:
                self._logged_cause = unusable.cause
                log.error(refusal.message)
        else:
            refusal = unavailable(f"{what} didn't answer.")
        refusal.__cause__ = error
        return refusal

    async def _pipeline(self, commands: Sequence[Command]) -> list[Any]:
        """A reply or an exception for each command."""
        try:
            replies: list[Any] = await self.redis.send(commands) if commands else []
        except OSError as error:
            return [error] * len(commands)
        return replies

    async def ping(self) -> None:
        await self.call("PING")

    async def try_writing(self) -> None:
        """Runs a script that changes nothing, as a password, an ACL or an old Redis may forbid that."""
        await self.call(*fence_on(keys.FENCE))

    async def refuse_if_unusable(self) -> None:
        """Raises CannotStart for a fault that waiting won't mend, and nothing for an outage."""
        try:
            await self.ping()
        except Refusal as refusal:
            self._give_up_if_lasting(refusal)
        self._is_open = True

    def _give_up_if_lasting(self, refusal: Refusal) -> None:
        if isinstance(refusal.__cause__, Unusable):
            raise CannotStart(f"The {self._what} {refusal.__cause__.cause}.") from None

    async def open(self) -> None:
        """Wait for Redis, then check its format and its durability."""
        waiting_for = ""
        while True:
            try:
                found, unfinished = await self.calls([("GET", keys.FORMAT), ("GET", keys.UNFINISHED)])
                if found is not None:
                    check_format(found)
                await self.try_writing()
                if found is None:
                    await self.call("SET", keys.FORMAT, FORMAT_VERSION, "NX")
                    continue
                durability = await self.durability()
                break
            except Refusal as refusal:
                self._give_up_if_lasting(refusal)
                if waiting_for != refusal.message:
                    log.warning("waiting for the store", error=str(refusal.__cause__)[:200])
                waiting_for = refusal.message
                await asyncio.sleep(0.1)
        if unfinished:
            raise CannotStart(
                f"A `farside {unfinished.decode(errors='replace')[:20]}` of this store is under way, or was "
                "interrupted. Let it finish, or run it again."
            )
        self._is_open = True
        for fault in durability.faults:
            log.error(f"ACKNOWLEDGED MOVES CAN BE LOST: {fault}")
        for doubt in durability.unknown:
            log.warning(doubt)

    async def memory(self) -> tuple[int, int] | None:
        """Bytes used, and the limit or 0. A cluster has no one figure, and a hosted Redis may not tell."""
        figures = {}
        with suppress(Refusal):
            figures = {} if self.is_cluster else await self._info((await self.primaries())[0], "memory")
        return (int(figures.get("used_memory", 0)), int(figures.get("maxmemory", 0))) if figures else None

    async def most_replicas(self) -> int:
        """That any one primary has connected, as far as they tell."""
        found = [await self._info(primary, "replication") for primary in await self.primaries()]
        return max(int(info.get("connected_slaves", 0)) for info in found)

    async def durability(self) -> Durability:
        """Of every primary."""
        found = [await self._settings_of(primary) for primary in await self.primaries()]
        pairs = dict.fromkeys((name, each.get(name)) for each in found for name in DURABLE)
        return Durability(
            [
                f"the store's {name} is {actual}, and must be {DURABLE[name]}."
                for name, actual in pairs
                if actual not in (None, DURABLE[name])
            ],
            [
                f"the store won't say whether its {name} is {DURABLE[name]}. Moves can be lost unless it is."
                for name, actual in pairs
                if actual is None
            ],
        )

    async def durability_faults(self) -> list[str]:
        return (await self.durability()).faults

    async def _settings_of(self, primary: Primary) -> dict[str, str | None]:
        with suppress(Refusal):
            words = [each.decode() for each in await self.call_on(primary, "CONFIG", "GET", *DURABLE)]
            return dict(zip(words[::2], words[1::2], strict=True))
        info = await self._info(primary, "persistence", "memory")
        appendonly = {"0": "no", "1": "yes"}.get(info.get("aof_enabled", ""))
        return {"appendonly": appendonly, "maxmemory-policy": info.get("maxmemory_policy")}

    async def _info(self, primary: Primary, *sections: str) -> dict[str, str]:
        lines = []
        with suppress(Refusal):
            lines = (await self.call_on(primary, "INFO", *sections)).decode().splitlines()
        return {name: value for name, _, value in (line.partition(":") for line in lines)}


def _has_code(reply: object, code: str) -> bool:
    return isinstance(reply, ReplyError) and reply.code == code
