from time import monotonic

from farside.match import job_queue
from farside.match.broker import Broker
from farside.match.games import Games
from farside.match.shards import Shards
from farside.store import keys
from farside.store.connection import Store
from farside.v1.table_pb2 import Game


async def test_only_a_game_with_no_deadline_has_play_time_while_its_workers_are_silent(
    redis_url, monkeypatch
):
    store, broker = Store(redis_url), Broker(redis_url)
    for name in ("timed", "untimed"):
        await store.call("HSET", keys.GAMES, name, Game(id=name).SerializeToString())
    await store.call("ZADD", keys.BY_SHARD[3].due("timed"), 86_400_000, "far")
    monkeypatch.setattr(job_queue, "ACTIVE_S", 0)
    games = Games(store, broker)
    await games.load_known()
    shards = Shards(store, games, "one", "here:1", lost=print, due=print)
    await shards.renew()

    monkeypatch.setattr(job_queue, "ACTIVE_S", 3_600)
    await shards.renew()
    for game in games.by_id.values():
        game.moves.answered_at, game.moves.quiet_since = monotonic() - 60, None
    games.tick(monotonic())

    later = monotonic() + 60
    assert {name: game.clock._seconds(later) > 0 for name, game in games.by_id.items()} == {
        "timed": False,
        "untimed": True,
    }
    await store.close()
    await broker.redis.close()
