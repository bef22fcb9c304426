"""A store of several Redis servers, and what is done to it: failovers that destroy a disk, and resharding."""

import asyncio
import random
import shutil
import signal
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import redis

from farside.store import keys
from farside.store.cluster import SLOTS, slot_of
from farside.store.league import deliveries, tickets
from farside.store.league.keys import PREFIX as LEAGUE_PREFIX
from farside.supervisor.ports import LOOPBACK

if TYPE_CHECKING:
    from loadtest.chaos.fleet import Fleet

PRIMARY_NAME = "farside"
DEATHS = ("cut off from its replicas", "killed", "silent", "cut off from one replica")
"""Writes made while it is cut off never reach those replicas. A silent one closes no connection."""
CUT_OFF_S = 0.6
SHARDS_PER_RESHARDING = 4
KEYS_PER_STEP, STEP_S = 20, 0.01


class Stores:
    """The servers by their names in the fleet. Their roles change, and are always asked for."""

    def __init__(self, fleet: "Fleet") -> None:
        self.fleet = fleet
        self.names = [name for name in fleet.redis_urls if name.startswith("store")]
        self._settings = {name: (fleet.folder / name / "redis.conf").read_text() for name in self.names}

    def ask(self, name: str, *command: Any) -> Any:
        with redis.Redis.from_url(self.fleet.redis_urls[name], protocol=2, decode_responses=True) as server:
            server.response_callbacks.clear()
            # Sentinel cuts off a server's clients as it changes that server's role.
            with suppress(redis.ConnectionError):
                return server.execute_command(*command)
            return server.execute_command(*command)

    def port_of(self, name: str) -> int:
        return urlsplit(self.fleet.redis_urls[name]).port or 0

    def is_primary(self, name: str) -> bool:
        return bool(self.ask(name, "ROLE")[0] == "master")

    def primaries(self) -> list[str]:
        return list(filter(self.is_primary, self.names))

    def replicas_of(self, primary: str) -> list[str]:
        source = ["slave", LOOPBACK, self.port_of(primary)]
        return [name for name in self.names if self.ask(name, "ROLE")[:3] == source]

    async def form(self) -> None:
        raise NotImplementedError

    async def fail_over(self, primary: str, death: str) -> float:
        """Destroys the primary with its disk. Gives when its trouble began, once a replica has taken over."""
        fleet, replicas, began = self.fleet, self.replicas_of(primary), monotonic()
        cut_off = {DEATHS[0]: replicas, DEATHS[3]: replicas[:1]}.get(death, [])
        for name in cut_off:
            fleet.signal(name, signal.SIGSTOP)
        if cut_off:
            # The others connect again at once.
            self.ask(primary, "CLIENT", "KILL", "TYPE", "replica")
            await asyncio.sleep(CUT_OFF_S)
        if death == "silent":
            fleet.signal(primary, signal.SIGSTOP)
        else:
            fleet.kill(primary)
        for name in cut_off:
            fleet.signal(name, signal.SIGCONT)
        await self._until(lambda: any(map(self.is_primary, replicas)))
        await self._after_promotion(primary, next(filter(self.is_primary, replicas)))
        return began

    async def _after_promotion(self, dead: str, promoted: str) -> None:
        raise NotImplementedError

    async def until_whole(self) -> None:
        """Every server is up, and every replica has all the data on its disk."""

        def is_synced(name: str) -> bool:
            info = self.ask(name, "INFO", "replication", "persistence")
            wanted = ("master_link_status:up", "aof_rewrite_in_progress:0", "aof_rewrite_scheduled:0")
            return "role:master" in info or all(each in info for each in wanted)

        await self._until(lambda: all(map(is_synced, self.names)))

    async def _start_empty(self, name: str, settings: str = "") -> None:
        if self.fleet.is_running(name):
            self.fleet.kill(name)
        folder = self.fleet.folder / name
        shutil.rmtree(folder)
        folder.mkdir()
        (folder / "redis.conf").write_text(self._settings[name] + settings)
        await self.fleet.start(name)

    async def _until(self, condition: Callable[[], bool]) -> None:
        await self.fleet.until(condition)


class SentinelStores(Stores):
    """A primary and its replicas. Play goes on before a dead one is replaced, if enough replicas are left."""

    _replacement: tuple[str, str] | None = None

    @property
    def sentinels(self) -> list[str]:
        return [name for name in self.fleet.redis_urls if name.startswith("sentinel")]

    async def form(self) -> None:
        for name in self.names[1:]:
            self.ask(name, "REPLICAOF", LOOPBACK, self.port_of(self.names[0]))
        # A Sentinel asks the primary for its replicas at once, and then only every ten seconds.
        await super().until_whole()
        await self.fleet.start(*self.sentinels)
        await self.until_whole()

    async def _after_promotion(self, dead: str, promoted: str) -> None:
        self._replacement = dead, f"replicaof {LOOPBACK} {self.port_of(promoted)}\n"
        if self.fleet.size.replica_acks >= self.fleet.size.replicas:
            await self._replace()

    async def _replace(self) -> None:
        if self._replacement:
            replacement, self._replacement = self._replacement, None
            await self._start_empty(*replacement)

    async def until_whole(self) -> None:
        await self._replace()
        await super().until_whole()

        def knows_everyone(sentinel: str) -> bool:
            replicas, peers = (
                [dict(zip(each[::2], each[1::2], strict=True)) for each in found]
                for found in (
                    self.ask(sentinel, "SENTINEL", kind, PRIMARY_NAME) for kind in ("REPLICAS", "SENTINELS")
                )
            )
            flags = [each["flags"] for each in (*replicas, *peers)]
            return flags == ["slave"] * (len(self.names) - 1) + ["sentinel"] * (len(self.sentinels) - 1)

        await self._until(lambda: all(map(knows_everyone, self.sentinels)))


class ClusterStores(Stores):
    """Each primary has at most one replica, so play on its slots waits for a dead one's replacement."""

    async def form(self) -> None:
        primaries = self.names[: self.fleet.size.primaries]
        for number, name in enumerate(primaries):
            first, after = (SLOTS * each // len(primaries) for each in (number, number + 1))
            self.ask(name, "CLUSTER", "ADDSLOTSRANGE", first, after - 1)
            self.ask(name, "CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for name in self.names:
            self._meet_all(name)
        for name, primary in zip(self.names[len(primaries) :], primaries, strict=False):
            await self._replicate(name, primary)
        await self.until_whole()

    def _id(self, name: str) -> str:
        return str(self.ask(name, "CLUSTER", "MYID"))

    def _meet_all(self, name: str) -> None:
        for other in set(self.names) - {name}:
            self.ask(name, "CLUSTER", "MEET", LOOPBACK, self.port_of(other), self.fleet.bus_ports[other])

    async def _replicate(self, name: str, primary: str) -> None:
        primary_id = self._id(primary)
        await self._until(lambda: any(primary_id in line and "master" in line for line in self._nodes(name)))
        self.ask(name, "CLUSTER", "REPLICATE", primary_id)

    def _nodes(self, name: str) -> list[str]:
        return list(self.ask(name, "CLUSTER", "NODES").splitlines())

    async def _after_promotion(self, dead: str, promoted: str) -> None:
        others, promoted_id = set(self.names) - {dead}, self._id(promoted)
        dead_id = next(line.split()[0] for line in self._nodes(promoted) if f":{self.port_of(dead)}@" in line)

        def has_heard(name: str) -> bool:
            return any(line.startswith(promoted_id) and "master" in line for line in self._nodes(name))

        await self._until(lambda: all(map(has_heard, others)))
        for name in others:
            try:
                self.ask(name, "CLUSTER", "FORGET", dead_id)
            except redis.ResponseError as error:
                if "Unknown node" not in str(error):
                    raise
        await self._start_empty(dead)
        self._meet_all(dead)
        await self._replicate(dead, promoted)

    async def until_whole(self) -> None:
        await super().until_whole()

        def knows_everyone(name: str) -> bool:
            flags = sorted(line.split()[2].removeprefix("myself,") for line in self._nodes(name))
            wanted = ["master"] * self.fleet.size.primaries
            wanted += ["slave"] * (len(self.names) - len(wanted))
            return flags == wanted and "state:ok" in self.ask(name, "CLUSTER", "INFO")

        await self._until(lambda: all(map(knows_everyone, self.names)))

    def owner_of(self, slot: int) -> str:
        """By its own word, which is never out of date."""

        def owns(name: str) -> bool:
            ranges = self.ask(name, "CLUSTER", "SLOTS")
            return any(a <= slot <= b and node[1] == self.port_of(name) for a, b, node, *_ in ranges)

        return next(filter(owns, self.primaries()))

    async def reshard(self, dice: random.Random) -> str:
        """Moves the slots of a few shards and of one part of the league, each to another primary."""
        shards = dice.sample([shard.prefix for shard in keys.BY_SHARD], SHARDS_PER_RESHARDING)
        league = dice.choice([LEAGUE_PREFIX, LEAGUE_PREFIX, tickets.PREFIX, deliveries.PREFIX])
        moved = 0
        for slot in map(slot_of, (*shards, league)):
            source = self.owner_of(slot)
            target = dice.choice([name for name in self.primaries() if name != source])
            self.begin_move(slot, source, target)
            while count := self.move_keys(slot, source, target, KEYS_PER_STEP):
                moved += count
                await asyncio.sleep(STEP_S)
            await self.end_move(slot, source, target)
        return f"{len(shards) + 1} slots with {moved} keys"

    # The steps of `redis-cli --cluster reshard`.

    def begin_move(self, slot: int, source: str, target: str) -> None:
        self.ask(target, "CLUSTER", "SETSLOT", slot, "IMPORTING", self._id(source))
        self.ask(source, "CLUSTER", "SETSLOT", slot, "MIGRATING", self._id(target))

    def move_keys(self, slot: int, source: str, target: str, most: int) -> int:
        if names := self.ask(source, "CLUSTER", "GETKEYSINSLOT", slot, most):
            login = ("AUTH", urlsplit(self.fleet.redis_urls[target]).password)
            self.ask(source, "MIGRATE", LOOPBACK, self.port_of(target), "", 0, 10_000, *login, "KEYS", *names)
        return len(names)

    async def end_move(self, slot: int, source: str, target: str) -> None:
        for name in dict.fromkeys([target, source, *self.primaries()]):
            self.ask(name, "CLUSTER", "SETSLOT", slot, "NODE", self._id(target))

        def has_heard(name: str) -> bool:
            ranges = self.ask(name, "CLUSTER", "SLOTS")
            return any(a <= slot <= b and node[1] == self.port_of(target) for a, b, node, *_ in ranges)

        await self._until(lambda: all(map(has_heard, self.names)))
