"""The one set of settings. Each is a flag and a FARSIDE_* environment variable: docs/settings.md."""

from dataclasses import dataclass, field
from typing import Any

SQLITE_SCHEME = "sqlite://"
HOSTS_CHOICES = (
    "replica_acks",
    *("archive_url", "archive_after"),
    *("tls_cert", "tls_key", "trusted_proxies", "unlimited_networks", "limit_scale"),
    *("metrics_host", "log_level", "public_url", "private_webhooks"),
    *("backup_every", "backup_folder", "backup_keep"),
    *("store_maxmemory", "prometheus_targets", "workers_rest_after"),
)
"""What `farside serve` takes from the host, and passes on to its services unchanged."""


def _setting(default: Any, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


def flag_of(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def variable_of(setting: str) -> str:
    return "FARSIDE_" + setting.upper()


@dataclass(frozen=True)
class Settings:
    name: str = _setting("", "This instance's name. One that restarts under its name gets its leases back.")
    store_url: str = _setting("redis://127.0.0.1:6379", "The event store: a Redis, Sentinels or a cluster.")
    replica_acks: int = _setting(0, "Show nobody a write until this many replicas have it on disk.")
    broker_url: str = _setting("redis://127.0.0.1:6380", "The Celery broker: a second Redis.")
    archive_url: str = _setting(
        "", "The archive: postgresql://... or sqlite:///FULL/PATH. `serve` has its own."
    )
    archive_after: float = _setting(
        86_400.0, "How long after its end a match is archived: seconds, or as 2h or 3d."
    )
    host: str = _setting("127.0.0.1", "The address to listen on.")
    port: int = _setting(8000, "The gateway's HTTP and WebSocket port.")
    grpc_port: int = _setting(0, "The gRPC port. 0 takes a free one.")
    share_ports: bool = _setting(False, "Let gateways on one Linux machine listen on the same ports.")
    tls_cert: str = _setting("", "A PEM certificate chain. With it, both public ports speak only TLS.")
    tls_key: str = _setting("", "The certificate's PEM key, with no passphrase.")
    local_port: int = _setting(0, "A plain HTTP port on loopback, for this machine's tools when TLS is on.")
    trusted_proxies: str = _setting("", "With commas: networks whose X-Forwarded-For is believed.")
    unlimited_networks: str = _setting("127.0.0.0/8,::1", "Networks free of per-client limits, or `none`.")
    limit_scale: float = _setting(1.0, "Multiplies the gateway's per-client rates and counts.")
    advertise: str = _setting("", "HOST[:PORT] by which other services reach this one. Default: its own.")
    internal_token: str = _setting("", "The secret that internal gRPC calls carry. Needed off loopback.")
    metrics_host: str = _setting("127.0.0.1", "The address to serve Prometheus metrics on.")
    metrics_port: int = _setting(0, "The metrics port. 0 serves none.")
    prometheus_targets: str = _setting(
        "", "A file, for any user to read, in which to list the metrics ports."
    )
    log_level: str = _setting("info", "debug, info, warning or error.")
    games: str = _setting("", "With commas: a worker's games (default: all), or those that /healthz needs.")
    queues: str = _setting("moves,side,slow", "A rules worker's queues, with commas.")
    workers_rest_after: float = _setting(
        30.0, "Seconds with no job until a worker of `serve` rests. 0 is never."
    )
    public_url: str = _setting("", "The server's address as players know it, for links in notices.")
    private_webhooks: str = _setting("", "Private networks that webhooks may reach, such as 10.0.0.0/8.")
    store_folder: str = _setting("", "Where the store keeps its files. With it, services name a full disk.")
    store_maxmemory: str = _setting("", "The most memory that our store may use, such as 512mb or 2gb.")
    backup_every: float = _setting(
        0.0, "Time between backups, such as 6h. Default: none, or 1d with a folder."
    )
    backup_folder: str = _setting("", "Where those go, best on another disk. Default: `backups` in --data.")
    backup_keep: int = _setting(7, "How many of those backups to keep.")
    dev_folder: str = _setting("", "Only for `farside dev`, which sets it: it lets callers choose seeds.")

    @property
    def backup_every_s(self) -> float:
        return self.backup_every or (86_400 if self.backup_folder else 0)

    @property
    def game_ids(self) -> list[str]:
        return [game.strip() for game in self.games.split(",") if game.strip()]
