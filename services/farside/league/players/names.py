"""Tells open pages of the names that must not stay on them: those changed by a moderator, or deleted."""

from collections.abc import AsyncIterator

from farside.league.context import League
from farside.league.core.keys import PREFIX
from farside.league.core.pubsub import publish
from farside.runtime.callers import Caller
from farside.store import streams
from farside.store.connection import Store
from farside.v1 import moderation_pb2 as pb
from farside.v1.table_pb2 import Player

RENAMED = PREFIX + "renamed"
RENAMED_KEPT = 100
TOPIC = "names"


async def announce(store: Store, player_id: str) -> None:
    added = ("XADD", RENAMED, "MAXLEN", RENAMED_KEPT, "*", "player", player_id)
    await streams.atomically(store, PREFIX, [added, publish(TOPIC)])


async def watch(league: League, _caller: Caller, _: pb.WatchNamesRequest) -> AsyncIterator[pb.Names]:
    with league.pubsub.listening(TOPIC) as listener:
        newest = await league.store.call("XREVRANGE", RENAMED, "+", "-", "COUNT", 1)
        last = newest[0][0] if newest else b"0-0"
        yield pb.Names()
        while True:
            await listener.notified()
            if entries := await league.store.call("XRANGE", RENAMED, b"(" + last, "+"):
                last = entries[-1][0]
                news = pb.Names(players=[Player(player_id=fields[1].decode()) for _, fields in entries])
                await league.players.fill_in(news.players)
                yield news
