"""The worker process: a Celery consumer of some games' queues."""

import math
import resource
import sys
import threading
import time
from collections.abc import Iterable
from functools import cache, partial

from farside.games import registry
from farside.games.referee import Rulebook
from farside.rules.batches import count_from_zero, work_through
from farside.rules.broker import WorkerBroker
from farside.rules.consumer import consume
from farside.rules.manifest import Manifest, announce
from farside.rules.resting import IdleTimer, may_rest, wait_for_a_job
from farside.rules.watchdog import Watchdog
from farside.runtime import celery_protocol, process
from farside.runtime.logs import Log
from farside.runtime.settings import Settings
from farside.v1.rules_pb2 import Batch

MEMORY_BYTES_MAX = 2 * 2**30

log = Log(__name__)
_manifest_of = cache(Manifest)


def preload(games: Iterable[str]) -> None:
    """For a process that will fork workers. A game from another package may fail, or change meanwhile."""
    for game in filter(registry.is_bundled, games):
        _manifest_of(registry.rulebook(game)).reread()


def _load(settings: Settings) -> list[Rulebook]:
    named = settings.game_ids or registry.game_ids()
    try:
        return [registry.rulebook(game) for game in named]
    except registry.UnknownGame as error:
        raise process.CannotStart(str(error)) from error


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

    broker, watchdog = WorkerBroker(settings.broker_url), Watchdog()
    rests = may_rest(settings)
    # A new fork would read another package's game afresh, which is for the host to ask for.
    rests_again = rests and all(registry.is_bundled(rules.game.id) for rules in games)
    idle = IdleTimer(settings.workers_rest_after if rests_again else math.inf)

    def rule(body: bytes) -> None:
        batch = Batch.FromString(body)
        if time.time() > batch.expires_s:
            log.warning("a batch expired in its queue, or the machines' clocks differ", game=batch.game)
        else:
            broker.reply(batch.reply_to, work_through(batch, watchdog).SerializeToString())
        if batch.jobs:
            idle.reset()

    broker.wait_until_up()
    if "moves" in queues:
        manifests = [_manifest_of(rules) for rules in games]
        announcing = partial(announce, broker, manifests, in_dev=bool(settings.dev_folder))
        threading.Thread(target=announcing, daemon=True).start()
    log.info("started", games=[rules.game.id for rules in games], queues=queues)
    names = [celery_protocol.queue_name(queue, rules.game.id) for queue in queues for rules in games]
    # The `side` worker always runs Celery, so that one answers `celery inspect` while the others rest.
    if rests and "side" not in queues:
        wait_for_a_job(broker, names, rule)
        idle.reset()
    sys.exit(consume(broker, names, settings.name, rule, idle.exit_if_due))
