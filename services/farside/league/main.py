"""The league service's process. Any number may run at once, and any may be killed: all truth is in the store.

To add a part, name its proto in `runtime/league_api.py` and its module in `PARTS`. The module has
`def install(league: League) -> dict[str, Handler]`, which gives a handler for each method, by name:
`async def get_x(caller, request) -> Response`, or for a stream an async generator whose first item comes at
once. A handler refuses by raising a `Refusal`, and is cancelled when its caller goes or after 10 s.

What a part can use:

- `Aggregates(league.store, "kind", EventUnion, blank, evolve, derive)` keeps a stream for each id, with
  `get`, `create`, `change(id, decide)`, `history`, `ids` and `rebuild`. Store player ids in it, never names.
- `with league.bell.listening(aggregates.topic(id)) as listener:` then `await listener.rung()` waits for a
  change made on any instance.
- `league.every(seconds, chore, what)` repeats a chore. Every instance runs it, so it must bear a race.
- `league.results`: `consume(name, take)` or `follow(after)` for the stream of results, `of_matches(ids)` to
  look some up, and `rule(Ruled(...))` for a corrected, voided or in-person result. Ratings follow.
- `league.matches.call("Create" | "Direct" | "Describe", request)` and `create_many(requests)` reach the match
  service. Append the match ids first, then create until that is acknowledged. `await league.game(id)` gives
  a game's card.
- `league.players`: `is_admin`, `require_admin`, `profiles(ids)` (with `banned`; a deleted player has none),
  `fill_in(Player messages)`, and for directors `invite(name, by=...)` and `reissue_link(player_id, by=...)`.
  A banned player's calls never get past the gateway. `await league.rating(player_id, game)` is for seeding.
- `league.outbound.check_url(url)` when a URL is named, and `deliver(id, url, body, secret=...)` to send.
- Set `league.company` to say who directs an event. Add to `league.ousters` what must run when a player is
  banned or deleted, to `league.erasers` what only a deletion needs, and to `league.rebuilders` what remakes
  the part's derived keys.
"""

import asyncio
import importlib
from contextlib import suppress

import uvloop

from farside.league.context import League
from farside.league.players.host import host_handlers
from farside.league.relay import Handler, Relay
from farside.runtime import process, rpc
from farside.runtime.league_api import league_services
from farside.runtime.logs import Log
from farside.runtime.process import every, spawn
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.store import leases
from farside.store.connection import Store
from farside.store.migration import migrate
from farside.v1 import gateway_pb2, league_pb2

PARTS = (
    "farside.league.players.service",
    "farside.league.tournaments.service.part",
    "farside.league.notices.service",
    "farside.league.ratings.service",
    "farside.league.matchmaking.service",
    "farside.league.chat.service",
    "farside.league.reports.service",
    "farside.league.departures",
)
DRAIN_S = 2.0
LIVE_MS = 6_000

log = Log(__name__)


def run(settings: Settings) -> None:
    process.begin("league", settings)
    uvloop.run(_serve(settings))


def install_parts(league: League) -> dict[str, Handler]:
    handlers: dict[str, Handler] = {}
    for part in PARTS:
        handlers |= importlib.import_module(part).install(league)
    return handlers


async def rebuild(settings: Settings) -> None:
    """Remakes all that the league derives from its streams. No league service may be running."""
    league = League(settings, Store(settings.store_url))
    try:
        install_parts(league)
        for remake in league.rebuilders:
            await remake()
    finally:
        await league.close()


async def _serve(settings: Settings) -> None:
    server = rpc.Server.internal(settings)
    store = Store(settings.store_url, settings.store_folder)
    await store.open()
    await migrate(store)
    league = League(settings, store)
    public = [*league_services(), *gateway_pb2.DESCRIPTOR.services_by_name.values()]
    relay = Relay((method for service in public for method in service.methods), install_parts(league))

    address = rpc.advertised(settings, server.listen(settings.host, settings.grpc_port))
    own = league_pb2.DESCRIPTOR.services_by_name["LeagueService"]
    server.add(own, {"Relay": relay.serve, **host_handlers(league.players)})
    with suppress(Refusal):
        await league.matches.refresh()
    await server.start()

    async def report_in() -> None:
        serving = False
        try:
            serving = bool(await leases.live_instances(store, "league", address, LIVE_MS))
        finally:
            await server.report(serving=serving)

    league.every(1.0, report_in, "report in")
    league.every(0.5, league.matches.refresh, "find the match service")
    league.every(0.25, league.results.collect, "collect results")
    league.every(1.0, league.results.publish, "publish withheld results")
    league.every(5.0, league.results.show_rulings, "show stored rulings")
    league.every(0.5, league.outbound.send_due, "send webhooks and notices")
    tasks = [spawn(league.pubsub.run()), *(spawn(every(*chore)) for chore in league.chores)]
    log.info("started", address=address)
    await process.until_stopped()

    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_S):
            await relay.drain()
    for task in tasks:
        task.cancel()
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(DRAIN_S):
            await leases.live_instances(store, "league", address, 0)
    relay.close()
    await server.stop()
    await league.outbound.close()
