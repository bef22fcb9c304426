"""Admins, extra league instances and webhook receivers, for the league's tests."""

import asyncio
import os
import secrets
import subprocess
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace
from typing import NamedTuple

from aiohttp import web

from farside.league.core.outbound import Outbound
from farside.league.main import wire
from farside.league.players.directory import Players
from farside.runtime import rpc
from farside.runtime.settings import Settings
from farside.store.connection import Store
from farside.store.league.pubsub import PubSub
from farside.store.league.results import ResultStream
from farside.store.owners import Owners
from farside.v1 import league_pb2, league_pb2_grpc
from tests.support.system import FARSIDE, wait_until
from tests.support.tables import WAIT_S_MAX, store_of

PASSWORD = "correct horse battery"


def new_username():
    return "u" + secrets.token_hex(6)


async def call_as_host(system, method, request):
    addresses = system.addresses()
    async with rpc.channel(addresses["league"]) as channel:
        call = getattr(league_pb2_grpc.LeagueServiceStub(channel), method)
        return await rpc.ask(call, request, rpc.credentials(addresses["internal_token"]), "league")


async def new_admin(system, table):
    username, client = new_username(), await table.visitor()
    await call_as_host(system, "MakeAdmin", league_pb2.MakeAdminRequest(username=username, password=PASSWORD))
    await client.sign_in(username, PASSWORD)
    return client


def settings_of(system):
    addresses = system.addresses()
    return Settings(store_url=addresses["store"], internal_token=addresses["internal_token"])


@asynccontextmanager
async def league_at(settings):
    """The league's parts in this process, with no periodic task running. `handlers` are its calls."""
    store = Store(settings.store_url)
    pubsub, players, outbound = PubSub(store), Players(store, ""), Outbound(store, ())
    handlers, _ = wire(settings, store, pubsub, players, Owners(store, settings.internal_token), outbound)
    try:
        yield SimpleNamespace(
            store=store, players=players, results=ResultStream(store, pubsub), handlers=handlers
        )
    finally:
        await outbound.close()
        await store.close()


@contextmanager
def second_league(system):
    """Another instance, which nothing restarts."""
    settings = settings_of(system)
    env = {name: value for name, value in os.environ.items() if not name.startswith("FARSIDE_")}
    env |= {"FARSIDE_STORE_URL": settings.store_url, "FARSIDE_INTERNAL_TOKEN": settings.internal_token}
    env["FARSIDE_ARCHIVE_URL"] = system.addresses().get("archive", "")
    with subprocess.Popen([*FARSIDE, "service", "league"], env=env) as process, store_of(system) as store:
        try:
            wait_until(lambda: store.zcard("farside:instances:league") >= 2, "a second league service")
            yield process
        finally:
            process.kill()


def everything_in(store, pattern="*"):
    """Every key and value, as bytes to search."""
    readers = {
        b"string": store.get,
        b"hash": store.hgetall,
        b"set": lambda key: sorted(store.smembers(key)),
        b"zset": lambda key: store.zrange(key, 0, -1, withscores=True),
        b"stream": store.xrange,
        b"none": lambda _: None,
    }
    return {key: readers[store.type(key)](key) for key in store.scan_iter(pattern, count=5000)}


class Posted(NamedTuple):
    path: str
    headers: dict
    body: bytes


@asynccontextmanager
async def receiver(answer=lambda _posted: web.Response()):
    """A webhook's far end on loopback. `next()` gives what it was sent, in order."""
    posts = asyncio.Queue()

    async def take(request):
        posts.put_nowait(posted := Posted(request.path, dict(request.headers), await request.read()))
        return answer(posted)

    runner = web.ServerRunner(web.Server(take))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    posts.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
    posts.next = lambda: asyncio.wait_for(posts.get(), WAIT_S_MAX)
    try:
        yield posts
    finally:
        await runner.cleanup()
