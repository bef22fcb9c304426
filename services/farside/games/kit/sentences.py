"""Sentences name seats as `{0}`, `{1}`: rules never learn players' names, and clients fill them in."""

from collections.abc import Iterable

from farside.games.kit.data import Seat
from farside.outcomes.names import with_names

__all__ = ["list_lines", "quote", "who", "with_names"]


def who(seat: Seat) -> str:
    return f"{{{seat}}}"


def quote(text: str) -> str:
    """Text that a player or host wrote, made safe to put in a sentence."""
    return text.replace("{", "{{").replace("}", "}}")


def list_lines(heading: str, items: Iterable[str], columns: int = 80) -> list[str]:
    """A list for a terminal's picture, in lines that break only between items. No items give no lines."""
    lines, line, joint = [], heading, " "
    for item in items:
        if len(line + joint + item) >= columns:
            lines.append(line + joint.strip())
            line, joint = "     ", " "
        line, joint = line + joint + item, ", "
    return [*lines, line] if line != heading else []
