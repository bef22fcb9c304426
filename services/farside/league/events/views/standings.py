"""Stages and their standings."""

from farside.league.events.machine import drafting, ranking, seasons
from farside.league.events.machine.state import Stage, State
from farside.league.events.views.names import Named
from farside.v1 import event_types_pb2 as pb
from farside.v1.events_pb2 import GetStandingsResponse


def group_name(state: State, stage: Stage, group: int) -> str:
    if state.settings.league:
        return f"Division {group}"
    if len(stage.groups) == 1:
        return stage.plan.name
    return f"Group {chr(ord('A') + group - 1) if len(stage.groups) <= 26 else group}"


def stage_of(named: Named, stage: Stage) -> pb.Stage:
    state, released = named.state, len(stage.rounds)
    decided = stage.finished_ms and state.status != "cancelled"
    return pb.Stage(
        stage=stage.number,
        name=stage.plan.name,
        format=stage.plan.format,
        table_size=stage.plan.table_size,
        groups=[group_name(state, stage, group) for group in range(1, len(stage.groups) + 1)],
        first_round=stage.rounds[0].number,
        rounds_released=released,
        rounds=released if stage.finished_ms else max(released, stage.planned_rounds),
        began_ms=stage.began_ms,
        finished_ms=stage.finished_ms,
        winners=map(named.entrant, ranking.winners(state, stage) if decided else ()),
    )


def standings_of(named: Named, stage: Stage) -> GetStandingsResponse:
    state = named.state
    tiebreaks, fates = ranking.tiebreaks_of(state, stage), _fates(state, stage)
    groups = [
        pb.GroupStandings(
            group=group,
            name=group_name(state, stage, group),
            rows=[
                pb.Standing(
                    rank=row.rank,
                    entrant=named.entrant(row.entrant),
                    seed=row.seed,
                    points=row.standing.points,
                    tiebreaks=[row.standing.tie_breaks[name] for name in tiebreaks],
                    played=row.standing.played,
                    fate=fates.get(row.entrant, ""),
                )
                for row in rows
            ],
        )
        for group, rows in enumerate(ranking.ranking(state, stage).groups, 1)
    ]
    last = stage.rounds[-1]
    return GetStandingsResponse(
        stage=stage_of(named, stage),
        tiebreaks=tiebreaks,
        groups=groups,
        after_round=last.number - (not last.finished),
    )


def _fates(state: State, stage: Stage) -> dict[int, str]:
    """What came of each place if the next stage has begun, and otherwise what would."""
    following = state.stages[stage.number] if stage.number < len(state.stages) else None
    rows, league = ranking.ranking(state, stage).by_entrant, state.settings.league
    if league and following:
        now_in = {entrant: group for group, seeds in enumerate(following.groups, 1) for entrant in seeds}
        moved = {entrant: now_in[entrant] - row.group for entrant, row in rows.items() if entrant in now_in}
        return {entrant: "promoted" if by < 0 else "relegated" for entrant, by in moved.items() if by}
    if league:
        return seasons.moves(
            drafting.final_tables(state, stage), league.promote or 0, drafting.staying_on(state)
        )
    if following:
        return dict.fromkeys((entrant for seeds in following.groups for entrant in seeds), "advances")
    if stage.is_knockout and not stage.finished_ms:
        return {entrant: "out" for entrant, row in rows.items() if row.knocked_out}
    plan = None if state.is_over else state.settings.plan(stage.number + 1)
    return dict.fromkeys(ranking.qualifiers(state, stage, plan.cut), "advances") if plan else {}
