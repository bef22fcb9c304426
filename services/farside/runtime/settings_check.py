"""What can be seen to be wrong with settings before anything is started or dialled."""

import math
import re
import ssl
from collections.abc import Iterator

from farside.runtime.networks import is_loopback, read_networks
from farside.runtime.redis_url import RedisUrl
from farside.runtime.settings import SQLITE_SCHEME, Settings, flag_of

LOG_LEVELS = ("debug", "info", "warning", "error")
_MEMORY_SIZE = re.compile(r"[1-9]\d{0,5}gb?|[1-9]\d{1,8}mb?|[1-9]\d{7,14}", re.IGNORECASE | re.ASCII)
BACKUP_EVERY_S_MAX = 366 * 86_400
_ARCHIVE_SCHEMES = ("postgresql://", "postgres://", SQLITE_SCHEME + "/")
REPLICA_ACKS_MAX = 64


def faults_of(settings: Settings) -> Iterator[str]:
    """A sentence for each. None quotes a URL, which may hold a password."""
    if settings.log_level.lower() not in LOG_LEVELS:
        yield f"{flag_of('log_level')} must be one of {', '.join(LOG_LEVELS)}."
    for name in ("port", "grpc_port", "metrics_port", "local_port"):
        if not 0 <= getattr(settings, name) <= 65535:
            yield f"{flag_of(name)} must be from 0 to 65535."
    for name in ("trusted_proxies", "unlimited_networks", "private_webhooks"):
        try:
            read_networks(getattr(settings, name))
        except ValueError as error:
            yield f"{flag_of(name)} must list networks, with commas: {error}."
    if not (math.isfinite(settings.limit_scale) and settings.limit_scale > 0):
        yield f"{flag_of('limit_scale')} must be a number above 0."
    if settings.backup_every and not 1 <= settings.backup_every <= BACKUP_EVERY_S_MAX:
        yield f"{flag_of('backup_every')} must be from 1 second to a year ({BACKUP_EVERY_S_MAX} seconds)."
    if not settings.workers_rest_after >= 0:
        yield f"{flag_of('workers_rest_after')} must be a number of seconds, from 0 up."
    if settings.backup_keep < 1:
        yield f"{flag_of('backup_keep')} must be at least 1."
    if settings.store_maxmemory and not _MEMORY_SIZE.fullmatch(settings.store_maxmemory):
        yield f"{flag_of('store_maxmemory')} must be a size from 10mb up, such as 512mb or 2gb."
    if not (settings.internal_token.isascii() and settings.internal_token.isprintable()):
        yield f"{flag_of('internal_token')} must be printable ASCII, as gRPC carries nothing else."
    if not 0 <= settings.replica_acks <= REPLICA_ACKS_MAX:
        yield f"{flag_of('replica_acks')} must be from 0 to {REPLICA_ACKS_MAX}."
    for name in ("store_url", "broker_url"):
        if fault := _redis_fault(getattr(settings, name), is_single=name == "broker_url"):
            yield f"{flag_of(name)} {fault}"
    if not (math.isfinite(settings.archive_after) and 0 <= settings.archive_after <= 1e12):
        yield f"{flag_of('archive_after')} must be a number of seconds, from 0 up."
    if settings.archive_url and not settings.archive_url.startswith(_ARCHIVE_SCHEMES):
        yield (
            f"{flag_of('archive_url')} must be like postgresql://user:password@host/database, "
            "or sqlite:///full/path/to/file."
        )
    try:
        tls_context(settings)
    except ValueError as error:
        yield str(error)


def _redis_fault(text: str, *, is_single: bool) -> str:
    try:
        url = RedisUrl.read(text)
        url.tls_context()
    except ValueError as error:
        return str(error)
    if is_single and url.kind != "single":
        return "must name one Redis. The broker keeps nothing, so it needs no replica and no cluster."
    if url.password or "ssl_certfile" in url.tls or all(is_loopback(host) for host, _ in url.places):
        return ""
    return "names a Redis off loopback, so it needs a password: redis://:password@host:6379."


def tls_context(settings: Settings) -> ssl.SSLContext | None:
    """For the public ports, if it has a certificate. Raises ValueError with a sentence for the host."""
    if not (settings.tls_cert or settings.tls_key):
        return None
    if not (settings.tls_cert and settings.tls_key):
        raise ValueError(f"TLS needs both {flag_of('tls_cert')} and {flag_of('tls_key')}.")
    for name in ("tls_cert", "tls_key"):
        try:
            with open(getattr(settings, name), "rb"):
                pass
        except OSError as error:
            raise ValueError(f"Can't read {flag_of(name)}, {error.filename}: {error.strerror}.") from None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        # With no password at all, OpenSSL would stop and ask the terminal for one.
        context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError:
        raise ValueError(
            f"{flag_of('tls_cert')} and {flag_of('tls_key')} must be a PEM certificate and its own key, "
            "with no passphrase."
        ) from None
    return context
