"""Webhooks and notices. They are queued in the store and sent by any instance, so they hold nothing up."""

import hashlib
import hmac
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import aiohttp
from aiohttp.abc import ResolveResult

from farside.league import metrics
from farside.league.core import addresses
from farside.runtime.networks import Network
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import deliveries
from farside.store.league.deliveries import Delivery

RETRY_AFTER_S = (1, 5, 30, 120, 600, 1800)
ATTEMPT_S_MAX = 10
BODY_BYTES_MAX = 2**20
SENDING_MAX = 64
SENDING_PER_URL_MAX = 4


def signature(secret: str, timestamp: int, body: bytes) -> str:
    """The Farside-Signature header. The time is signed too, so that a receiver can refuse a replay."""
    digest = hmac.new(secret.encode(), b"%d.%b" % (timestamp, body), hashlib.sha256).hexdigest()
    return f"t={timestamp},v1={digest}"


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
        self.on_gone: Callable[[str, str], Awaitable[None]] | None = None
        """It is given the owner and the URL of a push subscription that its service no longer knows."""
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

    async def deliver(self, delivery_id: str, delivery: Delivery) -> bool:
        """Queues a POST, signed if there is a secret. False means that it was dropped, at a bound.

        A repeat of an id within a week changes nothing. The receiver can still get it twice, if its answer is
        lost, and can tell by the Farside-Delivery header.
        """
        fits = len(delivery.body) <= BODY_BYTES_MAX
        queued = fits and await deliveries.enqueue(self._store, delivery_id, delivery)
        if not queued:
            metrics.DELIVERIES.labels("dropped").inc()
        return queued

    async def send_due(self) -> None:
        due = await deliveries.claim(self._store, SENDING_MAX - self._sending.total(), 2_000 * ATTEMPT_S_MAX)
        for name, delivery in due.items():
            if self._sending[delivery.url] >= SENDING_PER_URL_MAX:
                # One slow receiver must not take every place.
                await deliveries.release(self._store, name, 200)
            else:
                self._sending[delivery.url] += 1
                spawn(self._send(name, delivery))

    async def close(self) -> None:
        await self._session.close()

    async def _send(self, name: str, delivery: Delivery) -> None:
        try:
            outcome = await self._attempt(name, delivery)
        finally:
            self._sending -= Counter([delivery.url])
        if outcome == "retried" and delivery.attempts == len(RETRY_AFTER_S):
            outcome = "abandoned"
        metrics.DELIVERIES.labels(outcome).inc()
        with suppress(Refusal):
            if outcome == "retried":
                after_ms = 1000 * RETRY_AFTER_S[delivery.attempts]
                delivery.attempts += 1
                await deliveries.postpone(self._store, name, delivery, after_ms)
            else:
                await deliveries.remove(self._store, name)

    async def _attempt(self, name: str, delivery: Delivery) -> str:
        if 0 < delivery.until_ms < now_ms():
            return "abandoned"
        headers = {**delivery.headers, "Content-Type": delivery.content_type, "Farside-Delivery": name}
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
        if status in (404, 410) and delivery.owner and self.on_gone:
            with suppress(Refusal):
                await self.on_gone(delivery.owner, delivery.url)
        if status >= 500 or status in (408, 429):
            return "retried"
        return "delivered" if 200 <= status < 300 else "refused"
