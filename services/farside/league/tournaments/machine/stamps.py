"""A director's order names what they saw, and is refused if that has changed since, as with an HTTP ETag.

A stamp is a digest of the things that an order depends on. It covers only what its reader may know, so a
result that waits out its delay doesn't change one.
"""

import hashlib

from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.state import Entrant, State

_LOOK_AGAIN = "Nothing was done. Look at it again first."


def of_event(state: State) -> str:
    """For directors alone, since it covers the entry code."""
    return _digest("event", state.settings, state.directors, state.webhook[0], state.is_over)


def of_entrant(entrant: Entrant) -> str:
    return _digest("entrant", entrant.number, entrant.player_id, entrant.status)


def of_round(state: State, shown: Round) -> str:
    seats = [_seats(state, table) for table in shown.tables] if shown is state.draft else None
    return _digest("round", shown.number, shown.serial, seats)


def of_table(state: State, played: Round, table: RoundTable) -> str:
    result = table.outcome and (table.outcome.ranks, table.outcome.scores, table.outcome.void)
    progress = table.replayed, table.ties, table.first_match, len(table.counted_matches)
    return _digest(
        "table", played.number, played.serial, table.number, _seats(state, table), result, progress
    )


def check_event(state: State, seen: str) -> None:
    changed = "The event has ended" if state.is_over else "The event's settings or directors have changed"
    require(seen == of_event(state), f"{changed} since you saw it. {_LOOK_AGAIN}", "conflict")


def check_entrant(state: State, seen: str, number: int) -> None:
    changed = "That entrant has come in, left or been replaced since you saw them."
    require(seen == of_entrant(state.entrant(number)), f"{changed} Nothing was done.", "conflict")


def check_draft(state: State, seen: str) -> None:
    now = state.draft and of_round(state, state.draft)
    changed = "released" if state.running_round else "changed"
    require(seen == now, f"The draft has been {changed} since you saw it. {_LOOK_AGAIN}", "conflict")


def check_round(state: State, seen: str, number: int) -> None:
    played = _released(state, number)
    changed = "The round that you saw has been taken back, or another has begun."
    require(played and seen == of_round(state, played), f"{changed} {_LOOK_AGAIN}", "conflict")


def check_table(state: State, seen: str, number: int, table: int) -> None:
    played = _released(state, number)
    found = played.tables[table - 1] if played and 1 <= table <= len(played.tables) else None
    require(
        played and found and seen == of_table(state, played, found),
        f"Table {table} has changed since you saw it: it has other players, another match or another result. "
        + _LOOK_AGAIN,
        "conflict",
    )


def _released(state: State, number: int) -> Round | None:
    return state.round(number) if state.rounds and 0 <= number <= len(state.rounds) else None


def _seats(state: State, table: RoundTable) -> list[tuple[int, str]]:
    """Until there is a result, a substitute makes it another table."""
    return [(each, "" if table.outcome else state.entrant(each).player_id) for each in table.entrants]


def _digest(*parts: object) -> str:
    return hashlib.blake2s(repr(parts).encode(), digest_size=5).hexdigest()
