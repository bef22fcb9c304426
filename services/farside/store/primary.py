"""One Redis that takes writes, and the wait for its replicas' disks.

A write whose wait has timed out is not undone, and any connection can read it. So with `acks`, every
pipeline waits, even one that only reads: nothing is ever learnt from the store that a failover could take
back. WAITAOF covers only what came before its own connection's last write, so each pipeline ends with one.
"""

from collections.abc import Sequence
from time import monotonic
from typing import Any

from farside.runtime.redis_faults import Unusable
from farside.runtime.redis_url import RedisUrl
from farside.store import keys
from farside.store.commands import Command
from farside.store.resp import Pool, ReplyError
from farside.store.scripts import Script

FENCE = Script("fence", flags="allow-oom")
RECEIVED_MS_MAX, SYNCED_MS_MAX = 500, 1_500
ROLE_FRESH_S = 1.0


class ShortOfReplicas(OSError):
    pass


class Primary(Pool):
    def __init__(self, url: RedisUrl, acks: int = 0, *, in_cluster: bool = False) -> None:
        super().__init__(url)
        self.acks = acks
        self.fence_key = "" if in_cluster else keys.FENCE
        """A cluster chooses one that this server holds, and another once that has moved."""
        self._in_cluster = in_cluster
        self._role_known_until = 0.0
        self._is_short = False

    async def primaries(self) -> list["Primary"]:
        return [self]

    async def primary_of(self, _key: str) -> "Primary":
        return self

    async def send(self, commands: Sequence[Command], fence: Sequence[Command] = ()) -> list[Any]:
        """As `exchange`, once the replicas have all that the replies tell of."""
        if not self.acks:
            return await self.exchange(commands)
        # A replica reports its sync only when asked, or once a second. WAIT makes WAITAOF ask after it.
        waits = [
            *(fence or [fence_on(self.fence_key)]),
            ("WAIT", self.acks, RECEIVED_MS_MAX),
            ("WAITAOF", 0, self.acks, SYNCED_MS_MAX),
        ]
        # While the replicas are known to be short, nothing more is written that would be left in doubt.
        if self._is_short and (doubt := self._doubt(await self.exchange(waits))):
            raise doubt
        replies = await self.exchange([*commands, *waits])
        doubt = self._doubt(replies)
        del replies[len(commands) :]
        return [each if isinstance(each, Exception) else doubt for each in replies] if doubt else replies

    def _doubt(self, replies: Sequence[Any]) -> OSError | None:
        fenced, _, synced = replies[-3:]
        for reply in (fenced, synced):
            if isinstance(reply, ReplyError):
                if self._in_cluster:
                    self.fence_key = ""
                # Not a ReplyError: the commands did run, so no redirection may have them sent again.
                return OSError(str(reply))
        self._is_short = synced[1] < self.acks
        if self._is_short:
            return ShortOfReplicas(
                f"it is short of replicas: {synced[1]} of {self.acks} have its writes on disk"
            )
        return None

    async def exchange(self, commands: Sequence[Command]) -> list[Any]:
        """Leaves a server that has become a replica, as its address may by now lead to the new primary."""
        if (now := monotonic()) < self._role_known_until:
            replies = await super().exchange(commands)
        else:
            hello, *replies = await super().exchange([("HELLO", 2), *commands])
            if not isinstance(hello, ReplyError):
                self._check(dict(zip(hello[::2], hello[1::2], strict=True)))
            self._role_known_until = now + ROLE_FRESH_S
        for reply in replies:
            if isinstance(reply, ReplyError) and reply.code in ("READONLY", "UNBLOCKED"):
                self.close()
        return replies

    def close(self) -> None:
        self._role_known_until = 0.0
        super().close()

    def _check(self, hello: dict[bytes, Any]) -> None:
        version, mode = hello.get(b"version", b"").decode(), hello.get(b"mode")
        numbers = [int(each) for each in version.split(".") if each.isdigit()]
        if mode == b"sentinel":
            raise Unusable("is a Sentinel, so its URL must be redis+sentinel://HOST:PORT/NAME")
        if mode == b"cluster" and not self._in_cluster:
            raise Unusable("is a node of a cluster, which only a store may be, by redis+cluster://")
        if numbers and numbers < ([7, 2] if self.acks else [7]):
            needs = "--replica-acks needs 7.2" if self.acks else "Farside needs 7.0"
            raise Unusable(f"is Redis {version}, and {needs} or newer")
        if hello.get(b"role") == b"replica":
            self.close()
            raise ConnectionError("it is a replica, not a primary")


def fence_on(key: str | bytes) -> Command:
    return ("EVAL", FENCE.text, 1, key)
