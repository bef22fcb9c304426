"""The queue of webhooks and notices that wait to be sent."""

import hashlib
from typing import NamedTuple

import msgspec

from farside.runtime.process import now_ms
from farside.store import streams
from farside.store.connection import Script, Store

PREFIX = "farside:{outbound}:"
QUEUE = PREFIX + "queue"
PUSH_KEY = PREFIX + "push-key"
"""Every Web Push subscription is tied to it, so it is never replaced."""
QUEUED_MAX = 50_000
PER_URL_AN_HOUR_MAX = 10_000
KEPT_S = 86_400
ID_KEPT_S = 7 * 86_400
TROUBLE_KEPT_S = 90 * 86_400

_ENQUEUE = Script("enqueue")
_CLAIM = Script("claim", flags="allow-oom")


class Delivery(msgspec.Struct):
    url: str
    body: bytes
    content_type: str = "application/json"
    secret: str = ""
    attempts: int = 0
    headers: dict[str, str] = {}
    owner: str = ""
    """The player whose push subscription the URL is."""
    until_ms: int = 0
    """If set, it isn't worth sending after this."""
    service: str = ""
    """One of discord, slack and ntfy, whose answers have meanings of their own."""
    queued_ms: int = 0
    waits: int = 0
    """How often the receiver has put it off, and said until when."""
    after: str = ""
    """The id of a delivery that must have left the queue first."""


class Trouble(msgspec.Struct):
    """Why a URL's latest delivery failed."""

    sentence: str
    is_dead: bool = False


class Pause(msgspec.Struct):
    until_ms: int
    cause: str


class ReceiverState(NamedTuple):
    trouble: Trouble | None
    pause: Pause | None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


async def push_key(store: Store, if_none: bytes) -> bytes:
    return bytes(await store.call("SET", PUSH_KEY, if_none, "NX", "GET") or if_none)


async def has_queued(store: Store, delivery_id: str) -> bool:
    return bool(await store.call("EXISTS", f"{PREFIX}seen:{_digest(delivery_id)}"))


async def is_waiting(store: Store, delivery_id: str) -> bool:
    return bool(await store.call("EXISTS", PREFIX + _digest(delivery_id)))


async def enqueue(store: Store, delivery_id: str, delivery: Delivery) -> bool:
    """False means that it was dropped, at a bound."""
    name = _digest(delivery_id)
    keys = [QUEUE, PREFIX + name, f"{PREFIX}seen:{name}", f"{PREFIX}count:{_digest(delivery.url)}"]
    limits = KEPT_S, ID_KEPT_S, QUEUED_MAX, PER_URL_AN_HOUR_MAX
    return bool(await store.script(_ENQUEUE, keys, name, msgspec.json.encode(delivery), now_ms(), *limits))


async def claim(store: Store, count: int, for_ms: int) -> dict[str, Delivery]:
    """Some that are due, by name. No other instance gets them for that long."""
    now = now_ms()
    names = [each.decode() for each in await store.script(_CLAIM, [QUEUE], now, now + for_ms, count)]
    found = dict(zip(names, await store.calls([("GET", PREFIX + name) for name in names]), strict=True))
    await store.calls([("ZREM", QUEUE, name) for name in names if found[name] is None])
    return {name: msgspec.json.decode(stored, type=Delivery) for name, stored in found.items() if stored}


async def postpone(store: Store, name: str, delivery: Delivery, after_ms: int) -> None:
    again = ("SET", PREFIX + name, msgspec.json.encode(delivery), "XX", "KEEPTTL")
    await streams.atomically(store, PREFIX, [again, ("ZADD", QUEUE, "XX", now_ms() + after_ms, name)])


async def release(store: Store, name: str, after_ms: int) -> None:
    """Gives up a claim that wasn't used."""
    await store.call("ZADD", QUEUE, "XX", now_ms() + after_ms, name)


async def remove(store: Store, name: str) -> None:
    await streams.atomically(store, PREFIX, [("DEL", PREFIX + name), ("ZREM", QUEUE, name)])


def _trouble_key(url: str) -> str:
    return f"{PREFIX}trouble:{_digest(url)}"


def _pause_key(scope: str) -> str:
    return f"{PREFIX}pause:{_digest(scope)}"


async def receiver_state(store: Store, url: str, allowance: str) -> ReceiverState:
    trouble, *stored = await store.call("MGET", _trouble_key(url), _pause_key(url), _pause_key(allowance))
    pauses = [msgspec.json.decode(each, type=Pause) for each in stored if each]
    return ReceiverState(
        msgspec.json.decode(trouble, type=Trouble) if trouble else None,
        max(pauses, key=lambda each: each.until_ms, default=None),
    )


async def pause(store: Store, scope: str, wanted: Pause) -> None:
    """The scope is a URL, or the name of an allowance that several share."""
    await store.call("SET", _pause_key(scope), msgspec.json.encode(wanted), "PXAT", wanted.until_ms)


async def set_trouble(store: Store, url: str, trouble: Trouble) -> None:
    await store.call("SET", _trouble_key(url), msgspec.json.encode(trouble), "EX", TROUBLE_KEPT_S)


async def clear_trouble(store: Store, url: str) -> None:
    await store.call("DEL", _trouble_key(url))


async def trouble_with(store: Store, url: str) -> str:
    """A sentence for the URL's owner, or nothing if its latest delivery arrived."""
    stored = url and await store.call("GET", _trouble_key(url))
    return msgspec.json.decode(stored, type=Trouble).sentence if stored else ""
