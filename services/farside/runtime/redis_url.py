"""The URL of a store or a broker: one Redis, a primary that Sentinels name, or a cluster."""

import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Self
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from farside.runtime.networks import authority

Kind = Literal["single", "sentinel", "cluster"]
Place = tuple[str, int]
"""A host and a port."""

_KINDS: Mapping[str, Kind] = {"": "single", "+sentinel": "sentinel", "+cluster": "cluster"}
_TLS_FILES = ("ssl_ca_certs", "ssl_ca_path", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_ca_data", "ssl_password", "ssl_cert_reqs", "ssl_check_hostname")
_FORM = "must be a Redis URL, such as redis://:password@host:6379."


@dataclass(frozen=True, repr=False)
class RedisUrl:
    kind: Kind = "single"
    places: tuple[Place, ...] = ()
    """Of the Redis, of its Sentinels, or of some nodes of its cluster."""
    socket_path: str = ""
    name: str = ""
    """What the Sentinels call the primary."""
    database: int = 0
    username: str = ""
    password: str = ""
    sentinel_username: str = ""
    sentinel_password: str = ""
    secure: bool = False
    tls: Mapping[str, str] = field(default_factory=dict)
    """As redis-py names and spells them."""

    @classmethod
    def read(cls, url: str) -> Self:
        """Raises ValueError with the rest of a sentence about the flag. It never quotes the URL."""
        scheme, _, rest = url.partition("://")
        base, plus, kind_name = scheme.lower().partition("+")
        kind = _KINDS.get(plus + kind_name)
        if kind is None or base not in ("redis", "rediss", "unix") or (base == "unix" and plus):
            raise ValueError(_FORM)
        rest, _, query = rest.partition("#")[0].partition("?")
        server, _, path = rest.partition("/")
        credentials, _, hosts = server.rpartition("@")
        username, _, password = map(unquote, credentials.partition(":"))
        options = dict(parse_qsl(query))
        name, _, database = path.partition("/") if kind == "sentinel" else ("", "", path)
        if kind == "sentinel" and not name:
            raise ValueError("must name the primary: redis+sentinel://:password@host:26379,host:26379/NAME.")
        try:
            port = 26379 if kind == "sentinel" else 6379
            places = () if base == "unix" else tuple(_place(each, port) for each in hosts.split(","))
            number = int(options.get("db") or (database.strip("/") if places else "") or 0)
        except ValueError:
            raise ValueError(_FORM) from None
        if (kind == "single" and len(places) > 1) or not (places or path):
            raise ValueError(_FORM)
        tls = _tls_options(options)
        if tls and base != "rediss":
            raise ValueError(f"has {min(tls)}, so it must begin with rediss, which turns TLS on.")
        return cls(
            kind=kind,
            places=places,
            socket_path="" if places else unquote("/" + path),
            name=unquote(name),
            database=number,
            username=username or options.get("username", ""),
            password=password or options.get("password", ""),
            sentinel_username=options.get("sentinel_username", ""),
            sentinel_password=options.get("sentinel_password", ""),
            secure=base == "rediss",
            tls=tls,
        )

    def at(self, place: Place) -> Self:
        """One server, with the same password and TLS settings."""
        return replace(self, kind="single", places=(place,), name="")

    def for_redis_py(self) -> str:
        """Of one server."""
        login = f"{quote(self.username, safe='')}:{quote(self.password, safe='')}@"
        query = urlencode({"db": self.database, **self.tls})
        if self.socket_path:
            return f"unix://{login}{quote(self.socket_path)}?{query}"
        return f"{'rediss' if self.secure else 'redis'}://{login}{authority(*self.places[0])}?{query}"

    def tls_context(self) -> ssl.SSLContext | None:
        """It verifies the server unless the URL says not to. Raises ValueError as `read` does."""
        if not self.secure:
            return None
        tls, context = self.tls, ssl.create_default_context()
        context.check_hostname = tls.get("ssl_check_hostname") != "false"
        if tls.get("ssl_cert_reqs") == "none":
            context.verify_mode = ssl.CERT_NONE
        authorities = [tls.get(name) for name in ("ssl_ca_certs", "ssl_ca_path", "ssl_ca_data")]
        try:
            if any(authorities):
                context.load_verify_locations(*authorities)
        except OSError as error:
            raise ValueError(f"has an ssl_ca_certs that can't be used: {_why(error)}.") from None
        try:
            if "ssl_certfile" in tls:
                key, passphrase = tls.get("ssl_keyfile"), tls.get("ssl_password", "")
                context.load_cert_chain(tls["ssl_certfile"], key, passphrase)
        except OSError as error:
            raise ValueError(
                f"has an ssl_certfile or ssl_keyfile that can't be used: {_why(error)}."
            ) from None
        return context


def _place(text: str, default_port: int) -> Place:
    parts = urlsplit("//" + text.strip())
    if parts.port == 0:
        raise ValueError
    host = unquote(parts.hostname or "localhost")
    host.encode("idna")
    return host, parts.port or default_port


def _tls_options(options: Mapping[str, str]) -> dict[str, str]:
    tls = {name: options[name] for name in _TLS_OPTIONS if name in options}
    if "ssl_cert_reqs" in tls:
        # Celery's documentation spells these CERT_NONE and CERT_REQUIRED.
        tls["ssl_cert_reqs"] = tls["ssl_cert_reqs"].lower().removeprefix("cert_")
        if tls["ssl_cert_reqs"] not in ("none", "optional", "required"):
            raise ValueError("must have an ssl_cert_reqs of required, optional or none.")
    is_off = tls.get("ssl_check_hostname", "").lower() in ("0", "f", "false", "n", "no")
    if is_off or tls.get("ssl_cert_reqs") == "none":
        tls["ssl_check_hostname"] = "false"
    return tls


def _why(error: OSError) -> str:
    return "it isn't the PEM that is needed" if isinstance(error, ssl.SSLError) else str(error.strerror)
