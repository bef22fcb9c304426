"""What an event's rulings make of a match's own result."""

from collections.abc import Sequence

from msgspec.structs import replace

from farside.outcomes.facts import RULED, UNCOUNTED, Result, Ruling
from farside.outcomes.wording import worded

_SET_ASIDE = {
    "void": "",
    "taken_back": "",
    "replayed": "A director had the table played again, so this match doesn't count.",
    "event_ended": "A director ended the event first, so this match doesn't count.",
    "reseated": "A corrected result changed who plays at this table, so this match doesn't count.",
    "table_ruled": "A director entered the result of the whole table, so this match doesn't count.",
}


def as_ruled(played: Result, rulings: Sequence[Ruling]) -> Result:
    """The worded result. Rulings come oldest first, and each but a tie-break replaces all before it."""
    result = played
    for ruling in rulings:
        if ruling.kind == "tie_break":
            result = _with_tie_broken(result, ruling)
        elif ruling.kind == "result":
            result = _with_result(played, ruling)
        else:
            result = _set_aside(played, ruling)
    return worded(result)


def _set_aside(played: Result, ruling: Ruling) -> Result:
    cause = "taken_back" if ruling.kind == "taken_back" else "void"
    return replace(
        played,
        won=None,
        rated=False,
        cause=cause,
        outcomes=(cause,) * len(played.ranks),
        winners=(),
        detail=_SET_ASIDE[ruling.kind],
        tie_break="",
    )


def _with_result(played: Result, ruling: Ruling) -> Result:
    present = sum(map(bool, ruling.ranks))
    scores = ruling.scores or played.scores
    if not played.cause:
        detail = "A director entered the result."
    elif played.cause in (*RULED, "called_off"):
        detail = "A director stopped the match and entered its result."
    else:
        detail = f"A director corrected the result. As played: {worded(played).headline}."
    return Result(
        ranks=tuple(rank or present + 1 for rank in ruling.ranks),
        scores=scores,
        ending=played.ending,
        rated=played.rated and all(ruling.ranks),
        # A note explains the score that was played for, and no other.
        notes=played.notes if scores == played.scores else (),
        cause="ruled",
        outcomes=tuple("ruled" if rank else "forfeited" for rank in ruling.ranks),
        winners=tuple(seat for seat, rank in enumerate(ruling.ranks) if rank == 1),
        detail=detail,
        sides=played.sides,
    )


def _with_tie_broken(result: Result, ruling: Ruling) -> Result:
    if result.cause in UNCOUNTED:
        return result
    winners = tuple(seat for seat in result.winners if ruling.ranks[seat] == 1)
    return replace(result, ranks=ruling.ranks, winners=winners, tie_break=ruling.tie_break)
