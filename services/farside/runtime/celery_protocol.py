"""What the match service and the rules workers agree on about the broker."""

from typing import Any

import hiredis
import msgspec

TASK = "farside.rule"
GAMES_KEY = "farside:games"
"""A hash of each game's description, kept fresh by its workers."""
BOARDS_KEY = "farside:boards"
"""A hash of each game's files for the browser."""
QUEUES = ("moves", "side", "slow")
"""Each game has these: commands; rebuilds, replays and quick bots; bots that think for long."""
SOCKET_TIMEOUT_S = 3
RESTED = 75
"""The exit status of a worker that has had no job for a while, and is to be replaced by a resting one."""
CONTENT_TYPE = "application/x-farside-batch"


def queue_name(queue: str, game: str) -> str:
    return f"{queue}.{game}"


def task_message(task_id: str, batch: bytes) -> bytes:
    """A task in version 2 of Celery's protocol, as kombu keeps one in Redis. Its body is the batch itself."""
    return msgspec.json.encode(
        {
            "body": batch,
            "content-type": CONTENT_TYPE,
            "content-encoding": "binary",
            # `argsrepr` keeps the batch, which is all secrets, out of Celery's log records.
            "headers": {"task": TASK, "id": task_id, "argsrepr": "(batch)", "kwargsrepr": "{}"},
            "properties": {"body_encoding": "base64", "delivery_tag": task_id, "delivery_info": {}},
        }
    )


def packed(*command: Any) -> bytes:
    return bytes(hiredis.pack_command(command))


def unanswered(*command: Any) -> bytes:
    """A command that Redis won't answer, since an answer that nobody needs would still wake its sender."""
    return b"CLIENT REPLY SKIP\r\n" + packed(*command)
