"""Webhooks and notices. They are queued in the store and sent by any instance, so they hold nothing up."""

import hashlib
import hmac
import socket
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import aiohttp
import msgspec
from aiohttp.abc import ResolveResult

from farside.league import metrics
from farside.league.core import addresses
from farside.runtime.networks import Network
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.store import streams
from farside.store.connection import Script, Store

PREFIX = "farside:{outbound}:"
QUEUE = PREFIX + "queue"
RETRY_AFTER_S = (1, 5, 30, 120, 600, 1800)
ATTEMPT_S_MAX = 10
QUEUED_MAX = 50_000
PER_URL_AN_HOUR_MAX = 10_000
BODY_BYTES_MAX = 2**20
SENDING_MAX = 64
SENDING_PER_URL_MAX = 4
KEPT_S = 86_400
ID_KEPT_S = 7 * 86_400

_ENQUEUE = Script("enqueue")
_CLAIM = Script("claim", flags="allow-oom")


class _Delivery(msgspec.Struct):
    url: str
    body: bytes
    content_type: str
    secret: str
    attempts: int = 0


def signature(secret: str, timestamp: int, body: bytes) -> str:
    """The Farside-Signature header. The time is signed too, so that a receiver can refuse a replay."""
    digest = hmac.new(secret.encode(), b"%d.%b" % (timestamp, body), hashlib.sha256).hexdigest()
    return f"t={timestamp},v1={digest}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


class _CheckingResolver(aiohttp.ThreadedResolver):
    """The addresses that are checked are the ones connected to, so a name can't change in between."""

    def __init__(self, allowed: Sequence[Network]) -> None:
        super().__init__()
        self._allowed = allowed

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if reachable := [each for each in found if addresses.may_reach(each["host"], self._allowed)]:
            return reachable
        raise addresses.private_address(host)


class Outbound:
    def __init__(self, store: Store, allowed: Sequence[Network]) -> None:
        self._store = store
        self._allowed = allowed
        self._sending: Counter[str] = Counter()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=_CheckingResolver(allowed), limit=SENDING_MAX),
            timeout=aiohttp.ClientTimeout(total=ATTEMPT_S_MAX),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "Farside"},
        )

    def check_url(self, url: str) -> str:
        """For when someone names a URL. Its host is resolved, and checked again, at each delivery."""
        return str(addresses.checked_url(url, self._allowed))

    async def deliver(
        self,
        delivery_id: str,
        url: str,
        body: bytes,
        *,
        secret: str = "",
        content_type: str = "application/json",
    ) -> bool:
        """Queues a POST, signed if there is a secret. False means that it was dropped, at a bound.

        A repeat of an id within a week changes nothing. The receiver can still get it twice, if its answer is
        lost, and can tell by the Farside-Delivery header.
        """
        name = _digest(delivery_id)
        queued = len(body) <= BODY_BYTES_MAX and await self._store.script(
            _ENQUEUE,
            [QUEUE, PREFIX + name, f"{PREFIX}seen:{name}", f"{PREFIX}count:{_digest(url)}"],
            name,
            msgspec.json.encode(_Delivery(url, body, content_type, secret)),
            *(now_ms(), KEPT_S, ID_KEPT_S, QUEUED_MAX, PER_URL_AN_HOUR_MAX),
        )
        if not queued:
            metrics.DELIVERIES.labels("dropped").inc()
        return bool(queued)

    async def send_due(self) -> None:
        room, now = SENDING_MAX - self._sending.total(), now_ms()
        due = await self._store.script(_CLAIM, [QUEUE], now, now + 2_000 * ATTEMPT_S_MAX, room)
        names = [each.decode() for each in due]
        for name, stored in zip(
            names, await self._store.calls([("GET", PREFIX + n) for n in names]), strict=True
        ):
            if stored is None:
                await self._store.call("ZREM", QUEUE, name)
                continue
            delivery = msgspec.json.decode(stored, type=_Delivery)
            if self._sending[delivery.url] >= SENDING_PER_URL_MAX:
                # One slow receiver must not take every place.
                await self._store.call("ZADD", QUEUE, "XX", now + 200, name)
            else:
                self._sending[delivery.url] += 1
                spawn(self._send(name, delivery))

    async def close(self) -> None:
        await self._session.close()

    async def _send(self, name: str, delivery: _Delivery) -> None:
        try:
            outcome = await self._attempt(name, delivery)
        finally:
            self._sending -= Counter([delivery.url])
        if outcome == "retried" and delivery.attempts == len(RETRY_AFTER_S):
            outcome = "abandoned"
        metrics.DELIVERIES.labels(outcome).inc()
        with suppress(Refusal):
            if outcome == "retried":
                due_ms = now_ms() + 1000 * RETRY_AFTER_S[delivery.attempts]
                delivery.attempts += 1
                again = ("SET", PREFIX + name, msgspec.json.encode(delivery), "XX", "KEEPTTL")
                await streams.atomically(self._store, PREFIX, [again, ("ZADD", QUEUE, "XX", due_ms, name)])
            else:
                await streams.atomically(self._store, PREFIX, [("DEL", PREFIX + name), ("ZREM", QUEUE, name)])

    async def _attempt(self, name: str, delivery: _Delivery) -> str:
        headers = {"Content-Type": delivery.content_type, "Farside-Delivery": name}
        if delivery.secret:
            headers["Farside-Signature"] = signature(delivery.secret, now_ms() // 1000, delivery.body)
        try:
            url = addresses.checked_url(delivery.url, self._allowed)
            async with self._session.post(
                url, data=delivery.body, headers=headers, allow_redirects=False
            ) as answer:
                status = answer.status
        except (Refusal, ValueError):
            return "refused"
        except (aiohttp.ClientError, OSError):
            return "retried"
        if status >= 500 or status in (408, 429):
            return "retried"
        return "delivered" if 200 <= status < 300 else "refused"
