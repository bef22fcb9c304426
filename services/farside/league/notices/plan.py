"""When a notice is due, and what it says. Pure."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from farside.league.players.model import NoticesSet, PushSet
from farside.outcomes.names import with_names
from farside.v1 import table_pb2

LOW_SHARE = 0.2
AFTER_S_MAX = 86_400
PUSH_LIFE_S_MAX = 86_400


class AwaitedMove(NamedTuple):
    """One decision that a match waits for. Times are Unix time."""

    since_ms: int
    deadline_ms: int | None
    clock_ms: int


class NextNotice(NamedTuple):
    due: str | None
    """The latest notice whose time has come: "turn" or "low"."""
    next_ms: int | None


class PushMessage(NamedTuple):
    title: str
    text: str
    path: str
    """The page that a tap opens. A later push for the same page takes this one's place."""
    life_s: int


def plan(wait: AwaitedMove, wanted: NoticesSet, now_ms: int) -> NextNotice:
    times = {"turn": wait.since_ms + 1000 * wanted.after_s}
    if wait.deadline_ms is not None:
        low_ms = wait.deadline_ms - (1000 * wanted.low_time_s or round(LOW_SHARE * wait.clock_ms))
        # Someone who is at the board, with a bank nearly spent, needs no warning at every move.
        times["low"] = max(low_ms, min(times["turn"], (wait.since_ms + wait.deadline_ms) // 2))
        if times["low"] <= times["turn"]:
            del times["turn"]
    due = [kind for kind, at_ms in times.items() if at_ms <= now_ms]
    return NextNotice(
        due[-1] if due else None, min((at for at in times.values() if at > now_ms), default=None)
    )


def plan_push(wait: AwaitedMove, devices: Sequence[PushSet], quiet_until_ms: int, now_ms: int) -> NextNotice:
    """The wait counts from when the player stops looking, or from the end of the gap after the last push."""
    wanted = NoticesSet("", "", min(device.after_s for device in devices))
    found = plan(wait._replace(since_ms=max(wait.since_ms, quiet_until_ms)), wanted, now_ms)
    return NextNotice(None, quiet_until_ms) if found.due and now_ms < quiet_until_ms else found


def sentence(kind: str, title: str, left_ms: int | None, where: str, warning: str = "") -> str:
    """It holds nothing that another player typed, so nobody can ping a channel through it."""
    opening = f"Time is running low in {title}." if kind == "low" else f"It's your move in {title}."
    left = "" if left_ms is None else f"You have {_span(left_ms // 1000)} left."
    return " ".join(filter(None, [opening, left, warning, where]))


def starting(name: str, left_ms: int) -> str:
    minutes = round(left_ms / 60_000)
    return f"{name} starts in {f'{minutes} minutes' if minutes > 1 else 'about a minute'}."


def life_s(left_ms: int | None) -> int:
    """For how long a push is worth delivering to a device that is off."""
    return PUSH_LIFE_S_MAX if left_ms is None else min(max(left_ms // 1000, 10), PUSH_LIFE_S_MAX)


def ending(title: str, result: table_pb2.Result, seat: int, where: str) -> str:
    """Players go by their seats, for the same reason."""
    seats = [f"Player {number}" for number in range(1, len(result.ranks) + 1)]
    words = with_names(f"{result.verdicts[seat]}. {result.headline}.", seats)
    return f"Your match of {title} is over. {words} {where}"


def _span(seconds: int) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length} {unit}"
    return f"{max(0, seconds)} s"


def body(service: str, text: str) -> tuple[bytes, str]:
    """What to POST, and its content type."""
    if service == "ntfy":
        return text.encode(), "text/plain; charset=utf-8"
    return json.dumps({"content" if service == "discord" else "text": text}).encode(), "application/json"
