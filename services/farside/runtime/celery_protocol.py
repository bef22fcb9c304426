"""What the match service and the rules workers agree on about the broker."""

from typing import Any

from celery import Celery
from kombu.serialization import register

TASK = "farside.rule"
GAMES_KEY = "farside:games"
"""A hash of each game's description, kept fresh by its workers."""
BOARDS_KEY = "farside:boards"
"""A hash of each game's files for the browser."""
QUEUES = ("moves", "side", "slow")
"""Each game has these: commands; rebuilds, replays and quick bots; bots that think for long."""
SOCKET_TIMEOUT_S = 3

_CONTENT_TYPE = "application/x-farside-batch"


def queue_name(queue: str, game: str) -> str:
    return f"{queue}.{game}"


def _encode(body: Any) -> Any:
    (batch,), _, _ = body
    return bytes(batch)


def _decode(batch: Any) -> Any:
    return (batch,), {}, {}


def celery_app(broker_url: str) -> Celery:
    # A task's one argument is already a serialised Batch, so it travels as it is, and pickle is never read.
    register("farside", _encode, _decode, content_type=_CONTENT_TYPE, content_encoding="binary")
    app = Celery("farside", broker=broker_url, set_as_current=False, fixups=[])
    app.conf.update(
        task_serializer="farside",
        accept_content=[_CONTENT_TYPE],
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_redirect_stdouts=False,
        # Leave waiting batches in the broker, where an idle worker can take them.
        worker_prefetch_multiplier=1,
        broker_connection_retry_on_startup=True,
        broker_transport_options={
            # The sender's deadline recovers a lost task, so the broker need not track acknowledgements.
            "ack_emulation": False,
            "priority_steps": [0],
            "socket_timeout": SOCKET_TIMEOUT_S,
            "socket_connect_timeout": SOCKET_TIMEOUT_S,
            "max_retries": 0,
        },
    )
    return app
