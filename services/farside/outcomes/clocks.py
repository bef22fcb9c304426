"""The words for the clock's rule: a time-out plays a default, and enough of them in a row resign the seat."""

TIMEOUTS_TO_RESIGN = 3
"""For a clock that doesn't say."""


def rule(limit: int) -> str:
    if limit == 1:
        return "If your time runs out, you are resigned."
    return (
        f"If your time runs out, a move is made for you. After {limit} time-outs in a row, you are resigned."
    )


def warning(timeouts: int, limit: int) -> str:
    """For a seat that has run out this many times in a row, and plays on."""
    left = limit - timeouts
    more = "One more time-out" if left == 1 else f"{left} more time-outs"
    return f"Your time ran out, so a move was made for you. {more} in a row, and you are resigned."


def count(timeouts: int, limit: int) -> str:
    return f"time-out {timeouts} of {limit}"
