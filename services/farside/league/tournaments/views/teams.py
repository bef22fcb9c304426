"""The teams' standings, as they are shown."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from farside.league.tournaments.machine import team_ranking, teams
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.machine.team_ranking import TeamPlacing
from farside.league.tournaments.machine.team_state import team_key
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.paging import Page
from farside.text import is_found
from farside.v1 import event_types_pb2 as pb
from farside.v1.events_pb2 import GetTeamStandingsResponse

COLUMNS = (
    "stage",
    "rank",
    "team",
    "team_points",
    "tiebreak",
    "entrant",
    "name",
    "status",
    "points",
    "counts",
)
_TIEBREAKS = {"": "", "points": "on its players' points, best first", "place": "on its best player's place"}


def team_standings(named: NamedState, number: int = 0, page: Page | None = None) -> GetTeamStandingsResponse:
    state, plan, paging = named.state, teams.plan_of(named.state), None
    stage = state.stage(number) if number else team_ranking.deciding_stage(state)
    rows = [(state.teams.name(row.team), row) for row in _ranked(named, stage)[0].values()]
    joined = {team_key(name) for name, _ in rows}
    rows += [(name, TeamPlacing(0, [])) for name in plan.names if team_key(name) not in joined]
    if page:
        if search := page.search:
            found = named.found(search)
            rows = [
                (name, row)
                for name, row in rows
                if is_found(search, name) or any(member.entrant in found for member in row.members)
            ]
        shown, paging = page.of(rows, lambda each: (member.entrant for member in each[1].members))
        rows = list(shown)
    return GetTeamStandingsResponse(
        stage=stage.number if stage else 0,
        stage_name=stage.plan.name if stage else "",
        rows=[_row(named, stage, name, row, plan.best if page else None) for name, row in rows],
        rule=_rule(state, stage),
        paging=paging,
    )


def own_team(named: NamedState, entrant: Entrant) -> pb.TeamStanding | None:
    state, team = named.state, entrant.team
    if not (team and state.settings.teams):
        return None

    def work_out() -> pb.TeamStanding:
        stage = team_ranking.deciding_stage(state)
        row = _ranked(named, stage)[0].get(team, TeamPlacing(team, []))
        return _row(named, stage, state.teams.name(team), row, 0)

    return named.once(("team", team), work_out)


def on_the_podium(named: NamedState, places: int) -> list[pb.TeamStanding]:
    state, plan = named.state, named.state.settings.teams
    stage = team_ranking.deciding_stage(state)
    if not (plan and stage and stage.finished_ms and stage.has_play):
        return []
    rows = (row for row in _ranked(named, stage)[0].values() if 0 < row.rank <= places)
    return [_row(named, stage, state.teams.name(row.team), row, plan.best) for row in rows]


def export_rows(named: NamedState, stage: Stage) -> Iterator[dict[str, Any]]:
    """A row for each member."""
    for row in team_standings(named, stage.number).rows:
        for member in row.members:
            team, who = (row.rank or None, row.name, row.points, row.tiebreak), member.entrant
            cells = (who.entrant, who.player.name, who.status, member.points, member.counts)
            yield dict(zip(COLUMNS, (stage.plan.name, *team, *cells), strict=True))


def _ranked(named: NamedState, stage: Stage | None) -> tuple[dict[int, TeamPlacing], Counter[int]]:
    """By team, best first, and how many have each rank. A large field is counted only once a round."""
    state, key = named.state, ("teams", stage and stage.number)

    def count() -> tuple[dict[int, TeamPlacing], Counter[int]]:
        rows = team_ranking.team_ranking(state, stage)
        return {row.team: row for row in rows}, Counter(row.rank for row in rows if row.rank)

    def kept() -> tuple[dict[int, TeamPlacing], Counter[int]]:
        places = stage and (ranking(state, stage).groups, stage.finished_ms)
        return named.lasting(key, (state.teams.version, state.settings.teams, places), count)

    return named.once(key, kept)


def _row(
    named: NamedState, stage: Stage | None, name: str, row: TeamPlacing, most: int | None
) -> pb.TeamStanding:
    """With `most`, a placed team shows only members who count."""
    members = [each for each in row.members[:most] if most is None or each.counts or not row.rank]
    return pb.TeamStanding(
        team=row.team,
        name=name,
        rank=row.rank,
        shares_rank=_ranked(named, stage)[1][row.rank] > 1,
        points=row.points,
        size=len(row.members),
        tiebreak=_TIEBREAKS[row.tiebreak],
        members=[
            pb.TeamMember(
                entrant=named.entrant_in(stage, each.entrant) if stage else named.entrant(each.entrant),
                points=each.points,
                counts=each.counts,
            )
            for each in members
        ],
    )


def _rule(state: State, stage: Stage | None) -> str:
    best = teams.plan_of(state).best
    whose = "its best player" if best == 1 else f"its best {best} players"
    outlasted = " In a knockout, a player has a point for each entrant whom they have outlasted."
    one_by_one = "their players' points, best first, and then by " * (best > 1)
    return (
        f"A team has the points of {whose}.{outlasted if stage and stage.is_knockout else ''} "
        f"Level teams are parted by {one_by_one}their best player's place."
    )
