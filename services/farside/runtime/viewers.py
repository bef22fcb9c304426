"""Viewers as the services number them: a seat from 0, or one of these two. The protos say the same."""

from collections.abc import Iterable

PUBLIC = -1
EVERYTHING = -2

BOT_PREFIX = "bot:"
OPEN_SEAT = "open"


def bit(viewer: int) -> int:
    return 1 << (viewer + 2)


def bot_bits(players: Iterable[str]) -> int:
    return sum(bit(seat) for seat, player in enumerate(players) if player.startswith(BOT_PREFIX))


def people_among(players: Iterable[str]) -> list[str]:
    """Leaves out hosted bots and open seats."""
    return [player for player in players if player != OPEN_SEAT and not player.startswith(BOT_PREFIX)]
