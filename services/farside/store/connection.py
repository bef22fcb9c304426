"""Talking to the store, on one Redis or a cluster. Every failure comes out as a Refusal."""

import asyncio
import hashlib
from collections.abc import Sequence
from importlib import resources
from typing import Any

from redis import exceptions
from redis.asyncio import RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from farside.runtime.disk import is_full
from farside.runtime.logs import Log
from farside.runtime.process import CannotStart
from farside.runtime.refusals import Refusal, unavailable
from farside.store import keys
from farside.store.durable import DURABLE
from farside.store.resp import SOCKET_TIMEOUT_S, Pool
from farside.store.resp import Command as Command

FORMAT_VERSION = 2
CLUSTER_SCHEME = "redis+cluster://"

log = Log(__name__)
_FAILURES = (exceptions.RedisError, exceptions.RedisClusterException, OSError)


class Script:
    """A Lua file beside this one. The shebang makes a full server refuse it whole, unless flags say not."""

    def __init__(self, name: str, flags: str = "") -> None:
        body = resources.files("farside.store").joinpath("lua", f"{name}.lua").read_text()
        self.text = f"#!lua{' flags=' + flags if flags else ''}\n{body}"
        self.sha = hashlib.sha1(self.text.encode(), usedforsecurity=False).hexdigest()


ScriptCall = tuple[Script, Sequence[str], Sequence[Any]]


def check_format(found: bytes) -> None:
    if not found.isdigit() or int(found) > FORMAT_VERSION:
        raise CannotStart(
            f"The store has format {found.decode(errors='replace')[:20]}, and this Farside reads up to "
            f"{FORMAT_VERSION}. Nothing was changed. Upgrade Farside."
        )


def _cluster(url: str) -> Any:
    # A write whose outcome is unknown must never be sent again behind its caller's back.
    return RedisCluster.from_url(
        "redis://" + url.removeprefix(CLUSTER_SCHEME),
        retry=Retry(NoBackoff(), 0),
        socket_timeout=SOCKET_TIMEOUT_S,
        socket_connect_timeout=SOCKET_TIMEOUT_S,
        protocol=2,
    )


class Store:
    """Replies are Redis's own, as bytes and lists, whatever the version of the client library."""

    def __init__(self, url: str, folder: str = "") -> None:
        """`folder` is the store's, if it is here. On a full disk Redis exits, so it can't tell us why."""
        self._folder = folder
        self.is_cluster = url.startswith(CLUSTER_SCHEME)
        self.redis: Any
        try:
            self.redis = _cluster(url) if self.is_cluster else Pool(url)
        except ValueError:
            raise CannotStart(
                f"The store's URL must begin redis://, rediss:// or {CLUSTER_SCHEME}."
            ) from None

    async def close(self) -> None:
        if self.is_cluster:
            await self.redis.aclose()
        else:
            self.redis.close()

    async def call(self, *command: Any) -> Any:
        (reply,) = await self.calls([command])
        return reply

    async def texts(self, *command: Any) -> list[str]:
        """For a command whose reply is a list of ids or names."""
        return [each.decode() for each in await self.call(*command)]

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
        await self.call("EXISTS", keys.FORMAT)
        pages = [await node.execute_command("KEYS", "farside:*") for node in self.redis.get_primaries()]
        return sorted(key.decode() for page in pages for key in page)

    async def call_beside(self, key: str, *command: Any) -> Any:
        """A command with no key, to the server that holds this one."""
        if not self.is_cluster:
            return await self.call(*command)
        await self.call("EXISTS", key)
        try:
            return await self.redis.get_node_from_key(key).execute_command(*command)
        except _FAILURES as error:
            raise self._refusal(error) from error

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
        if forgotten := [at for at, each in enumerate(replies) if isinstance(each, exceptions.NoScriptError)]:
            again = [("EVAL", s.text, len(k), *k, *a) for s, k, a in (calls[index] for index in forgotten)]
            for index, reply in zip(forgotten, await self._pipeline(again), strict=True):
                replies[index] = reply
        return [self._refusal(reply) if isinstance(reply, Exception) else reply for reply in replies]

    def _refusal(self, error: BaseException) -> Refusal:
        if isinstance(error, exceptions.OutOfMemoryError):
            refusal = unavailable("The store is out of room: its memory is full.")
        elif "MISCONF" in str(error) or (self._folder and is_full(self._folder)):
            refusal = unavailable("The store is out of room: its disk is full.")
        else:
            refusal = unavailable("The store didn't answer.")
        refusal.__cause__ = error
        return refusal

    async def _pipeline(self, commands: Sequence[Command]) -> list[Any]:
        """A reply or an exception for each command."""
        if not commands:
            return []
        try:
            if not self.is_cluster:
                replies: list[Any] = await self.redis.exchange(commands)
                return replies
            await self.redis.initialize()
            self.redis.response_callbacks.clear()
            sent = (self.redis.execute_command(*command) for command in commands)
            return await asyncio.gather(*sent, return_exceptions=True)
        except _FAILURES as error:
            return [error] * len(commands)

    async def open(self) -> None:
        """Wait for Redis, then check its format and its durability."""
        waiting = False
        while True:
            try:
                found, unfinished = await self.calls([("GET", keys.FORMAT), ("GET", keys.UNFINISHED)])
                if found is None:
                    await self.call("SET", keys.FORMAT, FORMAT_VERSION, "NX")
                    continue
                break
            except Refusal as refusal:
                if isinstance(refusal.__cause__, exceptions.AuthenticationError):
                    raise CannotStart("The store refused the password in its URL.") from None
                if not waiting:
                    log.warning("waiting for the store", error=type(refusal.__cause__).__name__)
                waiting = True
                await asyncio.sleep(0.1)
        check_format(found)
        if unfinished:
            raise CannotStart(
                f"A `farside {unfinished.decode(errors='replace')[:20]}` of this store is under way, or was "
                "interrupted. Let it finish, or run it again."
            )
        for fault in await self.durability_faults():
            log.error(f"ACKNOWLEDGED MOVES CAN BE LOST: {fault}")

    async def memory(self) -> tuple[int, int] | None:
        """Bytes used, and the limit or 0. A cluster has no one figure, and a hosted Redis may not tell."""
        try:
            lines = [] if self.is_cluster else (await self.call("INFO", "memory")).decode().splitlines()
        except Refusal:
            return None
        figures = {name: value for name, _, value in (line.partition(":") for line in lines)}
        return (int(figures.get("used_memory", 0)), int(figures.get("maxmemory", 0))) if lines else None

    async def durability_faults(self) -> list[str]:
        faults = []
        for name, value in DURABLE.items():
            try:
                actual = (await self.call("CONFIG GET", name))[1].decode()
            except Refusal:
                faults.append(f"the store won't say whether its {name} is {value}.")
            else:
                if actual != value:
                    faults.append(f"the store's {name} is {actual}, and must be {value}.")
        return faults
