"""What a worker says to the broker itself. Celery does the reading of its queues."""

import time
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from farside.runtime import celery_protocol, process
from farside.runtime.logs import Log
from farside.v1.match_pb2 import BoardFiles
from farside.v1.table_pb2 import Game

REPLY_LIFE_S = 60

log = Log(__name__)


class WorkerBroker:
    def __init__(self, url: str) -> None:
        timeout = celery_protocol.SOCKET_TIMEOUT_S
        # Verdicts are matched to their batch by id, so one sent twice does no harm.
        self._redis: Any = redis.Redis.from_url(
            url, socket_timeout=timeout, socket_connect_timeout=timeout, retry=Retry(NoBackoff(), 1)
        )
        self._expiry_set: dict[str, float] = {}

    def wait_until_up(self) -> None:
        """Celery's own waits between tries grow to half a minute."""
        waiting = False
        while True:
            try:
                self._redis.ping()
            except redis.AuthenticationError:
                raise process.CannotStart("The broker refused the password in its URL.") from None
            except redis.RedisError as error:
                process.report_ready(False)
                if not waiting:
                    log.warning("waiting for the broker", error=type(error).__name__)
                waiting = True
                time.sleep(0.1)
            else:
                process.report_ready(True)
                return

    def reply(self, reply_to: str, verdicts: bytes) -> None:
        self._redis.rpush(reply_to, verdicts)
        # A list that its reader has left must not stay for ever.
        if time.monotonic() - self._expiry_set.get(reply_to, -REPLY_LIFE_S) > 1:
            self._redis.expire(reply_to, REPLY_LIFE_S)
            self._expiry_set[reply_to] = time.monotonic()

    def announce(self, game: Game, board: BoardFiles) -> None:
        manifest = game.SerializeToString()
        if self._redis.hget(celery_protocol.GAMES_KEY, game.id) != manifest:
            self._redis.hset(celery_protocol.BOARDS_KEY, game.id, board.SerializeToString())
            self._redis.hset(celery_protocol.GAMES_KEY, game.id, manifest)
