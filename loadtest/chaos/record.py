"""What the clients themselves sent, were told, and saw. The server has no hand in it."""

import asyncio
import hashlib
from collections import defaultdict
from typing import Any

import msgspec

from farside.client import Frame, Result

PUBLIC = "public"
Viewer = int | str


class SeenFrames:
    """One viewer's frames, as digests. A frame after a break holds all that was missed, so events add up."""

    def __init__(self) -> None:
        self.frames: dict[int, bytes] = {}
        self._events = hashlib.blake2b(digest_size=16)

    def add(self, frame: Frame) -> None:
        for event in frame.events:
            self._events.update(_canonical(event))
        digest = self._events.copy()
        shown = frame.view, frame.move_number, frame.offers, frame.waiting_for, frame.resigned, frame.result
        digest.update(_canonical(shown))
        self.frames[frame.frame] = digest.digest()


def _canonical(value: Any) -> bytes:
    return msgspec.json.encode(value, order="sorted")


class MatchRecord:
    def __init__(self, match_id: str) -> None:
        self.match_id = match_id
        self.seats: dict[str, int] = {}
        """By player."""
        self.acked: dict[tuple[int, int], Any] = {}
        """By seat and move number."""
        self.unanswered: dict[tuple[int, int], Any] = {}
        """Sent, with no word yet on whether it was stored."""
        self.sights: defaultdict[Viewer, SeenFrames] = defaultdict(SeenFrames)
        self.result: Result | None = None
        self.enough = asyncio.Event()
        """Set when its players should resign, so that results come often."""
