"""What moderators have ordered in a room. Orders are a stored format: only add to them."""

from typing import Literal

from msgspec import Struct

Word = Literal["mute", "unmute", "off", "on"]


class Order(Struct, frozen=True, omit_defaults=True):
    word: Word
    by: str
    at_ms: int
    player_id: str = ""
    reason: str = ""


class Orders(Struct, frozen=True):
    off: bool = False
    muted: frozenset[str] = frozenset()


def evolve(orders: Orders, order: Order) -> Orders:
    if order.word in ("off", "on"):
        return Orders(order.word == "off", orders.muted)
    others = orders.muted - {order.player_id}
    return Orders(orders.off, others | {order.player_id} if order.word == "mute" else others)
