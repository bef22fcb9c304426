"""The first three places, once there is a winner."""

from farside.league.tournaments.machine import ranking
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.standings import group_name
from farside.league.tournaments.views.teams import on_the_podium
from farside.v1 import event_types_pb2 as pb

PLACES = 3


def podium_of(named: NamedState) -> pb.Podium | None:
    state = named.state
    if not (state.stages and (state.status == "finished" or state.settings.league)):
        return None
    stage = ranking.deciding_stage(state)
    winners = set(ranking.winners(state, stage))
    teams = on_the_podium(named, PLACES)
    if not (winners or teams):
        return None
    podium = pb.Podium(stage=stage.number, teams=teams)
    for group, rows in enumerate(ranking.ranking(state, stage).groups, 1):
        if any(row.entrant in winners for row in rows):
            steps = [
                pb.Standing(
                    rank=row.rank,
                    placed=True,
                    entrant=named.entrant_in(stage, row.entrant),
                    seed=row.seed,
                    points=row.standing.points,
                )
                for row in rows
                if row.entrant in winners or (row.placed and 1 < row.rank <= PLACES)
            ]
            podium.groups.add(group=group, name=group_name(state, stage, group), rows=steps)
    return podium
