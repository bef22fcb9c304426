"""The facts of an ending. `Outcome` and `Ruling` are stored formats: only add to them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, get_args

from msgspec import Struct

Departure = Literal["withdrawn", "forfeited", "disqualified", "banned", "deleted"]
"""Why a seat is resigned by someone other than its player."""
Stoppage = Literal["time_cap", "ruled", "void", "taken_back"]
"""Why a match is called off."""
DEPARTURES: tuple[Departure, ...] = get_args(Departure)
STOPPAGES: tuple[Stoppage, ...] = get_args(Stoppage)
PARTNER_LEFT = "partner_left"
"""The outcome of a seat that went out with its side."""
UNCOUNTED = ("void", "taken_back")
RULED = ("ruled", *UNCOUNTED)

RulingKind = Literal[
    "result", "void", "taken_back", "replayed", "event_ended", "table_ruled", "reseated", "tie_break"
]


class Outcome(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What a match's ranks and scores don't say. It is stored with the last entry."""

    cause: str
    outcomes: tuple[str, ...]
    """A word for each seat."""
    winners: tuple[int, ...] = ()
    detail: str = ""
    """The game's own sentence on what ended it."""
    tie_break: str = ""
    sides: tuple[int, ...] = ()
    """Each seat's, in a game of partners."""


class Ruling(Struct, frozen=True, omit_defaults=True):
    """An event's word on one of its matches. Lists are in the match's seat order."""

    kind: RulingKind
    ranks: tuple[int, ...] = ()
    """For "result", where 0 is a forfeit, and for "tie_break"."""
    scores: tuple[int, ...] = ()
    tie_break: str = ""
    """For "tie_break": the sentence that names it."""


class Result(Struct, frozen=True):
    """A result as the API gives it. table.proto says what each field means."""

    ranks: tuple[int, ...]
    scores: tuple[int, ...]
    ending: str = "played_out"
    won: bool | None = None
    rated: bool = True
    notes: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ()
    cause: str = ""
    winners: tuple[int, ...] = ()
    detail: str = ""
    tie_break: str = ""
    headline: str = ""
    reason: str = ""
    places: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    verdicts: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    sides: tuple[int, ...] = ()


def departure(command: str, cause: str | None) -> str:
    """Why the seat that an entry resigns has left."""
    return "out_of_time" if command == "timeout" else cause or "resigned"


def outcome_of(
    ranks: Sequence[int],
    ending: str,
    won: bool | None,
    departures: Mapping[int, str],
    stoppage: str | None = None,
    losers: Collection[int] = (),
) -> Outcome:
    """`departures` are in the order of leaving. `losers` can't win, wherever they rank."""
    seats = range(len(ranks))
    cause = ending
    if ending == "resignation":
        cause = [word for word in departures.values() if word != PARTNER_LEFT][-1]
    elif ending == "called_off":
        cause = stoppage or ending
    if cause in RULED:
        return Outcome(cause, tuple(departures.get(seat, cause) for seat in seats))
    leaders = [seat for seat in seats if (ranks[seat] == 1 if won is None else won)]
    return Outcome(
        cause,
        tuple(departures.get(seat, "played_out") for seat in seats),
        tuple(seat for seat in leaders if seat not in departures and seat not in losers),
    )


def ranks_by(merits: Sequence[Any]) -> tuple[int, ...]:
    """Competition ranks, greatest first: merits 8, 8, 6 rank 1, 1, 3. Tuples break ties."""
    return tuple(1 + sum(other > merit for other in merits) for merit in merits)
