"""Which words of a Redis command are keys. A cluster routes by them, and a script must declare them all."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

Command = Sequence[Any]


def _all(command: Command) -> Command:
    return command[1:]


def _counted(command: Command) -> Command:
    return command[3 : 3 + int(command[2])]


def _streams(command: Command) -> Command:
    keys_and_ids = command[command.index("STREAMS") + 1 :]
    return keys_and_ids[: len(keys_and_ids) // 2]


SEVERAL_KEYS: Mapping[str, Callable[[Command], Command]] = {
    **dict.fromkeys(("DEL", "UNLINK", "EXISTS", "MGET", "SUNIONSTORE"), _all),
    **dict.fromkeys(("EVAL", "EVALSHA"), _counted),
    "ZUNIONSTORE": lambda command: (command[1], *_counted(command)),
    "ZINTER": lambda command: command[2 : 2 + int(command[1])],
    "XREAD": _streams,
}
"""Every other command that the store sends has one key, its first argument, or none."""


def keys_in(command: Command) -> Command:
    several = SEVERAL_KEYS.get(command[0])
    return several(command) if several else command[1:2]
