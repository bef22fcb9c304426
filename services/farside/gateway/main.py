"""The gateway's process."""

import asyncio
import signal
import socket
import ssl
from contextlib import suppress
from functools import partial

import uvloop
from aiohttp import web

from farside.gateway import calendars, dev, session_cookie
from farside.gateway.api import REQUEST_BYTES_MAX, Api
from farside.gateway.certificate import CHECK_EVERY_S, Certificate
from farside.gateway.health import Health, measure_store
from farside.gateway.identities import Identities
from farside.gateway.league import LeagueClient
from farside.gateway.links import HEARTBEAT_S, Links
from farside.gateway.matches import Matches
from farside.gateway.open_matches import OpenMatches
from farside.gateway.previews import Previews
from farside.gateway.quotas import Quotas
from farside.gateway.rematches import Rematches
from farside.gateway.replays import Replays
from farside.gateway.transports import http, websocket
from farside.gateway.transports import rpc as grpc_transport
from farside.gateway.transports.admission import Admission, connections_max
from farside.gateway.transports.framing import drop_the_furthest_behind
from farside.gateway.website import Website
from farside.runtime import process, rest, rpc
from farside.runtime.logs import Log
from farside.runtime.networks import authority
from farside.runtime.process import every, spawn
from farside.runtime.public_api import handlers_in, public_services
from farside.runtime.settings import Settings
from farside.store.archive import attach
from farside.store.connection import Store
from farside.store.migration import migrate
from farside.store.owners import Owners

DRAIN_S = 3.0
HEALTH_FRESH_S, RESTING_HEALTH_FRESH_S = 2.0, 6.0
BACKLOG = 4096
HANDSHAKE_S_MAX = 10.0
UNACKNOWLEDGED_S_MAX = 60
"""Linux would resend to a vanished reader of an HTTP stream for a quarter of an hour."""

log = Log(__name__)


def run(settings: Settings) -> None:
    process.begin("gateway", settings)
    uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    store = Store.of(settings)
    attach(store, settings.archive_url)
    await store.open()
    await migrate(store)
    identities, owners = Identities(store), Owners(store, settings.internal_token)
    links = Links(owners)
    matches = Matches(store, identities, owners, links, OpenMatches(store, settings.limit_scale))
    api = Api(identities, Quotas(settings))
    league = LeagueClient(store, identities, settings.internal_token)
    replays = Replays(matches, owners, rules_change=bool(settings.dev_folder))
    own = handlers_in(matches, replays, Rematches(matches, identities))
    for service in public_services():
        api.add(service, league.handlers(service) | own)

    server = rpc.Server(
        request_bytes_max=REQUEST_BYTES_MAX, share_port=settings.share_ports, options=grpc_transport.OPTIONS
    )
    certificate = _kept_fresh(Certificate(settings)) if settings.tls_cert else None
    grpc_port = server.listen(
        settings.host, settings.grpc_port, certificate.for_grpc if certificate else None
    )
    grpc_transport.add_services(server, api)
    health = Health(owners, links, league, settings.game_ids, grpc_port)

    app = http.new_app()
    app.router.add_get("/healthz", health.healthz)
    websocket.add_route(app, api, matches)
    http.add_routes(app, api)
    session_cookie.add_routes(app, api)
    calendars.add_routes(app, api)
    dev.add_routes(app, owners, settings)
    Website(owners, Previews(api, settings.public_url)).add_routes(app)
    # No access log: a path can hold an invitation.
    runner = web.AppRunner(
        app,
        access_log=None,
        shutdown_timeout=0.2,
        handler_cancellation=True,
        keepalive_timeout=http.IDLE_S_MAX,
    )
    await runner.setup()
    assert runner.server
    admission = Admission(api.quotas, runner.server, connections_max())
    tls = certificate.for_http if certificate else None
    listeners = [await _listen(admission, settings, settings.host, settings.port, tls)]
    if settings.local_port:
        listeners.append(await _listen(admission, settings, "127.0.0.1", settings.local_port))
    await server.start()

    async def report() -> None:
        await server.report(serving=(serving := await health.fault() is None))
        if serving:
            await rest.pause(HEALTH_FRESH_S, RESTING_HEALTH_FRESH_S)
        else:
            rest.stir()

    spawn(every(0.5, links.refresh, "find the match service"))
    spawn(every(HEARTBEAT_S, links.tick, "keep the links alive"))
    spawn(every(0.5, league.refresh, "find the league service"))
    spawn(every(0.5, identities.refresh, "check for revoked tokens"))
    spawn(every(0.5, drop_the_furthest_behind, "drop stalled readers"))
    spawn(every(10.0, partial(measure_store, store), "measure the store"))
    spawn(every(0.5, report, "report health"))
    log.info("started", port=settings.port, grpc_port=grpc_port)
    await process.until_stopped()

    health.stopping = True
    for listener in listeners:
        listener.close()
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_S):
            await links.drain()
    links.close()
    league.close()
    await asyncio.gather(runner.cleanup(), server.stop())


def _kept_fresh(certificate: Certificate) -> Certificate:
    spawn(every(CHECK_EVERY_S, certificate.refresh, "check the certificate"))
    asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, lambda: spawn(certificate.refresh()))
    return certificate


async def _listen(
    admission: Admission, settings: Settings, host: str, port: int, tls: ssl.SSLContext | None = None
) -> asyncio.Server:
    try:
        listener = await asyncio.get_running_loop().create_server(
            admission,
            host,
            port,
            backlog=BACKLOG,
            reuse_port=settings.share_ports,
            ssl=tls,
            ssl_handshake_timeout=HANDSHAKE_S_MAX if tls else None,
        )
    except OSError as error:
        raise process.CannotStart(f"Can't listen on {authority(host, port)}: {error.strerror}.") from None
    if option := getattr(socket, "TCP_USER_TIMEOUT", None):
        for each in listener.sockets:
            each.setsockopt(socket.IPPROTO_TCP, option, 1000 * UNACKNOWLEDGED_S_MAX)
    return listener
