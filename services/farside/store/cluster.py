"""A Redis Cluster: each command goes to the primary of its key's slot, wherever that has moved.

A command that is answered with MOVED, ASK or TRYAGAIN has not run, so it alone is ever sent again.
"""

import asyncio
import itertools
from binascii import crc_hqx
from collections.abc import Sequence
from time import monotonic
from typing import Any

from farside.runtime.redis_url import Place, RedisUrl
from farside.store import keys
from farside.store.commands import Command, keys_in
from farside.store.follower import ANSWER_S_MAX, Follower, failure_among
from farside.store.primary import Primary, fence_on
from farside.store.resp import Pool, ReplyError

SLOTS = 16_384
REDIRECTED_S_MAX = 2.0
TRY_AGAIN_S = 0.02

_ASKING = ("ASKING",)


def _hashed_part(key: Any) -> bytes:
    name = key if isinstance(key, bytes) else str(key).encode()
    tag, closed, _ = name.partition(b"{")[2].partition(b"}")
    return tag if tag and closed else name


def slot_of(key: str | bytes) -> int:
    return crc_hqx(_hashed_part(key), 0) % SLOTS


def _first_key(command: Command) -> Any:
    return next(iter(keys_in(command)), keys.FORMAT)


class Cluster(Follower):
    def __init__(self, url: RedisUrl, acks: int) -> None:
        super().__init__()
        self._url, self._acks = url, acks
        self._owners: list[Primary] = []
        """By slot."""
        self._primaries: dict[Place, Primary] = {}
        self._nodes = {place: Pool(url.at(place)) for place in url.places}
        """Those to ask for the slots, replicas included, in the order in which they are next asked."""
        self._fence_keys = (f"{keys.FENCE}:{number}" for number in itertools.count())

    def close(self) -> None:
        super().close()
        for pool in (*self._primaries.values(), *self._nodes.values()):
            pool.close()

    async def primaries(self) -> list[Primary]:
        await self._found()
        return list(dict.fromkeys(self._owners))

    async def primary_of(self, key: str) -> Primary:
        await self._found()
        return self._owners[slot_of(key)]

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """One round trip to each primary, all at once."""
        await self._found()
        replies: list[Any] = [None] * len(commands)
        unsent: dict[int, Primary | None] = dict.fromkeys(range(len(commands)))
        """Each with the primary that it was told to ask, if it was."""
        give_up_at = monotonic() + REDIRECTED_S_MAX
        for attempt in itertools.count():
            groups: dict[tuple[Primary, bool], list[int]] = {}
            for index, asked in unsent.items():
                primary = asked or self._owners[slot_of(_first_key(commands[index]))]
                groups.setdefault((primary, bool(asked)), []).append(index)
            sent = [self._send_to(*to, [commands[i] for i in group]) for to, group in groups.items()]
            unsent = {}
            for ((primary, _), group), answers in zip(
                groups.items(), await asyncio.gather(*sent), strict=True
            ):
                for index, reply in zip(group, answers, strict=True):
                    replies[index] = reply
                    if isinstance(reply, OSError):
                        self._troubled.set()
                    if isinstance(reply, ReplyError) and reply.code in ("MOVED", "ASK", "TRYAGAIN"):
                        unsent[index] = self._redirect(primary, reply)
            if not unsent or monotonic() > give_up_at:
                break
            if attempt:
                await asyncio.sleep(TRY_AGAIN_S)
        return replies

    async def _send_to(self, primary: Primary, asking: bool, commands: Sequence[Command]) -> list[Any]:
        try:
            if not asking:
                if self._acks and not primary.fence_key:
                    self._choose_fence_key(primary)
                return await primary.send(commands)
            # A primary that is importing its first slot holds no other to write the fence in.
            fence = fence_on(b"%b:{%b}" % (keys.FENCE.encode(), _hashed_part(_first_key(commands[0]))))
            asked = [each for command in commands for each in (_ASKING, command)]
            return (await primary.send(asked, [_ASKING, fence]))[1::2]
        except OSError as error:
            return [error] * len(commands)

    def _choose_fence_key(self, primary: Primary) -> None:
        if primary not in self._owners:
            raise ConnectionError("its slots have moved")
        primary.fence_key = next(key for key in self._fence_keys if self._owners[slot_of(key)] is primary)

    def _redirect(self, source: Primary, reply: ReplyError) -> Primary | None:
        """Gives the primary to ask just once, if there is one."""
        if reply.code == "TRYAGAIN":
            return None
        _, slot, address = str(reply).split()
        host, _, port = address.rpartition(":")
        target = self._primary_at((host or source.url.places[0][0], int(port)))
        if reply.code == "ASK":
            return target
        self._owners[int(slot)] = target
        return None

    def _primary_at(self, place: Place) -> Primary:
        if place not in self._primaries:
            self._primaries[place] = Primary(self._url.at(place), self._acks, in_cluster=True)
        return self._primaries[place]

    async def _look(self) -> None:
        """Nodes take turns, since one that is cut off would never learn of a failover."""
        errors: list[OSError] = []
        for place in list(self._nodes):
            node = self._nodes[place] = self._nodes.pop(place)
            try:
                async with asyncio.timeout(ANSWER_S_MAX):
                    (ranges,) = await node.exchange([("CLUSTER", "SLOTS")])
                if isinstance(ranges, ReplyError):
                    raise ranges
            except OSError as error:
                errors.append(error)
                continue
            if sum(last + 1 - first for first, last, *_ in ranges) == SLOTS:
                self._take(sorted(ranges, key=lambda each: each[0]), place[0])
                return
            errors.append(ConnectionError())
        raise failure_among(errors, "no node of its cluster answers with a primary for every slot")

    def _take(self, ranges: Sequence[Any], own_host: str) -> None:
        known = set(self._url.places)
        owners: list[Primary] = []
        for first, last, *nodes in ranges:
            places = [((host or b"").decode() or own_host, port) for host, port, *_ in nodes]
            owners += [self._primary_at(places[0])] * (last + 1 - first)
            known.update(places)
        for demoted in set(self._owners) - set(owners):
            demoted.close()
        self._owners = owners
        for place in self._nodes.keys() - known:
            self._nodes.pop(place).close()
        self._nodes |= {place: Pool(self._url.at(place)) for place in known - self._nodes.keys()}
