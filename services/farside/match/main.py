"""The match service's process."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress

import uvloop

from farside.match.broker import Broker
from farside.match.games import Games
from farside.match.registry import MatchRegistry
from farside.match.service import MatchService
from farside.runtime import process, rest, rpc
from farside.runtime.logs import Log
from farside.runtime.process import every, spawn
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.store import archiving
from farside.store.archive import attach
from farside.store.connection import Store
from farside.store.migration import migrate
from farside.v1 import match_pb2

DRAIN_S = 3.0
FIRST_SWEEP_S = 2.0

log = Log(__name__)


def run(settings: Settings) -> None:
    process.begin("match", settings)
    uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    server = rpc.Server.internal(settings)
    store, broker = Store.of(settings), Broker(settings.broker_url)
    attach(store, settings.archive_url)
    await broker.redis.refuse_if_unusable()
    await store.open()
    await migrate(store)
    games = Games(store, broker)
    await games.load_known()

    port = server.listen(settings.host, settings.grpc_port)
    address = rpc.advertised(settings, port)
    registry = MatchRegistry(store, games, settings.name or address, address)
    await registry.notified.refresh()
    service = MatchService(registry)
    server.add(match_pb2.DESCRIPTOR.services_by_name["MatchService"], service.handlers())
    await server.start()

    async def archive_matches() -> None:
        def sweep() -> Awaitable[int]:
            return archiving.sweep(store, registry.shards.owned_keys(), settings.archive_after)

        # By then this instance has its shards.
        await asyncio.sleep(FIRST_SWEEP_S)
        await every(archiving.sweep_s(settings.archive_after), sweep, "archive finished matches")

    async def tick() -> None:
        games.tick(min(registry.shards.renewed_at, service.gateway_heard_at))
        if not (ready := service.ready):
            rest.stir()
        await server.report(serving=ready)

    spawn(broker.receive())
    spawn(every(0.25, tick, "keep play time"))
    spawn(every(0.5, games.discover, "hear from the broker"))
    spawn(every(0.5, registry.notified.refresh, "learn who gets turn notices"))
    spawn(every(1.0, registry.pack_finished, "pack finished matches"))
    spawn(every(2.0, registry.review_holds, "review held matches"))
    spawn(every(5.0, registry.evict_idle, "put idle matches away"))
    spawn(archive_matches())
    leasing = spawn(every(0.5, registry.shards.renew, "renew leases"))
    log.info("started", address=address)
    await process.until_stopped()

    service.draining = True
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(DRAIN_S):
            await registry.drain()
    leasing.cancel()
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(DRAIN_S):
            await registry.shards.give_up()
    for link in service.links:
        link.close()
    await server.stop()
