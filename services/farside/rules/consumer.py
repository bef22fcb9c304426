"""The Celery worker, with a transport and a strategy that do only what our one task needs.

kombu's Redis transport and Celery's tracer together cost several times what a move's rules do.
"""

import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from celery import Celery, signals
from celery.exceptions import SecurityWarning
from celery.utils.collections import AttributeDict
from celery.worker import state
from celery.worker.control import Panel
from kombu import Connection
from kombu.pidbox import Mailbox
from kombu.transport import TRANSPORT_ALIASES, virtual
from kombu.transport import redis as kombu_redis

from farside.rules.broker import WorkerBroker
from farside.runtime import celery_protocol, process
from farside.runtime.logs import Log

log = Log(__name__)


def consume(
    broker: WorkerBroker,
    queues: Sequence[str],
    name: str,
    rule: Callable[[bytes], None],
    between_tasks: Callable[[], None],
) -> int:
    """Hands each task's batch to `rule` until the worker is stopped, and gives its exit code."""
    aliases: dict[str, Any] = TRANSPORT_ALIASES
    aliases["farside"] = lambda: _transport(broker, deque(queues), between_tasks)
    app = Celery("farside", set_as_current=False, fixups=[])
    app.conf.update(
        broker_url="broker",
        broker_transport="farside",
        accept_content=[celery_protocol.CONTENT_TYPE],
        worker_disable_rate_limits=True,
        worker_redirect_stdouts=False,
    )
    app.task(name=celery_protocol.TASK, Strategy=staticmethod(_strategy))(rule)
    # With a receiver here, Celery leaves our logging alone.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    # Celery would run the process's command line again on SIGHUP.
    signals.worker_ready.connect(lambda **_: signal.signal(signal.SIGHUP, signal.SIG_IGN), weak=False)
    # Celery warns root users because of pickle, which we never accept.
    warnings.simplefilter("ignore", SecurityWarning)
    worker: Any = app.Worker(
        hostname=name or None,
        queues=queues,
        pool="solo",
        concurrency=1,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    threading.Thread(target=_answer_inspect, args=(broker, worker), daemon=True).start()
    process.settle_memory()
    worker.start()
    broker.flush()
    return int(worker.exitcode or 0)


def _strategy(task: Any, *_: Any, **__: Any) -> Callable[..., None]:
    """The task has no result, retry or time for Celery to keep, so it is simply run."""

    def run(message: Any, *_: Any) -> None:
        message.ack()
        state.total_count[task.name] += 1
        task.run(message.body)

    return run


def _transport(
    broker: WorkerBroker, queues: deque[str], between_tasks: Callable[[], None]
) -> type[virtual.Transport]:
    class Transport(virtual.Transport):
        driver_type = driver_name = "farside"

        def drain_events(self, *_: Any, **__: Any) -> None:
            state.maybe_shutdown()
            between_tasks()
            # Redis serves the first queue that has a task, so each takes its turn at being first.
            queues.rotate()
            if popped := broker.pop(queues):
                try:
                    self._deliver(msgspec.json.decode(popped[1]), popped[0])
                except Exception as error:
                    log.error("a task went unanswered", error)

    return Transport


def _answer_inspect(broker: WorkerBroker, worker: Any) -> None:
    """`celery inspect` is answered even in a long batch. `celery control` is not, as it changes a worker."""

    class Channel(kombu_redis.Channel):
        def _connparams(self, *_: Any, **__: Any) -> dict[str, Any]:
            """kombu reads a URL otherwise than redis-py does, so it is given the worker's own settings."""
            return {
                "db": 0,
                "connection_class": broker.pool.connection_class,
                **broker.pool.connection_kwargs,
            }

    class Transport(kombu_redis.Transport):
        pass

    Transport.Channel = Channel
    handlers = {name: Panel.data[name] for name, meta in Panel.meta.items() if meta.type == "inspect"}
    context = AttributeDict(app=worker.app, hostname=worker.hostname, consumer=worker.consumer, tset=set)
    while True:
        with suppress(Exception), Connection("broker", transport=Transport) as connection:
            mailbox = Mailbox("celery", "fanout", connection, accept=["json"], serializer="json")
            mailbox.Node(worker.hostname, context, connection.channel(), handlers).listen()
            while True:
                connection.drain_events()
        time.sleep(1)
