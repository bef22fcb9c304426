"""Points, tie-breaks and places, as pure functions.

Turn each finished table into an `Outcome` with `score_table`, and each bye with `score_bye`. Then
`standings(players, rounds, scoring, tie_breaks)` ranks the field, and `explain` tells one player why.
A player who is in no outcome of a round (a withdrawal, a late entry) has a zero-point bye in it, so pass
finished rounds only. Bad settings raise `ScoringError`.
"""

from farside.league.standings.explanation import explain
from farside.league.standings.model import (
    DEFAULT_TIE_BREAKS,
    TIE_BREAKS,
    ByeKind,
    MatchResult,
    Outcome,
    Scoring,
    ScoringError,
    Standing,
    check_tie_breaks,
)
from farside.league.standings.points import score_bye, score_table
from farside.league.standings.ranking import standings

__all__ = [
    "DEFAULT_TIE_BREAKS",
    "TIE_BREAKS",
    "ByeKind",
    "MatchResult",
    "Outcome",
    "Scoring",
    "ScoringError",
    "Standing",
    "check_tie_breaks",
    "explain",
    "score_bye",
    "score_table",
    "standings",
]
