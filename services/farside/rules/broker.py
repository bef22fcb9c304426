"""A worker's connections to the broker: tasks come in, and verdicts and manifests go out."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from farside.runtime import celery_protocol, process
from farside.runtime.celery_protocol import packed, unanswered
from farside.runtime.logs import Log
from farside.runtime.redis_faults import as_unusable
from farside.runtime.redis_url import RedisUrl
from farside.v1.match_pb2 import BoardFiles
from farside.v1.table_pb2 import Game

REPLY_LIFE_S = 60
POP_WAIT_S = 1

log = Log(__name__)


class WorkerBroker:
    def __init__(self, url: str) -> None:
        timeout = celery_protocol.SOCKET_TIMEOUT_S
        self.pool: Any = redis.ConnectionPool.from_url(
            RedisUrl.read(url).for_redis_py(),
            socket_timeout=timeout,
            socket_connect_timeout=timeout,
            retry=Retry(NoBackoff(), 1),
            protocol=2,
        )
        self._redis: Any = redis.Redis(connection_pool=self.pool)
        self._tasks: Any = self.pool.make_connection()
        self._unsent: list[bytes] = []
        self._expiry_set: dict[str, float] = {}
        self._up: bool | None = None
        self.came_back = threading.Event()

    def wait_until_up(self) -> None:
        while not self._up:
            try:
                self._redis.ping()
            except redis.RedisError as error:
                if unusable := as_unusable(error):
                    raise process.CannotStart(f"The broker {unusable.cause}.") from None
                self._lost(error)
            else:
                self._found()

    def _found(self) -> None:
        self._up = True
        self.came_back.set()
        process.report_ready(True)

    def _lost(self, error: Exception) -> None:
        if self._up is not False:
            log.warning("waiting for the broker", error=type(error).__name__)
        self._up = False
        process.report_ready(False)
        time.sleep(0.1)

    def reply(self, reply_to: str, verdicts: bytes) -> None:
        """It goes out in one write with the next `pop`, or at `flush`."""
        self._unsent.append(unanswered("RPUSH", reply_to, verdicts))
        # A list that its reader has left must not stay for ever.
        if time.monotonic() - self._expiry_set.get(reply_to, -REPLY_LIFE_S) > 1:
            self._unsent.append(unanswered("EXPIRE", reply_to, REPLY_LIFE_S))
            self._expiry_set[reply_to] = time.monotonic()

    def pop(self, queue_names: Sequence[str]) -> tuple[str, bytes] | None:
        """The first waiting task, with its queue's name. None if a second passes with none."""
        self._unsent.append(packed("BRPOP", *queue_names, POP_WAIT_S))
        try:
            self._send()
            popped = self._tasks.read_response()
        except redis.RedisError as error:
            self._tasks.disconnect()
            self._lost(error)
            return None
        if not self._up:
            self._found()
        return (popped[0].decode(), popped[1]) if popped else None

    def give_back(self, queue_name: str, task: bytes) -> None:
        """To the head of its queue."""
        self._unsent.append(unanswered("RPUSH", queue_name, task))
        self.flush()

    def flush(self) -> None:
        with suppress(redis.RedisError):
            self._send()

    def _send(self) -> None:
        # What is lost here, the sender's deadline recovers.
        commands, self._unsent = b"".join(self._unsent), []
        self._tasks.send_packed_command([commands], check_health=False)

    def announce(self, game: Game, board: BoardFiles) -> None:
        manifest = game.SerializeToString()
        if self._redis.hget(celery_protocol.GAMES_KEY, game.id) != manifest:
            self._redis.hset(celery_protocol.BOARDS_KEY, game.id, board.SerializeToString())
            self._redis.hset(celery_protocol.GAMES_KEY, game.id, manifest)
