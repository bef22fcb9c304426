"""Sentences name seats as `{0}`, `{1}`: rules never learn players' names, and clients fill them in."""

from farside.games.kit.data import Seat
from farside.outcomes.names import with_names

__all__ = ["quote", "who", "with_names"]


def who(seat: Seat) -> str:
    return f"{{{seat}}}"


def quote(text: str) -> str:
    """Text that a player or host wrote, made safe to put in a sentence."""
    return text.replace("{", "{{").replace("}", "}}")
