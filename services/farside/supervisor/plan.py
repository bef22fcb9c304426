"""Which processes make up a system on one machine, and what each is told."""

import os
import secrets
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from farside.runtime.networks import authority
from farside.runtime.settings import HOSTS_CHOICES, Settings
from farside.runtime.settings_check import faults_of
from farside.supervisor.backups import BackupSchedule
from farside.supervisor.child import Child, Tier
from farside.supervisor.folder import DataFolder
from farside.supervisor.ports import LOOPBACK, Ports, reachable
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import broker_server, store_server
from farside.supervisor.sizing import ProcessCounts, counts_for
from farside.supervisor.terminal import CannotServe, say

# -P: a farside.py or redis.py in the host's working folder must not be imported.
_PYTHON = (sys.executable, "-P", "-m")
_TIERS = {"rules": Tier.RULES, "gateway": Tier.GATEWAY}
# These differ from child to child, so the host's values must not leak through.
_OWN_SETTINGS = {
    *("name", "host", "port", "grpc_port", "local_port", "share_ports"),
    *("advertise", "metrics_port", "games", "queues"),
}
_SECRET_SETTINGS = {"store_url", "broker_url", "internal_token", "dev_folder"}


@dataclass(frozen=True)
class ServeOptions:
    data: Path
    host: str
    port: int
    grpc_port: int
    games: Sequence[str]
    demo: bool = False
    lan: bool = False
    cores: int = 1
    gateways: int = 0
    dev_folder: str = ""
    store_url: str = field(default="", repr=False)
    broker_url: str = field(default="", repr=False)
    choices: Settings = field(default_factory=Settings, repr=False)

    @property
    def counts(self) -> ProcessCounts:
        usual = counts_for(self.cores)
        return usual._replace(gateways=self.gateways or usual.gateways)


@dataclass(frozen=True)
class Service:
    name: str
    kind: str
    settings: dict[str, str | int]
    niceness: int = 0


@dataclass(frozen=True)
class LaunchPlan:
    children: list[Child]
    public: str
    http: str
    """The gateway for this machine's own tools. With TLS, it is a plain port on loopback."""
    grpc: str
    own_redis_urls: list[str] = field(repr=False)
    addresses: dict[str, Any] = field(repr=False)


def _services(options: ServeOptions, public_ports: dict[str, int], ports: Ports) -> list[Service]:
    games, counts = ",".join(options.games), options.counts
    gateway: dict[str, str | int] = {"host": options.host, **public_ports, "games": games}
    if counts.gateways > 1:
        gateway["share_ports"] = 1
    services = [Service(name, "gateway", gateway) for name in _numbered("gateway", counts.gateways)]
    for kind, count in (("match", counts.matches), ("league", counts.leagues)):
        services += (Service(f"{kind}-{n + 1}", kind, {"grpc_port": ports.reserve()}) for n in range(count))
    for game in options.games:
        names = _numbered(f"rules-{game}", counts.workers_per_game)
        services += (Service(name, "rules", {"games": game, "queues": "moves"}) for name in names)
    for queue, niceness in (("side", 0), ("slow", 10)):
        names = _numbered(f"rules-{queue}", counts.shared_workers)
        services += (Service(name, "rules", {"games": games, "queues": queue}, niceness) for name in names)
    return services


def _numbered(name: str, count: int) -> list[str]:
    return [name, *(f"{name}-{number}" for number in range(2, count + 1))]


def make_plan(options: ServeOptions, folder: DataFolder, ports: Ports) -> LaunchPlan:
    hosts_urls = {name: url for name in ("store_url", "broker_url") if (url := getattr(options, name))}
    for fault in faults_of(replace(options.choices, **hosts_urls)):
        raise CannotServe(fault)
    reserve = partial(ports.reserve, shared=options.counts.gateways > 1)
    port, grpc_port = reserve(options.host, options.port), reserve(options.host, options.grpc_port)
    public_ports = {"port": port, "grpc_port": grpc_port}
    public = http = f"http://{authority(reachable(options.host), port)}"
    if options.choices.tls_cert:
        public_ports["local_port"] = reserve(LOOPBACK)
        public, http = public.replace("http", "https", 1), f"http://{LOOPBACK}:{public_ports['local_port']}"
    grpc = authority(reachable(options.host), grpc_port)
    children, urls = _redis_servers(options, folder, ports)
    own_redis_urls = [urls[child.name] for child in children]
    token = secrets.token_hex(24)
    shared: dict[str, Any] = {
        "store_url": urls["store"],
        "broker_url": urls["broker"],
        "internal_token": token,
    }
    shared |= {name: getattr(options.choices, name) for name in HOSTS_CHOICES}
    if not options.store_url:
        shared["store_folder"] = str(folder.store)
        # A Redis of the host's may have services on other machines, which couldn't reach this folder.
        shared["archive_url"] = options.choices.archive_url or folder.archive_url
    if options.dev_folder:
        shared["dev_folder"] = options.dev_folder

    addresses: dict[str, Any] = {
        "public": public,
        "http": http,
        "grpc": grpc,
        **urls,
        "archive": shared["archive_url"],
        "archive_after_s": options.choices.archive_after,
        "internal_token": token,
    }
    if every_s := options.choices.backup_every_s:
        place = folder.backups_go_to(options.choices.backup_folder)
        shared |= {"backup_folder": str(place), "backup_every": every_s}
        addresses["backups"] = {"folder": str(place), "every_s": every_s}
        command = [*_PYTHON, "farside", "backup", str(place), "--keep", str(options.choices.backup_keep)]
        schedule = BackupSchedule(place, every_s, folder.backup_failure)
        environment = _environment(data=folder.path)
        children.append(Child("backup", Tier.CLIENTS, command, environment, niceness=10, schedule=schedule))
    metrics = addresses["metrics"] = {}
    metrics_host = options.choices.metrics_host
    for service in _services(options, public_ports, ports):
        metrics_port = ports.reserve(metrics_host)
        metrics[service.name] = f"http://{authority(reachable(metrics_host), metrics_port)}/metrics"
        if "grpc_port" in service.settings and service.kind != "gateway":
            addresses.setdefault(service.kind, f"{LOOPBACK}:{service.settings['grpc_port']}")
        own = {"name": service.name, "host": LOOPBACK, "metrics_port": metrics_port, **service.settings}
        command = [*_PYTHON, "farside", "service", service.kind]
        tier = _TIERS.get(service.kind, Tier.SERVICES)
        child = Child(service.name, tier, command, _environment(**shared, **own), niceness=service.niceness)
        # `farside dev` has imported its game, and a fork would keep that code after a save.
        reloads = options.dev_folder and tier == Tier.RULES
        children.append(child if reloads else replace(child, service=service.kind))
    if options.demo:
        children.append(Child("demo", Tier.CLIENTS, [*_PYTHON, "farside.client.demo", http], _environment()))
    return LaunchPlan(children, public, http, grpc, own_redis_urls, addresses)


def _redis_servers(
    options: ServeOptions, folder: DataFolder, ports: Ports
) -> tuple[list[Child], dict[str, str]]:
    urls = {"store": options.store_url, "broker": options.broker_url}
    if options.store_url and options.choices.store_maxmemory:
        raise CannotServe("--store-maxmemory is for our own store. With --store-url, set maxmemory there.")
    if options.choices.replica_acks and not options.store_url:
        raise CannotServe("--replica-acks needs --store-url, as the store that `serve` runs has no replica.")
    for what, url in urls.items():
        if url:
            _check_hosts_own(what, url, options.choices.replica_acks)
    children = []
    for name, server, place in (
        ("store", partial(store_server, maxmemory=options.choices.store_maxmemory), folder.store),
        ("broker", broker_server, folder.broker),
    ):
        if not urls[name]:
            child, urls[name] = server(find_redis(place), place, ports.reserve())
            children.append(child)
    return children, urls


def _check_hosts_own(what: str, url: str, replica_acks: int) -> None:
    # Imported late, as most hosts run no Redis of their own.
    from farside.supervisor.hosts_redis import check_hosts_redis

    faults, unknown = check_hosts_redis(what, url, replica_acks)
    for warning in (*(f"moves can be lost: {fault}" for fault in faults), *unknown):
        say(f"WARNING: {warning}")


def _environment(**settings: object) -> dict[str, str]:
    """The host's environment, so any other FARSIDE_* setting reaches every service."""
    withheld = {f"FARSIDE_{name.upper()}" for name in _OWN_SETTINGS | _SECRET_SETTINGS}
    # Celery prefers its own variables, such as CELERY_BROKER_URL, to what a program configures.
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in withheld and not name.startswith("CELERY_")
    }
    given = {f"FARSIDE_{name.upper()}": str(value) for name, value in settings.items()}
    return {**inherited, **given, "PYTHONUNBUFFERED": "1"}
