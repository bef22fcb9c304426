"""The words for an ending. Like a log's sentences, they name seat 0 as "{0}", and clients fill names in."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from farside.outcomes.facts import PARTNER_LEFT, UNCOUNTED, Result
from farside.outcomes.sides import partners_of


class Leaving(NamedTuple):
    label: str
    """Beside the seat's name."""
    told: str
    """After the seat's name."""
    to_them: str


LEAVINGS = {
    "resigned": Leaving("resigned", "resigned", "You resigned"),
    "out_of_time": Leaving("out of time", "ran out of time on the clock", "You ran out of time"),
    "withdrawn": Leaving("withdrawn", "was withdrawn from the event", "You were withdrawn"),
    "forfeited": Leaving("forfeited", "forfeited", "You forfeited"),
    "disqualified": Leaving("disqualified", "was disqualified", "You were disqualified"),
    "banned": Leaving("banned", "was banned from this server", "You were banned"),
    "deleted": Leaving("account deleted", "left when their account was deleted", "Your account was deleted"),
    PARTNER_LEFT: Leaving("partner left", "went out with their partner", "Your partner left the match"),
    "left": Leaving("resigned or withdrawn", "resigned or was withdrawn", "You resigned or were withdrawn"),
}
_CAUSES = {
    "played_out": "The match was played to its end.",
    "round_limit": "The match reached its round limit.",
    "time_cap": "The round's time ran out, so the match was ranked as it stood.",
    "called_off": "The match was called off, and ranked as it stood.",
    "ruled": "A director stopped the match to enter its result.",
    "void": "A director set this match aside, so it doesn't count.",
    "taken_back": "A director took the round back, so this match doesn't count.",
}
_NO_RESULT = {"void": "Void", "taken_back": "Taken back"}


def worded(result: Result) -> Result:
    """Fills in the words from the facts."""
    seats = range(len(result.ranks))
    headline = _headline(result)
    places = tuple(_place(result, seat) for seat in seats)
    remarks = tuple(LEAVINGS[word].label if word in LEAVINGS else "" for word in result.outcomes)
    return replace(
        result,
        remarks=remarks,
        headline=headline,
        reason=_reason(result),
        places=places,
        lines=tuple(
            "; ".join(filter(None, [remarks[seat], *result.notes[seat : seat + 1]])) for seat in seats
        ),
        verdicts=tuple(_verdict(result, seat, places[seat]) or headline for seat in seats),
    )


def stoppage_notice(cause: str | None) -> str:
    """For the log, when a match is called off."""
    return _CAUSES[cause or "called_off"]


def _names(seats: Sequence[int], first: str = "") -> str:
    *others, last = filter(None, [first, *(f"{{{seat}}}" for seat in seats)])
    return f"{', '.join(others)} and {last}" if others else last


def _winning_sides(result: Result) -> list[list[int]]:
    sides = result.sides or range(len(result.ranks))
    won = sorted({sides[seat] for seat in result.winners})
    return [[seat for seat in result.winners if sides[seat] == side] for side in won]


def _is_tie(result: Result) -> bool:
    return len(result.winners) == len(result.ranks) > 1


def _headline(result: Result) -> str:
    if result.cause in UNCOUNTED:
        return _NO_RESULT[result.cause]
    if result.cause == "ruled" and not result.detail:
        return "Stopped by a director"
    if result.won is not None:
        if result.won:
            return "Mission accomplished"
        return "The mission is unfinished" if result.ending == "called_off" else "The mission is lost"
    if not result.winners:
        return "Nobody wins"
    if _is_tie(result):
        return "It's a tie"
    if result.sides and len(sides := _winning_sides(result)) > 1:
        return ", and ".join(map(_names, sides)) + ", share the win"
    if result.sides and len(result.winners) > 1:
        return f"{_names(result.winners)} win"
    return _names(result.winners) + (" share the win" if len(result.winners) > 1 else " wins")


def _reason(result: Result) -> str:
    leavings = [
        f"{_names([seat])} {LEAVINGS[word].told}."
        for seat, word in sorted(enumerate(result.outcomes), key=lambda each: each[1] == PARTNER_LEFT)
        if word in LEAVINGS
    ]
    if _ranked_against_the_score(result):
        leaver = "side that" if result.sides else "player who"
        leavings.append(f"A {leaver} leaves ranks below all who stay longer, whatever the score.")
    return " ".join(filter(None, [result.detail or _CAUSES.get(result.cause), *leavings, result.tie_break]))


def _ranked_against_the_score(result: Result) -> bool:
    seats, ranks, scores = range(len(result.ranks)), result.ranks, result.scores
    return result.cause != "ruled" and any(
        ranks[other] < ranks[seat] and scores[other] < scores[seat]
        for seat in seats
        if result.outcomes[seat] in LEAVINGS
        for other in seats
    )


def _place(result: Result, seat: int) -> str:
    if result.won is not None and (result.won or result.ending != "called_off"):
        return "Won" if seat in result.winners else "Lost"
    if not result.winners or result.outcomes[seat] == "forfeited":
        return ""
    if result.sides:
        above = {
            side for side, rank in zip(result.sides, result.ranks, strict=True) if rank < result.ranks[seat]
        }
        return ordinal(1 + len(above))
    return ordinal(result.ranks[seat])


def ordinal(rank: int) -> str:
    return f"{rank}{'th' if rank % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


def _verdict(result: Result, seat: int, place: str) -> str:
    if leaving := LEAVINGS.get(result.outcomes[seat]):
        return leaving.to_them
    if result.won is not None or not place or _is_tie(result):
        return ""
    you = _names(partners_of(result.sides, seat), first="You")
    if seat in result.winners:
        return f"{you} share the win" if len(_winning_sides(result)) > 1 else f"{you} win"
    return f"{you} came {place}"
