"""A result as lines of text, in the server's words."""

from collections.abc import Sequence
from string import ascii_lowercase

from farside import outcomes
from farside.client import Result
from farside.outcomes.names import with_names
from farside.runtime.sanitize import one_line


def summary(result: Result | outcomes.Result, names: Sequence[str], seat: int | None = None) -> str:
    """The headline, as the player in `seat` is told it, and then the cause."""
    headline = result.headline if seat is None else result.verdicts[seat]
    return _filled(f"{headline}. {result.reason}", names)


def rows(result: Result | outcomes.Result, names: Sequence[str]) -> list[str]:
    width = max(map(len, names))
    return [
        f"  {_place(result, seat)} {names[seat]:<{width}}  {result.scores[seat]:>4}  "
        f"{_filled(result.lines[seat], names)}".rstrip()
        for seat in sorted(range(len(names)), key=result.ranks.__getitem__)
    ]


def _place(result: Result | outcomes.Result, seat: int) -> str:
    place = result.places[seat]
    return f"{place.rstrip(ascii_lowercase)}." if place[:1].isdigit() else f"{place or '-':<2}"


def _filled(sentence: str, names: Sequence[str]) -> str:
    # The names are already safe, and hold marks that `one_line` would escape.
    return with_names(one_line(sentence), names)
