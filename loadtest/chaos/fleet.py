"""A system as separate processes, as on many machines, with a proxy on every link between them."""

import asyncio
import os
import secrets
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from time import monotonic
from typing import Self
from urllib.parse import urlsplit

from farside.runtime.probe import gateway_fault
from farside.supervisor.child import Child, Tier
from farside.supervisor.ports import LOOPBACK, Ports
from farside.supervisor.reaper import Reaper, signal_group
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import answers, broker_server, store_server
from farside.testing.system import FARSIDE, START_S_MAX, SystemFailed
from loadtest.chaos.proxy import Proxy
from loadtest.chaos.stores import PRIMARY_NAME, ClusterStores, SentinelStores

DRAIN_S_MAX = 30
SENTINELS = 3
# Redis as it often runs: in memory, with a snapshot now and then.
_NOT_DURABLE = ("--appendonly", "no", "--save", "1", "1")


@dataclass(frozen=True)
class FleetSize:
    gateways: int = 1
    instances: int = 2
    """Of the match service, of the league, and of the workers that decide moves."""
    primaries: int = 1
    """Three or more make a Redis Cluster. Its nodes name their own ports, so no proxy stands before them."""
    durable: bool = True
    replicas: int = 0
    """Of each primary. Those of a lone primary are watched by Sentinels, and have no proxy either."""
    replica_acks: int = 0
    down_after_ms: int = 2_000
    """How long a primary with replicas may be silent before it is replaced."""


class Fleet(AsyncExitStack):
    """Nothing restarts by itself: whoever ends a process starts it again."""

    def __init__(
        self, folder: Path, size: FleetSize, games: Sequence[str] = (), archive_after_s: float = 0
    ) -> None:
        super().__init__()
        self.folder = folder
        self.children: dict[str, Child] = {}
        self.links: dict[str, Proxy] = {}
        self.gateway_urls: list[str] = []
        self.store_urls: list[str] = []
        self.grpc_addresses: dict[str, str] = {}
        """As each match and league instance advertises itself."""
        self.slowest_start_s = 0.0
        self.size = size
        self._archive_after_s = archive_after_s
        self.redis_urls: dict[str, str] = {}
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._reaper = Reaper()
        self._ports = self.enter_context(Ports())
        self.bus_ports: dict[str, int] = {}
        self._token = secrets.token_hex(24)
        self._plan_stores()
        self.stores = (ClusterStores if size.primaries > 1 else SentinelStores)(self)
        self._plan_services(",".join(games))

    async def __aenter__(self) -> Self:
        self.callback(self._reaper.close)
        for proxy in self.links.values():
            self.push_async_callback(proxy.close)
        self.callback(lambda: [self.kill(name) for name in list(self._running)])
        return self

    async def bring_up_stores(self) -> None:
        await self.start(*self.stores.names, "broker")
        if len(self.store_urls) > 1:
            await self.stores.form()

    async def bring_up(self, *, without: Sequence[str] = ()) -> None:
        for proxy in self.links.values():
            await proxy.start()
        await self.bring_up_stores()
        await self.start(*self.children.keys() - self._running.keys() - set(without))
        await self.until_healthy()

    async def until_healthy(self) -> None:
        await self.until(lambda: not any(map(gateway_fault, self.gateway_urls)), list(self._running))

    # Processes.

    async def start(self, *names: str) -> None:
        """Returns once each runs its own code: Redis answers, and a service has logged a line."""
        began = monotonic()
        logged = {name: self._launch(name) for name in names}

        def is_up(name: str) -> bool:
            if url := self.redis_urls.get(name):
                return answers(url)
            return self.log_of(name).stat().st_size > logged[name]

        await self.until(lambda: all(map(is_up, names)), names)
        self.slowest_start_s = max(self.slowest_start_s, monotonic() - began)

    def _launch(self, name: str) -> int:
        """Gives the size that its log had."""
        child = self.children[name]
        with child.guard() as inherited, self.log_of(name).open("ab") as log:
            logged = log.tell()
            # Not Child.spawn, which runs Python after a fork: gRPC's threads here can crash such a child.
            self._running[name] = subprocess.Popen(
                child.command,
                env=child.environment,
                cwd=child.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=inherited,
                process_group=0,
            )
        self._watch()
        return logged

    def signal(self, name: str, number: int) -> None:
        signal_group(self._running[name].pid, number)

    def kill(self, name: str) -> None:
        self.signal(name, signal.SIGKILL)
        self._running.pop(name).wait()
        self._watch()

    async def terminate(self, name: str) -> int | None:
        """SIGTERM. Gives the exit status, or None if it had to be killed."""
        process = self._running[name]
        process.terminate()
        for _ in range(DRAIN_S_MAX * 50):
            if process.poll() is not None:
                break
            await asyncio.sleep(0.02)
        status = process.poll()
        self.kill(name)
        return status

    def is_running(self, name: str) -> bool:
        return name in self._running

    def crashed(self) -> list[str]:
        return [name for name, process in self._running.items() if process.poll() is not None]

    def log_of(self, name: str) -> Path:
        return self.folder / f"{name}.log"

    def _watch(self) -> None:
        self._reaper.watch(process.pid for process in self._running.values())

    def _check_alive(self, names: Sequence[str]) -> None:
        for name in set(names) & set(self.crashed()):
            raise SystemFailed(f"{name} exited:\n{self.log_of(name).read_text(errors='replace')[-2000:]}")

    async def until(self, condition: Callable[[], bool], needed: Sequence[str] = ()) -> None:
        async with asyncio.timeout(START_S_MAX):
            while not await asyncio.to_thread(condition):
                self._check_alive(needed)
                await asyncio.sleep(0.05)

    # The plan.

    def _place(self, name: str) -> Path:
        (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def _plan_stores(self) -> None:
        program, size, password = find_redis(), self.size, secrets.token_hex(24)
        count = size.primaries * (1 + size.replicas)
        for name in ["store"] if count == 1 else _numbered("store", count):
            child, url = store_server(program, self._place(name), self._ports.reserve(), password)
            flags = [] if size.durable else list(_NOT_DURABLE)
            if size.primaries > 1:
                self.bus_ports[name] = self._ports.reserve()
                flags += ["--cluster-enabled", "yes", "--cluster-port", str(self.bus_ports[name])]
            if size.replicas:
                flags += ["--masterauth", password, "--cluster-node-timeout", str(size.down_after_ms)]
                flags += ["--cluster-allow-replica-migration", "no"]
            self.children[name] = replace(child, name=name, command=[*child.command, *flags])
            self.store_urls.append(url)
            self.redis_urls[name] = url
        self.store_url = self.store_urls[0]
        if size.primaries > 1:
            self.store_url = f"redis+cluster://:{password}@{_places(self.store_urls)}"
        elif size.replicas:
            urls = [self._plan_sentinel(name, password) for name in _numbered("sentinel", SENTINELS)]
            self.store_url = f"redis+sentinel://:{password}@{_places(urls)}/{PRIMARY_NAME}"
        self.children["broker"], self.redis_urls["broker"] = broker_server(
            program, self._place("broker"), self._ports.reserve()
        )

    def _plan_sentinel(self, name: str, password: str) -> str:
        port, folder, down_after_ms = self._ports.reserve(), self._place(name), self.size.down_after_ms
        primary_port = urlsplit(self.store_urls[0]).port
        (folder / "sentinel.conf").write_text(
            f"bind {LOOPBACK}\nport {port}\nrequirepass {password}\n"
            f"sentinel monitor {PRIMARY_NAME} {LOOPBACK} {primary_port} {SENTINELS // 2 + 1}\n"
            f"sentinel auth-pass {PRIMARY_NAME} {password}\n"
            f"sentinel down-after-milliseconds {PRIMARY_NAME} {down_after_ms}\n"
            f"sentinel failover-timeout {PRIMARY_NAME} 3000\n"
        )
        command = [str(find_redis()), "./sentinel.conf", "--sentinel"]
        self.children[name] = Child(name, Tier.STORE, command, self.children["store-1"].environment, folder)
        self.redis_urls[name] = f"redis://:{password}@{LOOPBACK}:{port}"
        return self.redis_urls[name]

    def _plan_services(self, games: str) -> None:
        size = self.size
        gateway_ports = [self._ports.reserve() for _ in range(size.gateways)]
        self.gateway_urls = [f"http://{LOOPBACK}:{port}" for port in gateway_ports]
        self.url = f"http://{self._link('players', 'gateway', gateway_ports)}"
        for name, port in zip(_numbered("gateway", size.gateways), gateway_ports, strict=True):
            self._service(name, "gateway", port=port, grpc_port=self._ports.reserve(), games=games)
        for kind in ("match", "league"):
            for name in _numbered(kind, size.instances):
                port = self._ports.reserve()
                self.grpc_addresses[name] = self._link("services", name, [port])
                self._service(name, kind, grpc_port=port, advertise=self.grpc_addresses[name])
        for name in _numbered("rules", size.instances):
            self._service(name, "rules", games=games, queues="moves")
        self._service("rules-side", "rules", games=games, queues="side,slow")

    def _service(self, name: str, kind: str, **own: object) -> None:
        settings = {"name": name, "internal_token": self._token, **own}
        if kind != "rules":
            direct = len(self.store_urls) > 1
            settings |= {
                "archive_url": f"sqlite://{self.folder.absolute()}/archive.sqlite",
                "archive_after": self._archive_after_s,
            }
            settings["replica_acks"] = self.size.replica_acks
            settings["store_url"] = self.store_url if direct else self._through(name, "store", self.store_url)
        if kind in ("match", "rules"):
            settings["broker_url"] = self._through(name, "broker", self.redis_urls["broker"])
        # The caller's own FARSIDE_STORE_URL may name a real event's store.
        environment = {key: value for key, value in os.environ.items() if not key.startswith(_WITHHELD)}
        environment |= {f"FARSIDE_{key.upper()}": str(value) for key, value in settings.items()}
        self.children[name] = Child(name, Tier.SERVICES, [*FARSIDE, "service", kind], environment)

    def _link(self, source: str, target: str, ports: Sequence[int]) -> str:
        proxy = self.links[f"{source}>{target}"] = Proxy(self._ports.reserve(), ports)
        return f"{LOOPBACK}:{proxy.port}"

    def _through(self, source: str, target: str, url: str) -> str:
        return f"{url.partition('@')[0]}@{self._link(source, target, [urlsplit(url).port or 0])}"


_WITHHELD = ("FARSIDE_", "CELERY_")


def _numbered(kind: str, count: int) -> list[str]:
    return [f"{kind}-{number}" for number in range(1, count + 1)]


def _places(urls: Sequence[str]) -> str:
    return ",".join(url.partition("@")[2] for url in urls)
