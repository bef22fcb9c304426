"""Where a server is, and how to get there."""

import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

_SECURE = {"http": False, "https": True, "ws": False, "wss": True, "grpc": False, "grpcs": True}


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    prefix: str
    secure: bool
    is_grpc: bool
    """The port is the gRPC one, not the one for HTTP and WebSocket."""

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
