"""Viewers as the services number them: a seat from 0, or one of these two. The protos say the same."""

PUBLIC = -1
EVERYTHING = -2

BOT_PREFIX = "bot:"
OPEN_SEAT = "open"


def bit(viewer: int) -> int:
    return 1 << (viewer + 2)
