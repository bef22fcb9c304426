"""How a table's result came about, in the words that a match's result uses."""

from farside.league.tournaments.machine.events import MatchHeard
from farside.league.tournaments.machine.round_state import RoundTable
from farside.league.tournaments.machine.state import State


def of_table(state: State, table: RoundTable, *, ruled: bool) -> tuple[str, tuple[str, ...]]:
    """The cause and each seat's outcome, as the result is given. They are empty where a match didn't say."""
    outcome, seats = table.outcome, len(table.entrants)
    assert outcome
    if outcome.void:
        return "void", ("void",) * seats
    if table.agreed:
        return "agreed", tuple("played_out" if rank else "forfeited" for rank in outcome.ranks)
    if ruled:
        return "ruled", tuple("ruled" if rank else "forfeited" for rank in outcome.ranks)
    heard = [(match.entrants, match.heard) for match in table.counted_matches if match.heard]
    # A table of several matches ends for each seat as their last match did.
    words = {e: word for seated, each in heard for e, word in zip(seated, _outcomes(each), strict=True)}
    absent = [e for e, rank in zip(table.entrants, outcome.ranks, strict=True) if not rank]
    words |= {entrant: _absence(state, table, entrant) for entrant in absent}
    if seats - len(absent) < state.game.smallest_table:
        cause, usual = "forfeited", "walkover"
    elif heard:
        cause, usual = _cause(heard[-1][1]), ""
    else:
        cause = usual = "time_cap"
    return cause, tuple(words.get(entrant, usual) for entrant in table.entrants)


def _outcomes(heard: MatchHeard) -> tuple[str, ...]:
    known = heard.ending not in ("", "resignation")
    return heard.outcomes or ("played_out" if known else "",) * len(heard.ranks)


def _cause(heard: MatchHeard) -> str:
    if heard.ending == "resignation":
        # The last to leave ranks above the others who left.
        left = sorted(zip(heard.ranks, heard.outcomes, strict=False))
        return next((word for _, word in left if word != "played_out"), "left")
    # Only the cap calls off a match that counts.
    return "time_cap" if heard.ending == "called_off" else heard.ending


def _absence(state: State, table: RoundTable, number: int) -> str:
    entrant = state.entrant(number)
    if number in table.forfeited or entrant.is_in:
        return "forfeited"
    return "disqualified" if entrant.disqualified else "withdrawn"
