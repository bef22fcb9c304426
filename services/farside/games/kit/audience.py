"""Who is told an event. There is no default: every event is born with its audience."""

from collections.abc import Iterable
from typing import Generic, Literal, TypeVar

from msgspec import Struct

from farside.games.kit.data import Seat

Viewer = int
"""A seat, or one of the two values below."""
PUBLIC: Viewer = -1
EVERYTHING: Viewer = -2

Audience = Literal["public", "sealed"] | tuple[Seat, ...]
E_co = TypeVar("E_co", covariant=True)
E = TypeVar("E")


class Told(Struct, Generic[E_co], frozen=True, array_like=True, gc=False):
    to: Audience
    event: E_co

    def reaches(self, viewer: Viewer) -> bool:
        to = self.to
        return to == "public" or viewer == EVERYTHING or (not isinstance(to, str) and viewer in to)


def public(event: E) -> Told[E]:
    """Tell every seat and every spectator."""
    return Told("public", event)


def private(seat: Seat, event: E) -> Told[E]:
    """Tell one seat."""
    return Told((seat,), event)


def shared(seats: Iterable[Seat], event: E) -> Told[E]:
    """Tell several seats, such as a team, and no spectator."""
    return Told(tuple(sorted(set(seats))), event)


def sealed(event: E) -> Told[E]:
    """Tell nobody until the match is over."""
    return Told("sealed", event)
