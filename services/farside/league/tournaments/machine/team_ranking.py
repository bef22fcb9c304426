"""The teams' places in a stage, from those of their members."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from farside.league.standings.model import tidy
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.machine.team_state import team_key


class Member(NamedTuple):
    entrant: int
    points: float = 0
    counts: bool = False


class TeamPlacing(NamedTuple):
    team: int
    members: list[Member]
    """Best first."""
    rank: int = 0
    points: float = 0
    tiebreak: str = ""
    """What puts it ahead of the next team: its players' "points", or its best player's "place"."""


class _Merit(NamedTuple):
    """The greatest is the best."""

    points: float
    one_by_one: tuple[float, ...]
    best_place: tuple[int, int]


def deciding_stage(state: State) -> Stage | None:
    """The last with no cut, as all of a team's players take part in it, or a league's latest season."""
    whole = state.stages
    if cut := next((stage for stage in whole if stage.plan.cut), None):
        whole = whole[: cut.number - 1]
    played = [stage for stage in whole if stage.has_play] if state.ended_early else []
    return (played or whole)[-1] if whole else None


def team_of(state: State, stage: Stage | None, entrant: int) -> int:
    """A finished season keeps the teams that it had."""
    if not (stage and stage.finished_ms and entrant in stage.teams):
        return state.entrant(entrant).team
    team = stage.teams[entrant]
    return team and state.teams.successors[team - 1]


def team_ranking(state: State, stage: Stage | None) -> list[TeamPlacing]:
    """Best first. With no stage, the teams as they are before the start."""
    assert state.settings.teams
    best, members = state.settings.teams.best, defaultdict[int, list[Member]](list)
    places = _places(state, stage) if stage else {}
    waiting = (
        each.number for each in state.entrants if each.status not in ("withdrawn", "absent", "partner")
    )
    field = [entrant for group in stage.groups for entrant in group] if stage else list(waiting)
    for entrant in sorted(field, key=lambda each: (each in places, places.get(each)), reverse=True):
        if team := team_of(state, stage, entrant):
            counts = entrant in places and len(members[team]) < best
            members[team].append(Member(entrant, places[entrant][0] if entrant in places else 0, counts))
    merits = {}
    for team, its in members.items():
        if points := [member.points for member in its if member.counts]:
            one_by_one = (*points, *[0] * (best - len(points)))
            merits[team] = _Merit(tidy(sum(points)), one_by_one, places[its[0].entrant][1])
    by_name = sorted(members, key=lambda team: team_key(state.teams.name(team)))
    order = sorted((team for team in by_name if team in merits), key=merits.__getitem__, reverse=True)
    ascending, rows = sorted(merits.values()), list[TeamPlacing]()
    for team in order:
        own, ahead = merits[team], len(order) - bisect_right(ascending, merits[team])
        below = merits[order[len(rows) + 1]] if len(rows) + 1 < len(order) else own
        rows.append(TeamPlacing(team, members[team], ahead + 1, own.points, _tiebreak(own, below)))
    return rows + [TeamPlacing(team, members[team]) for team in by_name if team not in merits]


def _tiebreak(ahead: _Merit, behind: _Merit) -> str:
    if ahead.points != behind.points or ahead == behind:
        return ""
    return "place" if ahead.one_by_one == behind.one_by_one else "points"


def _places(state: State, stage: Stage) -> dict[int, tuple[float, tuple[int, int]]]:
    """The points of each who can count, and their place, negated. It is empty before any result."""
    rows, league = ranking(state, stage).by_entrant.values(), bool(state.settings.league)
    if not any(row.placed for row in rows):
        return {}
    # Someone who is disqualified in a later stage counts in no stage, but a league's past seasons stand.
    kept = [
        row
        for row in rows
        if row.entrant not in stage.disqualified and (league or not state.entrant(row.entrant).disqualified)
    ]
    ranks = sorted(row.rank for row in kept)
    return {
        row.entrant: (
            len(ranks) - bisect_right(ranks, row.rank) if stage.is_knockout else row.standing.points,
            (-row.group * league, -row.rank),
        )
        for row in kept
    }
