import hashlib
import hmac
from contextlib import asynccontextmanager

import pytest
from aiohttp import web

from farside.league.core import outbound
from farside.league.core.addresses import checked_url, may_reach
from farside.league.core.outbound import Outbound
from farside.runtime.networks import read_networks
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
