"""Webhooks and notices. They are queued in the store and sent by any instance, so they hold nothing up."""

import asyncio
import hashlib
import hmac
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

import aiohttp
from aiohttp.abc import ResolveResult

from farside.league import metrics
from farside.league.core import addresses, receivers
from farside.league.core.receivers import Verdict, clock_time
from farside.runtime import rest
from farside.runtime.networks import Network
from farside.runtime.process import now_ms, spawn
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import deliveries
from farside.store.league.deliveries import Delivery, Pause, Trouble

RETRY_AFTER_S = (1, 5, 30, 120, 600, 1800)
WAITS_MAX = 30
"""Waits that a receiver asks for. They use up no retry, so that a burst gets through a rate limit."""
QUIET_PAUSE_MS_MAX = 60_000
"""The owner is told of a longer pause."""
ATTEMPT_S_MAX = 10
ANSWER_BYTES_MAX = 4_096
BODY_BYTES_MAX = 2**20
SENDING_MAX = 64
SENDING_PER_URL_MAX = 4
TRIAL_S_MAX = 7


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

    async def accept_url(self, url: str) -> str:
        """Checks a URL that its owner is saving, and gives it another chance if it had failed."""
        url = self.check_url(url)
        await deliveries.clear_trouble(self._store, url)
        return url

    async def deliver(self, delivery_id: str, delivery: Delivery) -> bool:
        """Queues a POST, signed if there is a secret. False means that it was dropped, at a bound.

        A repeat of an id within a week changes nothing. The receiver can still get it twice, if its answer is
        lost, and can tell by the Farside-Delivery header.
        """
        delivery.service = delivery.service or receivers.service_of(delivery.url) or ""
        delivery.queued_ms = now_ms()
        fits = len(delivery.body) <= BODY_BYTES_MAX
        queued = fits and await deliveries.enqueue(self._store, delivery_id, delivery)
        if not queued:
            metrics.DELIVERIES.labels("dropped").inc()
            cause = "too many were waiting" if fits else "it was too large"
            await self._tell(delivery, Trouble(f"A message was dropped at {clock_time(now_ms())}: {cause}."))
        return queued

    async def try_out(self, delivery_id: str, delivery: Delivery) -> str:
        """Queues a delivery and waits for it. Gives a sentence on why it hasn't arrived, or else nothing."""
        await deliveries.clear_trouble(self._store, delivery.url)
        delivery.until_ms = now_ms() + 1000 * TRIAL_S_MAX
        await self.deliver(delivery_id, delivery)
        rest.stir()
        while now_ms() < delivery.until_ms:
            is_waiting = await deliveries.is_waiting(self._store, delivery_id)
            if (trouble := await deliveries.trouble_with(self._store, delivery.url)) or not is_waiting:
                return trouble
            await asyncio.sleep(0.1)
        return f"It hadn't arrived after {TRIAL_S_MAX} s. The receiver is slow, or others are ahead of it."

    async def send_due(self) -> None:
        due = await deliveries.claim(self._store, SENDING_MAX - self._sending.total(), 2_000 * ATTEMPT_S_MAX)
        for name, delivery in sorted(due.items(), key=lambda each: each[1].queued_ms):
            rest.stir()
            # A chat service's answer says whether the next message may follow.
            if self._sending[delivery.url] >= (1 if delivery.service else SENDING_PER_URL_MAX):
                # One slow receiver must not take every place.
                await deliveries.release(self._store, name, 200)
            else:
                self._sending[delivery.url] += 1
                spawn(self._send(name, delivery))

    async def close(self) -> None:
        await self._session.close()

    async def _send(self, name: str, delivery: Delivery) -> None:
        try:
            # If the store is away, the claim lapses and the delivery comes round again.
            with suppress(Refusal):
                await self._send_if_allowed(name, delivery)
        finally:
            self._sending -= Counter([delivery.url])

    async def _send_if_allowed(self, name: str, delivery: Delivery) -> None:
        allowance = receivers.allowance_of(delivery.service, delivery.url)
        trouble, pause = await deliveries.receiver_state(self._store, delivery.url, allowance)
        if (trouble and trouble.is_dead) or 0 < delivery.until_ms < now_ms():
            await self._end(name, "abandoned")
            return
        if pause:
            await self._put_off(name, delivery, pause)
            return
        if delivery.after and await deliveries.is_waiting(self._store, delivery.after):
            await deliveries.release(
                self._store, name, 200 if now_ms() - delivery.queued_ms < 60_000 else 5_000
            )
            return
        verdict = await self._attempt(name, delivery)
        if verdict.pause_ms:
            pause = Pause(now_ms() + verdict.pause_ms, verdict.cause or "The receiver's limit was reached")
            await deliveries.pause(self._store, allowance if verdict.pauses_all else delivery.url, pause)
        if verdict.outcome == "retried":
            await self._retry(name, delivery, verdict, pause)
            return
        if verdict.outcome == "dead":
            advice = "Nothing more is sent until the address is saved again."
            await self._tell(delivery, Trouble(f"{_failure(verdict.cause)} {advice}", is_dead=True))
        elif verdict.outcome != "delivered":
            await self._tell(delivery, Trouble(_failure(verdict.cause)))
        elif trouble:
            await deliveries.clear_trouble(self._store, delivery.url)
        await self._end(name, "delivered" if verdict.outcome == "delivered" else "refused")

    async def _retry(self, name: str, delivery: Delivery, verdict: Verdict, pause: Pause | None) -> None:
        if pause and delivery.waits < WAITS_MAX:
            delivery.waits += 1
            metrics.DELIVERIES.labels("retried").inc()
            await self._put_off(name, delivery, pause)
        elif delivery.attempts < len(RETRY_AFTER_S):
            after_ms = 1000 * RETRY_AFTER_S[delivery.attempts]
            delivery.attempts += 1
            metrics.DELIVERIES.labels("retried").inc()
            await self._tell(delivery, Trouble(_failure(verdict.cause)))
            await deliveries.postpone(self._store, name, delivery, after_ms)
        else:
            await self._tell(delivery, Trouble(f"{_failure(verdict.cause)} It was given up."))
            await self._end(name, "abandoned")

    async def _put_off(self, name: str, delivery: Delivery, pause: Pause) -> None:
        wait_ms, is_too_late = pause.until_ms - now_ms(), 0 < delivery.until_ms < pause.until_ms
        if is_too_late or wait_ms > QUIET_PAUSE_MS_MAX:
            sentence = f"{_failure(pause.cause)} Nothing is sent before {clock_time(pause.until_ms)}."
            await self._tell(delivery, Trouble(sentence))
        if is_too_late:
            await self._end(name, "abandoned")
        else:
            await deliveries.postpone(self._store, name, delivery, wait_ms)

    async def _end(self, name: str, outcome: str) -> None:
        metrics.DELIVERIES.labels(outcome).inc()
        await deliveries.remove(self._store, name)

    async def _tell(self, delivery: Delivery, trouble: Trouble) -> None:
        # Nobody types a push subscription's URL, so nobody could mend it.
        if not delivery.owner:
            await deliveries.set_trouble(self._store, delivery.url, trouble)

    async def _attempt(self, name: str, delivery: Delivery) -> Verdict:
        headers = {**delivery.headers, "Content-Type": delivery.content_type, "Farside-Delivery": name}
        if delivery.secret:
            headers["Farside-Signature"] = signature(delivery.secret, now_ms() // 1000, delivery.body)
        try:
            url = addresses.checked_url(delivery.url, self._allowed)
            if delivery.service == "discord":
                # Otherwise Discord answers before it knows whether it will take the message.
                url = url.update_query(wait="true")
            async with self._session.post(
                url, data=delivery.body, headers=headers, allow_redirects=False
            ) as answer:
                body = await answer.content.read(ANSWER_BYTES_MAX) if answer.status >= 400 else b""
        except (Refusal, ValueError):
            return Verdict("refused", "The address is private, or can't be used")
        except aiohttp.ClientSSLError:
            return Verdict("retried", "The receiver's TLS certificate or set-up was not accepted")
        except (aiohttp.ClientError, OSError):
            return Verdict("retried", "The address didn't answer")
        if answer.status in (404, 410) and delivery.owner and self.on_gone:
            await self.on_gone(delivery.owner, delivery.url)
        return receivers.judge(delivery.service, answer.status, answer.headers, body, now_ms())


def _failure(cause: str) -> str:
    return f"A message failed at {clock_time(now_ms())}. {cause}."
