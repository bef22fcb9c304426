"""What moderators have ordered in a room. Orders are a stored format: only add to them."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

Word = Literal["mute", "unmute", "off", "on", "remove"]


class Order(Struct, frozen=True, omit_defaults=True):
    word: Word
    by: str
    at_ms: int
    player_id: str = ""
    reason: str = ""
    line_id: str = ""


class Orders(Struct, frozen=True):
    off: bool = False
    muted: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()


def evolve(orders: Orders, order: Order) -> Orders:
    if order.word in ("off", "on"):
        return replace(orders, off=order.word == "off")
    if order.word == "remove":
        return replace(orders, removed=orders.removed | {order.line_id})
    others = orders.muted - {order.player_id}
    return replace(orders, muted=others | {order.player_id} if order.word == "mute" else others)
