"""Sentences name seats as `{0}`, `{1}`, and whoever shows them fills the names in."""

import re
from collections.abc import Sequence

_MARK = re.compile(r"\{\{|\}\}|\{(\d{1,3})\}")


def with_names(sentence: str, names: Sequence[str]) -> str:
    def fill(mark: re.Match[str]) -> str:
        if mark[1] is None:
            return mark[0][0]
        return names[int(mark[1])] if int(mark[1]) < len(names) else mark[0]

    return _MARK.sub(fill, sentence)
