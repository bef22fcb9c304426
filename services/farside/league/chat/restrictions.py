"""What moderators have ordered in a room. `ChatOrder` is a stored format: only add to it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Word = Literal["mute", "unmute", "off", "on", "remove"]


class ChatOrder(Struct, frozen=True, omit_defaults=True):
    word: Word
    by: str
    at_ms: int
    player_id: str = ""
    reason: str = ""
    line_id: str = ""


class Restrictions(Struct, frozen=True):
    off: bool = False
    muted: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()


def evolve(now: Restrictions, order: ChatOrder) -> Restrictions:
    if order.word in ("off", "on"):
        return replace(now, off=order.word == "off")
    if order.word == "remove":
        return replace(now, removed=now.removed | {order.line_id})
    others = now.muted - {order.player_id}
    return replace(now, muted=others | {order.player_id} if order.word == "mute" else others)
