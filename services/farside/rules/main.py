"""The worker process: a Celery consumer of some games' queues."""

import resource
import sys
import threading
import time
import warnings
from typing import Any

import redis
from celery import signals
from celery.exceptions import SecurityWarning
from google.protobuf.message import DecodeError
from redis.backoff import NoBackoff
from redis.retry import Retry

from farside.games import registry
from farside.games.referee import Rulebook
from farside.rules.batches import count_from_zero, work_through
from farside.rules.manifest import Manifest, announce
from farside.rules.watchdog import Watchdog
from farside.runtime import celery_protocol, process
from farside.runtime.logs import Log
from farside.runtime.settings import Settings
from farside.v1.rules_pb2 import Batch

MEMORY_BYTES_MAX = 2 * 2**30
REPLY_LIFE_S = 60

log = Log(__name__)


def _load(settings: Settings) -> list[Rulebook]:
    named = settings.game_ids or registry.game_ids()
    try:
        return [registry.rulebook(game) for game in named]
    except Exception as error:
        raise process.CannotStart(f"A game won't load: {error}") from error


def _wait_for(client: Any) -> None:
    """Celery's own waits between tries grow to half a minute."""
    waiting = False
    while True:
        try:
            client.ping()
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


def run(settings: Settings) -> None:
    process.begin("rules", settings)
    queues = [queue.strip() for queue in settings.queues.split(",")]
    if unknown := set(queues) - set(celery_protocol.QUEUES):
        raise process.CannotStart(
            f"There is no queue {min(unknown)!r}. There are: {', '.join(celery_protocol.QUEUES)}."
        )
    games = _load(settings)
    count_from_zero(rules.game.id for rules in games)
    if sys.platform == "linux":
        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if hard == resource.RLIM_INFINITY or hard > MEMORY_BYTES_MAX:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES_MAX, hard))

    timeout = celery_protocol.SOCKET_TIMEOUT_S
    # Verdicts are matched to their batch by id, so one sent twice does no harm.
    client = redis.Redis.from_url(
        settings.broker_url,
        socket_timeout=timeout,
        socket_connect_timeout=timeout,
        retry=Retry(NoBackoff(), 1),
    )
    app, watchdog = celery_protocol.celery_app(settings.broker_url), Watchdog()
    expiry_set: dict[str, float] = {}

    @app.task(name=celery_protocol.TASK, typing=False)
    def rule(body: bytes) -> None:
        try:
            batch = Batch.FromString(body)
            if time.time() > batch.expires_s:
                log.warning("a batch expired in its queue, or the machines' clocks differ", game=batch.game)
                return
            client.rpush(batch.reply_to, work_through(batch, watchdog).SerializeToString())
            # A list that its reader has left must not stay for ever.
            if time.monotonic() - expiry_set.get(batch.reply_to, -REPLY_LIFE_S) > 1:
                client.expire(batch.reply_to, REPLY_LIFE_S)
                expiry_set[batch.reply_to] = time.monotonic()
        except (DecodeError, redis.RedisError) as error:
            log.error("a batch went unanswered", error)

    # With a receiver here, Celery leaves our logging alone.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery warns root users because of pickle, which we never accept.
    warnings.simplefilter("ignore", SecurityWarning)
    _wait_for(client)
    if "moves" in queues:
        manifests = [Manifest(rules) for rules in games]
        threading.Thread(target=announce, args=(client, manifests), daemon=True).start()
    log.info("started", games=[rules.game.id for rules in games], queues=queues)
    worker = app.Worker(
        hostname=settings.name or None,
        queues=[celery_protocol.queue_name(queue, rules.game.id) for queue in queues for rules in games],
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    signals.worker_ready.connect(lambda sender, **_: _reconnect_promptly(sender, client), weak=False)
    process.settle_memory()
    worker.start()
    sys.exit(worker.exitcode)


def _reconnect_promptly(consumer: Any, client: Any) -> None:
    connect = consumer.ensure_connected

    def ensure_connected(connection: Any) -> Any:
        _wait_for(client)
        return connect(connection)

    consumer.ensure_connected = ensure_connected
