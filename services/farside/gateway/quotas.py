"""Who a client is, and how much it may still do. Each gateway counts for itself.

A club shares one address, so an address may do far more than a player. docs/limits.md has the table.
"""

import ipaddress
import math
from collections.abc import Sequence
from time import monotonic
from typing import NamedTuple
from weakref import WeakValueDictionary

from google.protobuf.message import Message

from farside.gateway import metrics
from farside.runtime.cache import BoundedCache
from farside.runtime.logs import Log
from farside.runtime.networks import IpAddress, is_among, read_address, read_networks
from farside.runtime.public_api import Method
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings

REQUESTS_A_SECOND_PER_PLAYER_MAX = 200
REQUESTS_A_SECOND_PER_ADDRESS_MAX = 2_000
BURST_S = 10
"""A client that has been quiet may spend this many seconds' worth of requests at once."""
AN_HOUR_PER_ADDRESS_MAX = {"guests": 2_000, "entrants": 10_000, "matches": 20_000}
"""By the quota that a call names in its proto."""
CONNECTIONS_PER_ADDRESS_MAX = 5_000
STREAMS_PER_ADDRESS_MAX = 10_000
REMEMBERED_CLIENTS_MAX = 100_000
IPV6_CLIENT_BITS = 64
"""One subscriber gets at least a whole network of this size."""

FORWARDED_FOR = "x-forwarded-for"
FORWARDING_HEADERS = (FORWARDED_FOR, "forwarded", "x-real-ip")

log = Log(__name__)


def over_limit(limit: str, message: str, code: str = "too_many") -> Refusal:
    metrics.LIMITED[limit].inc()
    return Refusal(code, message)


def scaled(most: int, scale: float) -> int:
    return max(1, round(most * scale))


class TokenBucket:
    """`most` at once, growing back evenly over `period_s`. It keeps only the time when it is whole again."""

    __slots__ = ("_each_s", "_period_s", "_whole_at")

    def __init__(self, most: int, period_s: float) -> None:
        self._each_s, self._period_s, self._whole_at = period_s / most, period_s, 0.0

    def take(self, now: float, count: int = 1) -> float:
        """0 if it is granted, or else the seconds until it would be."""
        owed_s = (self._whole_at - now if self._whole_at > now else 0.0) + count * self._each_s
        if owed_s > self._period_s + self._each_s / 1000:
            return owed_s - self._period_s
        self._whole_at = now + owed_s
        return 0.0


class OpenLimit:
    """Things that are held open, up to a limit."""

    __slots__ = ("_held", "_most", "_what")

    def __init__(self, what: str, most: int) -> None:
        self._what, self._most, self._held = what, most, 0

    def hold(self) -> None:
        if self._held >= self._most:
            raise over_limit(self._what, f"One address may have at most {self._most} {self._what} open.")
        self._held += 1

    def release(self) -> None:
        self._held -= 1


class ClientQuota:
    """One address that is subject to limits."""

    def __init__(self, address: str, scale: float, players: BoundedCache[str, TokenBucket]) -> None:
        self.address = address
        self.connections = OpenLimit("connections", scaled(CONNECTIONS_PER_ADDRESS_MAX, scale))
        self.streams = OpenLimit("streams", scaled(STREAMS_PER_ADDRESS_MAX, scale))
        self._scale = scale
        self._players = players
        self._requests = TokenBucket(scaled(REQUESTS_A_SECOND_PER_ADDRESS_MAX * BURST_S, scale), BURST_S)
        self._hourly: dict[str, TokenBucket] = {}

    def request(self, player_id: str | None) -> None:
        """A player's own share goes first, so that one runaway script can't use up their club's."""
        now = monotonic()
        if player_id:
            if (own := self._players.get(player_id)) is None:
                own = TokenBucket(scaled(REQUESTS_A_SECOND_PER_PLAYER_MAX * BURST_S, self._scale), BURST_S)
                self._players.put(player_id, own)
            if own.take(now):
                raise over_limit("requests", "You are sending too fast. Try again in a moment.", "slow_down")
        if self._requests.take(now):
            raise over_limit("requests", "Your address sends too fast. Try again in a moment.", "slow_down")

    def charge(self, method: Method, request: Message) -> None:
        if not method.quota:
            return
        most = scaled(AN_HOUR_PER_ADDRESS_MAX[method.quota], self._scale)
        bucket = self._hourly.setdefault(method.quota, TokenBucket(most, 3600))
        # What is too large ever to be granted takes all there is, and is left to its own call's limits.
        if wait_s := bucket.take(monotonic(), min(method.quota_cost(request), most)):
            raise over_limit(
                method.quota,
                f"One address may make at most {most} {method.quota} an hour. "
                f"Try again in {math.ceil(wait_s)} s.",
            )


class _Peer(NamedTuple):
    address: IpAddress | None
    is_proxy: bool
    is_unlimited: bool


class Quotas:
    def __init__(self, settings: Settings) -> None:
        self._scale = settings.limit_scale
        self._proxies = read_networks(settings.trusted_proxies)
        self._unlimited = read_networks(settings.unlimited_networks)
        # A proxy on loopback that names no client would otherwise free the whole world of limits.
        self._frees_proxies = settings.unlimited_networks != Settings.unlimited_networks
        self._has_warned = False
        self._peers: BoundedCache[str, _Peer] = BoundedCache(REMEMBERED_CLIENTS_MAX)
        self._players: BoundedCache[str, TokenBucket] = BoundedCache(REMEMBERED_CLIENTS_MAX)
        # A client is kept while it has anything open, and after that for as long as it is recent.
        self._quotas: WeakValueDictionary[IpAddress | None, ClientQuota] = WeakValueDictionary()
        self._recent: BoundedCache[IpAddress | None, ClientQuota] = BoundedCache(REMEMBERED_CLIENTS_MAX)

    def at(self, peer: str) -> ClientQuota | None:
        """Whose a new connection is. None if that is free of limits, or a proxy's and so not known yet."""
        found = self._peer(peer)
        return None if found.is_proxy or found.is_unlimited else self._client(found.address)

    def asking(self, peer: str, forwarded_for: Sequence[str] | None) -> ClientQuota | None:
        """None for one free of limits. `forwarded_for` is None if it forwards for nobody."""
        found = self._peer(peer)
        if forwarded_for is None and found.is_unlimited:
            return None
        if found.is_proxy and not forwarded_for and not self._has_warned:
            self._has_warned = True
            log.warning(
                "a trusted proxy's address sent no X-Forwarded-For: such calls share one client's limits"
            )
        # Each proxy adds to the right. All that is left of the first stranger is that stranger's own claim.
        for hop in reversed(",".join(forwarded_for or ()).split(",")):
            if not found.is_proxy or (nearer := self._peer(hop[-64:])).address is None:
                break
            found = nearer
        return self._client(found.address)

    def is_proxy(self, peer: str) -> bool:
        return self._peer(peer).is_proxy

    def _peer(self, text: str) -> _Peer:
        if (peer := self._peers.get(text)) is None:
            address = read_address(text)
            is_proxy = is_among(address, self._proxies)
            is_unlimited = is_among(address, self._unlimited) and (self._frees_proxies or not is_proxy)
            peer = _Peer(address, is_proxy, is_unlimited)
            self._peers.put(text, peer)
        return peer

    def _client(self, address: IpAddress | None) -> ClientQuota:
        if address and address.version == 6 and not address.is_loopback:
            spare_bits = 128 - IPV6_CLIENT_BITS
            address = ipaddress.IPv6Address(int(address) >> spare_bits << spare_bits)
        if (client := self._recent.get(address)) is None:
            client = self._quotas.get(address) or ClientQuota(
                str(address or "unknown"), self._scale, self._players
            )
            self._quotas[address] = client
            self._recent.put(address, client)
        return client
