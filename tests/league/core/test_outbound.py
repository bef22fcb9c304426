import hashlib
import hmac
import time
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from farside.league.core import outbound
from farside.league.core.addresses import checked_url, may_reach
from farside.league.core.outbound import Outbound
from farside.league.core.receivers import allowance_of, judge
from farside.runtime.networks import read_networks
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.store.connection import Store
from farside.store.league import deliveries
from farside.store.league.deliveries import Delivery
from tests.support.league import receiver
from tests.support.tables import eventually, refusal_of

PRIVATE = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1
255.255.255.255 ::1 :: fe80::1 fd00::1 fec0::1 ff02::1
::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::1""".split()  # noqa: SIM905


# These three call pure functions: nothing is resolved or connected to.
@pytest.mark.parametrize("address", PRIVATE)
def test_a_private_address_is_out_of_reach_however_it_is_written(address):
    assert not may_reach(address, [])


def test_public_addresses_and_those_that_the_host_allows_are_in_reach():
    assert all(
        may_reach(each, []) for each in ("93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34")
    )
    allowed = read_networks("10.0.0.0/8, ::1")
    assert [may_reach(each, allowed) for each in ("10.9.9.9", "::1", "192.168.0.1")] == [True, True, False]


@pytest.mark.parametrize(
    "url",
    ["", "ftp://a.example", "http://", "http://[::1]/", "http://127.1/", "http://2130706433/",
     "http://10.0.0.1/", "http://localhost./", "http://a.example:99999/", "http://a.example/\r\nx",
     "http://a.example/" + "x" * 2000],
)  # fmt: skip
def test_a_url_that_cannot_work_is_refused_when_it_is_named(url):
    with pytest.raises(Refusal):
        checked_url(url, [])


@asynccontextmanager
async def sender(redis_url, allowed="127.0.0.1"):
    store = Store(redis_url)
    sending = Outbound(store, read_networks(allowed))

    async def emptied():
        await sending.send_due()
        return not await store.call("ZCARD", deliveries.QUEUE)

    sending.drain = lambda: eventually(emptied)
    sending.trouble = lambda url: deliveries.trouble_with(store, url)
    yield sending
    await sending.close()
    await store.close()


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr(outbound, "RETRY_AFTER_S", (0, 0, 0))


async def test_a_delivery_is_signed_and_retried_and_outlives_the_instance_that_queued_it(redis_url):
    statuses = iter([500, 429, 204])
    async with receiver(lambda _: web.Response(status=next(statuses))) as posts:
        async with sender(redis_url) as first:
            assert await first.deliver("one", Delivery(posts.url, b'{"round":1}', secret="key"))
        async with sender(redis_url) as second:
            await second.drain()
            await second.deliver("one", Delivery(posts.url, b"the same id again"))
            await second.drain()
    sent = [posts.get_nowait() for _ in range(posts.qsize())]
    assert [each.body for each in sent] == [b'{"round":1}'] * 3
    assert len({each.headers["Farside-Delivery"] for each in sent}) == 1
    parts = dict(part.split("=") for part in sent[-1].headers["Farside-Signature"].split(","))
    assert parts["v1"] == hmac.new(b"key", parts["t"].encode() + b'.{"round":1}', hashlib.sha256).hexdigest()


@pytest.mark.parametrize(("status", "attempts"), [(503, 4), (404, 1), (307, 1)])
async def test_retries_are_bounded_and_a_redirect_is_not_followed(redis_url, status, attempts):
    answer = lambda _: web.Response(status=status, headers={"Location": "/elsewhere"})  # noqa: E731
    async with receiver(answer) as posts, sender(redis_url) as sending:
        await sending.deliver("one", Delivery(posts.url + "/hook", b"{}"))
        await sending.drain()
    assert [posts.get_nowait().path for _ in range(posts.qsize())] == ["/hook"] * attempts


async def test_nothing_is_sent_to_a_private_address_that_the_host_has_not_allowed(redis_url):
    async with receiver() as posts, sender(redis_url, allowed="") as sending:
        await sending.deliver("one", Delivery(posts.url, b"{}"))
        await sending.drain()
    assert posts.empty()


async def test_a_name_is_judged_by_what_it_resolves_to():
    assert "private" in (await refusal_of(outbound._CheckingResolver([]).resolve("localhost"))).message
    (found, *_) = await outbound._CheckingResolver(read_networks("127.0.0.1")).resolve("localhost")
    assert found["host"] == "127.0.0.1"


async def test_past_its_bounds_a_delivery_is_dropped(redis_url, monkeypatch):
    monkeypatch.setattr(deliveries, "PER_URL_AN_HOUR_MAX", 2)
    monkeypatch.setattr(deliveries, "QUEUED_MAX", 3)
    async with receiver() as posts, sender(redis_url) as sending:
        queued = [
            await sending.deliver(str(n), Delivery(f"{posts.url}/{path}", b""))
            for n, path in enumerate("aaabc")
        ]
    assert queued == [True, True, False, True, False]


NOON_MS = 43_200_000
DAILY_LIMIT = b'{"code":42908,"http":429,"error":"limit reached: daily message quota reached"}'


@pytest.mark.parametrize(
    ("service", "status", "headers", "body", "expected"),
    [
        ("slack", 429, {"Retry-After": "30"}, b"", ("retried", 30_000, False)),
        ("", 503, {"Retry-After": "Thu, 01 Jan 1970 12:01:00 GMT"}, b"", ("retried", 60_000, False)),
        ("", 429, {"Retry-After": "1e99"}, b"", ("retried", 86_400_000, False)),
        *(("", 429, {"Retry-After": bad}, b"[", ("retried", 0, False)) for bad in ("nan", "-1", "soon", "")),
        ("discord", 429, {"Retry-After": "2"}, b'{"retry_after":1.5}', ("retried", 1_500, False)),
        ("discord", 429, {}, b'{"retry_after":3,"global":true}', ("retried", 3_000, True)),
        ("discord", 204, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "2"}, b"",
         ("delivered", 2_000, False)),
        ("discord", 204, {"X-RateLimit-Remaining": "4", "X-RateLimit-Reset-After": "2"}, b"",
         ("delivered", 0, False)),
        ("ntfy", 429, {}, DAILY_LIMIT, ("retried", NOON_MS, True)),
        ("ntfy", 429, {}, b'{"code":42901}', ("retried", 10_000, True)),
        ("discord", 404, {}, b"", ("dead", 0, False)),
        ("slack", 200, {}, b"ok", ("delivered", 1_000, False)),
        ("slack", 403, {}, b"", ("dead", 0, False)),
        ("slack", 400, {}, b"", ("refused", 0, False)),
        ("", 404, {}, b"", ("refused", 0, False)),
        ("", 410, {}, b"", ("dead", 0, False)),
    ],
)  # fmt: skip
def test_what_an_answer_means(service, status, headers, body, expected):
    verdict = judge(service, status, headers, body, NOON_MS)
    assert (verdict.outcome, verdict.pause_ms, verdict.pauses_all) == expected


def test_ntfy_topics_share_a_limit_unless_they_have_an_account():
    topics = ["a", "b", "b?auth=mine"]
    first, second, paid = (allowance_of("ntfy", f"https://ntfy.example/{topic}") for topic in topics)
    assert first == second != paid


async def test_retry_after_holds_back_every_delivery_to_the_url_and_uses_no_retry(redis_url, monkeypatch):
    monkeypatch.setattr(outbound, "RETRY_AFTER_S", ())
    times = []

    def slack(_):
        times.append(time.time())
        return web.Response(status=429 if len(times) == 1 else 200, headers={"Retry-After": "0.4"})

    async with receiver(slack) as posts, sender(redis_url) as sending:
        for name in "ab":
            await sending.deliver(name, Delivery(posts.url, name.encode(), service="slack"))
        await sending.drain()
        assert not await sending.trouble(posts.url)
    assert sorted([posts.get_nowait().body for _ in times][1:]) == [b"a", b"b"]
    assert times[1] - times[0] > 0.39


async def test_a_dead_hook_is_left_alone_until_it_is_saved_again(redis_url):
    statuses = iter([404, 400, 204])
    async with receiver(lambda _: web.Response(status=next(statuses))) as posts, sender(redis_url) as sending:

        async def send(*names):
            for name in names:
                await sending.deliver(name, Delivery(posts.url, b"{}", service="discord"))
            await sending.drain()
            return await sending.trouble(posts.url)

        assert "saved again" in await send("a", "b", "c")
        assert posts.qsize() == 1
        await sending.accept_url(posts.url)
        assert "Discord answered 400" in await send("d")
        assert await send("e") == ""


async def test_ntfy_s_daily_limit_stops_every_topic_and_each_owner_is_told(redis_url):
    answer = lambda _: web.Response(status=429, body=DAILY_LIMIT, headers={"Retry-After": "7200"})  # noqa: E731
    async with receiver(answer) as posts, sender(redis_url) as sending:
        for url in (f"{posts.url}/ann", f"{posts.url}/bob"):
            await sending.deliver(url, Delivery(url, b"", service="ntfy", until_ms=now_ms() + 3_600_000))
            await sending.drain()
            assert "daily limit" in await sending.trouble(url)
    assert posts.qsize() == 1
