"""From a table's matches to its result, and from its result to points."""

from collections.abc import Collection, Iterable, Sequence

from farside.league import pairing
from farside.league import standings as lib
from farside.league.tournaments.formats.base import StagePlan
from farside.league.tournaments.machine.events import TableOutcome
from farside.league.tournaments.machine.round_state import RoundTable
from farside.league.tournaments.machine.settings import TournamentSettings
from farside.league.tournaments.machine.state import State
from farside.outcomes.wording import LEAVINGS

ENDED_NOTE = "The event was ended."
_BYES: dict[str, lib.ByeKind] = {"pairing": "pairing-bye", "half": "half-bye"}


def ids(entrants: Iterable[int]) -> tuple[str, ...]:
    """Pairing and standings know entrants by text."""
    return tuple(map(str, entrants))


def closed_up(ranks: Sequence[int]) -> tuple[int, ...]:
    """Ranks with no gap but after a tie: 2, 2, 5 become 1, 1, 3. A forfeit's 0 stays."""
    return tuple(rank and 1 + sum(0 < other < rank for other in ranks) for rank in ranks)


def scoring_of(settings: TournamentSettings, plan: StagePlan) -> lib.Scoring:
    return lib.Scoring(plan.table_size, {listed.table_size: listed.points for listed in settings.points})


def sizes_of(state: State, plan: StagePlan) -> pairing.Sizes:
    return pairing.Sizes(plan.table_size, state.game.min_players, state.game.max_players)


def void(table: RoundTable, note: str = "") -> TableOutcome:
    nothing = (0,) * len(table.entrants)
    return TableOutcome(nothing, nothing, void=True, note=note)


def outcome_of(
    scoring: lib.Scoring, table: RoundTable, absent: Collection[int], note: str = ""
) -> TableOutcome:
    """A table is ranked by the place points of its matches. With no match, those present win by forfeit."""
    played = [
        lib.MatchResult(ids(match.entrants), match.heard.ranks, match.heard.scores)
        for match in table.counted_matches
        if match.heard
    ]
    scored = lib.score_table(scoring, ids(table.entrants), played, ids(absent))
    ranks = tuple(0 if e in absent else rank for e, rank in zip(table.entrants, scored.ranks, strict=True))
    return TableOutcome(ranks, tuple(map(round, scored.scores)), unplayed=not played, note=note)


def points_of(scoring: lib.Scoring, table: RoundTable) -> lib.Outcome | None:
    """None until there is a result. A table's scoring never changes, so it is worked out once."""
    if table.scored is None:
        table.scored = _points_of(scoring, table)
    return table.scored


def _points_of(scoring: lib.Scoring, table: RoundTable) -> lib.Outcome | None:
    seats, outcome = ids(table.entrants), table.outcome
    if table.pairing.bye:
        return lib.score_bye(scoring, seats[0], _BYES.get(table.pairing.bye, "zero-bye"))
    if outcome is None:
        return None
    if outcome.void:
        return lib.score_table(scoring, seats, [])
    absent = [seat for seat, rank in zip(seats, outcome.ranks, strict=True) if not rank]
    played = [] if outcome.unplayed else [lib.MatchResult(seats, outcome.ranks, outcome.scores)]
    return lib.score_table(scoring, seats, played, absent)


def has_won(table: RoundTable, seat: int) -> bool:
    """Outside a knockout. A first place isn't always a win."""
    assert table.outcome
    ranks, matches = table.outcome.ranks, table.counted_matches
    nobody_won = (
        table.cause != "ruled" and len(matches) == 1 and matches[0].heard and matches[0].heard.nobody_won
    )
    return ranks[seat] == 1 and table.outcomes[seat] not in LEAVINGS and not nobody_won and set(ranks) != {1}


def is_tied_across_the_line(table: RoundTable, outcome: TableOutcome) -> bool:
    ranks, line = sorted(rank for rank in outcome.ranks if rank), table.advancing
    return 0 < line < len(ranks) and ranks[line - 1] == ranks[line]
