"""Network addresses, and the lists of them that settings hold."""

import ipaddress
from collections.abc import Iterable

IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address
Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def read_networks(listed: str) -> list[Network]:
    """Networks or single addresses with commas between, or "none". Raises ValueError."""
    names = [name.strip() for name in listed.split(",")]
    return [ipaddress.ip_network(name, strict=False) for name in names if name.lower() not in ("", "none")]


def read_address(text: str) -> IpAddress | None:
    """An address as a socket or a proxy gives it: perhaps in brackets, with a port, or as IPv4 in IPv6."""
    text = text.strip()
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_among(address: IpAddress | None, networks: Iterable[Network]) -> bool:
    return address is not None and any(address in network for network in networks)
