"""Where a delivery may go. Anyone can name a URL, so it must not be a way into the host's own network."""

import ipaddress
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, IPv6Network

from yarl import URL

from farside.runtime.networks import Network
from farside.runtime.refusals import Refusal

URL_CHARACTERS_MAX = 2_000

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")


def may_reach(address: str, allowed: Sequence[Network]) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, IPv6Address):
        # An IPv6 address that carries an IPv4 one leads wherever that does.
        ip = IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    if any(ip in network for network in allowed):
        return True
    return ip.is_global and not ip.is_multicast and (isinstance(ip, IPv4Address) or ip in _GLOBAL_UNICAST)


def private_address(host: str) -> Refusal:
    return Refusal(
        "bad_request",
        f"{host[:80]} is a private address. The host can allow it with FARSIDE_PRIVATE_WEBHOOKS.",
    )


def checked_url(text: str, allowed: Sequence[Network]) -> URL:
    """Refuses all that can be refused without resolving the name."""
    try:
        url = URL(text.strip())
        host = url.raw_host or ""
        usable = url.scheme in ("http", "https") and host and url.port and text.strip().isprintable()
    except ValueError:
        usable = False
    if not usable or len(text) > URL_CHARACTERS_MAX:
        raise Refusal(
            "bad_request",
            f"The URL must begin http:// or https://, in at most {URL_CHARACTERS_MAX} characters.",
        )
    # The HTTP library resolves neither of these, so here is the only place to check them.
    if ":" in host or host.replace(".", "").isdigit():
        try:
            reachable = may_reach(host, allowed)
        except ValueError:
            raise Refusal("bad_request", f"{host[:80]} is neither a name nor an address.") from None
        if not reachable:
            raise private_address(host)
    elif host.rstrip(".").rpartition(".")[2] == "localhost" and not may_reach("127.0.0.1", allowed):
        raise private_address(host)
    return url
