"""Where a server is, and how to get there."""

import ipaddress
import re
import ssl
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

_SECURE = {"http": False, "https": True, "ws": False, "wss": True, "grpc": False, "grpcs": True}
_CERTIFICATE = re.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    prefix: str
    secure: bool
    is_grpc: bool
    """The port is the gRPC one, not the one for HTTP and WebSocket."""
    authorities: str = field(default="", repr=False)
    """PEM certificates to trust in place of the system's."""

    @classmethod
    def parse(cls, url: str) -> "Address":
        url = url.strip()
        wrong = ValueError(f"{url!r} isn't a server's address, such as http://127.0.0.1:8000.")
        try:
            parts = urlsplit(url if "://" in url else f"http://{url}")
            port = parts.port
            (parts.hostname or "").encode("idna")
        except ValueError:
            raise wrong from None
        if parts.scheme not in _SECURE or not parts.hostname or " " in url or not url.isprintable():
            raise wrong
        secure = _SECURE[parts.scheme]
        port = (443 if secure else 80) if port is None else port
        return cls(parts.hostname, port, parts.path.rstrip("/"), secure, parts.scheme.startswith("grpc"))

    def trusting(self, ca_file: str | None) -> "Address":
        if not (ca_file and self.secure):
            return self
        try:
            text = Path(ca_file).expanduser().read_text(errors="replace")
            authorities = "".join(f"{each}\n" for each in _CERTIFICATE.findall(text))
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=authorities)
        except (ssl.SSLError, ValueError):
            raise ValueError(f"{ca_file} holds no PEM certificate.") from None
        except OSError as error:
            raise ValueError(f"Can't read {ca_file}: {error.strerror}.") from None
        return replace(self, authorities=authorities)

    @property
    def is_loopback(self) -> bool:
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            return self.host == "localhost" or self.host.endswith(".localhost")
        return address.is_loopback or address.is_unspecified

    def at_port(self, port: int) -> str:
        return f"[{self.host}]:{port}" if ":" in self.host else f"{self.host}:{port}"

    def proxy(self) -> str | None:
        """The environment's proxy for this server. Loopback never has one."""
        if self.is_loopback:
            return None
        from urllib.request import getproxies, proxy_bypass

        return None if proxy_bypass(self.host) else getproxies().get("https" if self.secure else "http")

    def __str__(self) -> str:
        scheme = ("grpc" if self.is_grpc else "http") + "s" * self.secure
        return f"{scheme}://{self.at_port(self.port)}{self.prefix}"
