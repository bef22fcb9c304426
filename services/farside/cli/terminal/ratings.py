"""What a match did to its players' ratings, after its result."""

import asyncio
from contextlib import suppress

from farside.cli.terminal.text import say
from farside.client import AsyncClient, Match, Refusal, SeatRating
from farside.runtime.sanitize import one_line

COUNTED_WITHIN_S = 3
ASK_EVERY_S = 0.1


def rating_of(seat: SeatRating) -> str:
    return f"{seat.rating}{'?' * seat.provisional}"


def change_of(seat: SeatRating) -> str:
    return "" if seat.change is None else f"{seat.change:+}"


async def show_rating_changes(client: AsyncClient, match: Match) -> None:
    if not match.rated:
        return
    # The league hears of a result a moment after the table does, or later if it is delayed or closed.
    with suppress(TimeoutError, Refusal):
        async with asyncio.timeout(COUNTED_WITHIN_S):
            while (found := await client.get_match_ratings(match.match_id)).status == "pending":  # noqa: ASYNC110
                await asyncio.sleep(ASK_EVERY_S)
        seats = ", ".join(f"{one_line(s.player.name)} {rating_of(s)} ({change_of(s)})" for s in found.seats)
        whose = f"Ratings in the variant {one_line(match.variant)}" if match.variant else "Ratings"
        say(f"{whose}: {seats}." if seats else "This result doesn't count for ratings.")
        return
    say(f"Ratings change once the result is public. See: farside ratings match {match.match_id}")
