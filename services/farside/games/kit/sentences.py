"""Sentences name seats as `{0}`, `{1}`: rules never learn players' names, and clients fill them in."""

import re
from collections.abc import Sequence

from farside.games.kit.data import Seat

_MARK = re.compile(r"\{\{|\}\}|\{(\d{1,3})\}")


def who(seat: Seat) -> str:
    return f"{{{seat}}}"


def quote(text: str) -> str:
    """Text that a player or host wrote, made safe to put in a sentence."""
    return text.replace("{", "{{").replace("}", "}}")


def with_names(sentence: str, names: Sequence[str]) -> str:
    def fill(mark: re.Match[str]) -> str:
        if mark[1] is None:
            return mark[0][0]
        return names[int(mark[1])] if int(mark[1]) < len(names) else mark[0]

    return _MARK.sub(fill, sentence)
