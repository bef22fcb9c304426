"""The league service's process. Any number may run at once, and any may be killed: all truth is in the store.

`wire` makes each part and passes it what it needs. A part answers a call with the method named after it:
`async def get_chat(caller, request) -> Response` for GetChat, or for a stream an async generator whose first
item comes at once. A handler refuses by raising a `Refusal`, and is cancelled when its caller goes or after
10 s. Every instance runs every periodic task, so a task must be safe when two run it at once.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import uvloop

from farside.league import metrics
from farside.league.chat.rooms import Rooms, order_streams
from farside.league.chat.service import ChatCalls
from farside.league.core.lookups import PlayerHooks
from farside.league.core.outbound import Outbound
from farside.league.departures import Departures
from farside.league.lobby.challenges import Challenges
from farside.league.lobby.contents import Contents
from farside.league.lobby.events import NextEvents
from farside.league.lobby.offers import OwnOffers
from farside.league.lobby.service import Lobby
from farside.league.matchmaking.matchmaker import Matchmaker
from farside.league.matchmaking.service import Tickets
from farside.league.notices.hints import Hints
from farside.league.notices.service import Notices
from farside.league.people.entries import DeskEntries
from farside.league.people.merging import Merging
from farside.league.people.past import PastPlayers
from farside.league.players.accounts import Accounts
from farside.league.players.blocking import Blocking
from farside.league.players.deletion import Deletion
from farside.league.players.directory import Players
from farside.league.players.holds import Holds
from farside.league.players.host import host_handlers
from farside.league.players.moderation import Moderation
from farside.league.players.renaming import Renaming
from farside.league.ratings.archiver import ResultArchiver
from farside.league.ratings.live import LiveRatings
from farside.league.ratings.service import Ratings
from farside.league.relay import Handler, Relay
from farside.league.reports.service import Reports
from farside.league.series.desk import SeriesDesk
from farside.league.series.driver import SeriesDriver
from farside.league.series.posts import SeriesPoster
from farside.league.series.public import SeriesCalls
from farside.league.series.repository import Seasons, SeriesStore, seed_rating
from farside.league.tournaments.service import desk, game_checks, previews, rosters
from farside.league.tournaments.service.driver import Driver
from farside.league.tournaments.service.effects import EffectRunner
from farside.league.tournaments.service.feeds import Feeds
from farside.league.tournaments.service.listing import Listing
from farside.league.tournaments.service.poster import Poster
from farside.league.tournaments.service.public import PublicCalls
from farside.league.tournaments.service.reporting import ReportingCalls
from farside.league.tournaments.service.repository import Tournaments
from farside.runtime import process, rpc
from farside.runtime.logs import Log
from farside.runtime.networks import read_networks
from farside.runtime.process import every, spawn
from farside.runtime.public_api import handlers_in, public_services
from farside.runtime.refusals import Refusal
from farside.runtime.settings import Settings
from farside.store import leases
from farside.store.archive import attach
from farside.store.connection import Store
from farside.store.league import archived_chat, lobby, player_index
from farside.store.league.games import GameCatalog
from farside.store.league.pubsub import PubSub
from farside.store.league.results import ResultStream
from farside.store.migration import migrate
from farside.store.owners import Owners
from farside.v1 import league_pb2

DRAIN_S = 2.0
LIVE_MS = 6_000

Periodic = tuple[float, Callable[[], Awaitable[object]], str]
"""The seconds between runs, the task, and what completes "can't ..." in the log."""

log = Log(__name__)


def run(settings: Settings) -> None:
    process.begin("league", settings)
    metrics.watch_backups(settings)
    uvloop.run(_serve(settings))


async def rebuild(settings: Settings) -> None:
    """Remakes all that the league derives from its streams. No league service may be running."""
    store = Store(settings.store_url)
    archive, players = attach(store, settings.archive_url), Players(store, settings.public_url)
    try:
        results, tournaments = ResultStream(store, PubSub(store)), Tournaments(store, players)
        for each in (results, players, tournaments, SeriesStore(store), order_streams(store)):
            await each.rebuild()
    finally:
        await archive.close()
        await store.close()


def wire(
    settings: Settings, store: Store, pubsub: PubSub, players: Players, owners: Owners, outbound: Outbound
) -> tuple[dict[str, Handler], list[Periodic]]:
    games, results = GameCatalog(store), ResultStream(store, pubsub)
    live_ratings = LiveRatings(store, results)
    ratings = Ratings(store, live_ratings, players, games)
    notices = Notices(store, players, games, outbound, settings.public_url)
    matchmaker = Matchmaker(store, games, owners)
    tickets = Tickets(store, games, owners, matchmaker, ratings.rating)

    tournaments = Tournaments(store, players)
    listing = Listing(store, tournaments)
    effects = EffectRunner(store, owners, results, players, outbound, tournaments)
    poster = Poster(tournaments, outbound, settings.public_url)
    driver = Driver(
        store, pubsub, owners, tournaments, effects, notices.tell_of_round, poster.post_due, settings.name
    )
    tournaments.on_change = driver.wake
    settle = partial(game_checks.settle, games, owners, players)
    series_store, seasons = SeriesStore(store), Seasons(store, players, tournaments)
    seeding = partial(seed_rating, ratings.rating, series_store, seasons)
    event_calls = PublicCalls(store, players, tournaments, Feeds(pubsub, tournaments), settle, seeding)

    series_poster = SeriesPoster(poster, series_store, seasons)
    series_driver = SeriesDriver(store, players, tournaments, series_store, seasons, series_poster)
    driver.series_step = series_driver.step
    poster.of_season = series_poster.for_event
    series_calls = SeriesCalls(store, pubsub, players, series_store, seasons, settings.public_url)
    series_parts = series_store, seasons, series_driver, series_calls
    series_desk = SeriesDesk(
        store, players, outbound, poster, tournaments, event_calls, settle, *series_parts
    )

    own_offers = OwnOffers(store, pubsub, players, owners)
    merging = Merging(store, players, tournaments, live_ratings.follow_merges)
    lookups = rosters.Lookups(seeding, PastPlayers(store, players, tournaments, series_store), merging)
    desk_calls = desk.calls(store, outbound, poster, settle) | rosters.calls(lookups)
    desk_calls |= previews.calls(store, lookups.people)

    withdrawals: PlayerHooks = (
        series_driver.wake_all_of,
        tickets.cancel_all,
        merging.follow,
    )
    departures = Departures(store, owners, withdrawals)
    on_ban: PlayerHooks = (*withdrawals, departures.try_now)
    moderation = Moderation(store, players, on_ban)
    chat = ChatCalls(store, pubsub, players, Rooms(store, players, owners, tournaments.people), moderation)
    reports = Reports(store, players, chat, moderation)
    accounts = Accounts(store, players)
    announce_rename = partial(player_index.announce_rename, store)
    on_delete: PlayerHooks = (*on_ban, announce_rename, chat.lines.erase, reports.queue.erase)
    on_delete = (*on_delete, partial(lobby.erase, store))
    # Last, so that the others are done even while the archive is down.
    on_delete = (*on_delete, partial(archived_chat.erase, store))
    deletion = Deletion(store, players, accounts, on_delete, merging.finish_claim)

    handlers = desk.gated(tournaments, players, driver, desk_calls) | handlers_in(
        *(accounts, deletion, moderation, notices, notices.pushes, ratings, tickets, chat, reports),
        Blocking(players, own_offers.heed_blocks),
        Lobby(store, pubsub, Contents(store, players, matchmaker.state, NextEvents(store, tournaments))),
        Challenges(store, players, games, owners, notices.tell_of_challenge),
        own_offers,
        Hints(store, pubsub),
        DeskEntries(store, players, tournaments, series_store),
        merging,
        Holds(store, players, owners),
        Renaming(store, pubsub, players, tournaments.unarchived_people),
        listing,
        ReportingCalls(store, tournaments),
        *(event_calls, series_calls, series_desk),
    )
    archiving: list[Periodic] = []
    if settings.archive_url:
        after_s = settings.archive_after
        archiving = [
            # A sweep a minute is enough for what waits a day.
            (min(60, max(0.5, after_s / 10)), partial(listing.archive_old, after_s), "archive old events"),
            (0.5, ResultArchiver(store, results, live_ratings, after_s).tend, "archive old results"),
        ]
    return handlers, [
        *archiving,
        (0.5, owners.refresh, "find the match service"),
        (0.25, results.collect, "collect results"),
        (1.0, results.publish, "publish withheld results"),
        (5.0, results.show_rulings, "show stored rulings"),
        (0.5, live_ratings.catch_up, "keep ratings up to date"),
        (0, matchmaker.step, "match tickets"),
        (0.25, driver.sweep, "run tournaments"),
        (0, partial(results.consume_next, "events", driver.take_results), "give results to tournaments"),
        (0.5, notices.send_due, "send turn notices"),
        (0.5, outbound.send_due, "send webhooks and notices"),
        (1.0, departures.sweep, "free the tables of banned and deleted players"),
        (1.0, deletion.erase_traces, "erase deleted players' traces"),
        (10.0, partial(player_index.scrub_disk, store), "take deleted players off the store's disk"),
        (3_600, reports.queue.trim, "drop old reports"),
    ]


async def _serve(settings: Settings) -> None:
    server = rpc.Server.internal(settings)
    store = Store.of(settings)
    attach(store, settings.archive_url)
    await store.open()
    await migrate(store)
    pubsub, players = PubSub(store), Players(store, settings.public_url)
    owners = Owners(store, settings.internal_token)
    outbound = Outbound(store, read_networks(settings.private_webhooks))
    handlers, periodic = wire(settings, store, pubsub, players, owners, outbound)
    relay = Relay((method for service in public_services() for method in service.methods), handlers)

    address = rpc.advertised(settings, server.listen(settings.host, settings.grpc_port))
    own = league_pb2.DESCRIPTOR.services_by_name["LeagueService"]
    server.add(own, {"Relay": relay.serve, **host_handlers(players)})
    with suppress(Refusal):
        await owners.refresh()
    await server.start()

    async def report_in() -> None:
        serving = False
        try:
            serving = bool(await leases.live_instances(store, "league", address, LIVE_MS))
        finally:
            await server.report(serving=serving)

    periodic.append((1.0, report_in, "report in"))
    tasks = [spawn(pubsub.run()), *(spawn(every(*each)) for each in periodic)]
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
    await outbound.close()
