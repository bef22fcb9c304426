"""Stages and their standings."""

from collections import defaultdict
from itertools import groupby
from operator import attrgetter

from farside.league.tournaments.machine import drafting, qualifying, ranking, seasons
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views import arena, tiebreak_notes
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.paging import Page
from farside.v1 import event_types_pb2 as pb
from farside.v1.events_pb2 import GetStandingsResponse


def group_name(state: State, stage: Stage, group: int) -> str:
    if state.settings.league:
        return f"Division {group}"
    if len(stage.groups) == 1:
        return stage.plan.name
    return f"Group {chr(ord('A') + group - 1) if len(stage.groups) <= 26 else group}"


def stage_of(named: NamedState, stage: Stage) -> pb.Stage:
    state, released = named.state, len(stage.rounds)
    winners = ranking.winners(state, stage)
    notes = (tiebreak_notes.sentence(named, stage, tie) for tie in tiebreak_notes.of_the_title(state, stage))
    return pb.Stage(
        stage=stage.number,
        name=stage.plan.name,
        format=stage.plan.format,
        layout="divisions" if state.settings.league else stage.format.layout,
        table_size=stage.plan.table_size,
        groups=[group_name(state, stage, group) for group in range(1, len(stage.groups) + 1)],
        first_round=stage.rounds[0].number,
        rounds_released=released,
        rounds=released if stage.finished_ms else max(released, stage.planned_rounds),
        began_ms=stage.began_ms,
        finished_ms=stage.finished_ms,
        winners=[named.entrant_in(stage, entrant) for entrant in winners],
        round_names=[played.name for played in stage.rounds],
        note=" ".join(notes) if winners else why_nobody_won(state, stage),
    )


def why_nobody_won(state: State, stage: Stage) -> str:
    if not stage.finished_ms or state.status == "cancelled":
        return ""
    rows = ranking.ranking(state, stage).groups[0]
    if not stage.has_play:
        return "Nobody won, as no game was played."
    if any(row.placed and row.rank == 1 for row in rows):
        return "Nobody won, as first place was reached without playing a game."
    if any(not row.placed and row.entrant not in stage.disqualified for row in rows):
        return "Nobody won, as it was ended before it was decided."
    return "Nobody won, as all who could have forfeited, left or were disqualified."


def decisive_tiebreaks(state: State, stage: Stage) -> list[tiebreak_notes.DecisiveTiebreak]:
    if not stage.finished_ms:
        return []
    return [
        *tiebreak_notes.of_the_title(state, stage),
        *tiebreak_notes.of_the_fates(state, stage, _fates(state, stage)),
    ]


def standing_of(named: NamedState, stage: Stage, row: ranking.Placing) -> pb.Standing:
    state = named.state
    fates = named.once(("fates", stage.number), lambda: _fates(state, stage))
    level = named.once(("level", stage.number), lambda: _level(state, stage, fates))
    sharers, their_fates = level.get((row.group, row.rank), (0, 0)) if row.placed else (0, 0)
    shown = pb.Standing(
        rank=row.rank,
        placed=row.placed,
        entrant=named.entrant_in(stage, row.entrant),
        seed=row.seed,
        points=row.standing.points,
        tiebreaks=[row.standing.tie_breaks[name] for name in ranking.tiebreaks_of(state, stage)],
        played=row.standing.played,
        fate="disqualified" if row.entrant in stage.disqualified else fates.get(row.entrant, ""),
        shares_rank=sharers > 1,
        tied_at_line=their_fates > 1,
    )
    if stage.arena:
        arena.add_run(shown, stage.arena.cards[row.entrant].tally)
    return shown


def _level(state: State, stage: Stage, fates: dict[int, str]) -> dict[tuple[int, int], tuple[int, int]]:
    """For each group and rank: how many are placed there, and how many fates they have."""
    found = defaultdict(list)
    for row in ranking.ranking(state, stage).by_entrant.values():
        if row.placed:
            found[row.group, row.rank].append(fates.get(row.entrant, ""))
    return {place: (len(theirs), len(set(theirs))) for place, theirs in found.items()}


def standings_of(
    named: NamedState, stage: Stage, page: Page | None = None, only_group: int = 0
) -> GetStandingsResponse:
    state, paging = named.state, None
    require(0 <= only_group <= len(stage.groups), f"There is no group {only_group}.", "not_found")
    ranked = [
        each for each in enumerate(ranking.ranking(state, stage).groups, 1) if only_group in (0, each[0])
    ]
    if page:
        every = [row for _, rows in ranked for row in rows]
        shown, paging = page.of_entrants(named, every, attrgetter("entrant"))
        ranked = [(group, list(rows)) for group, rows in groupby(shown, attrgetter("group"))]
    groups = [
        pb.GroupStandings(
            group=group,
            name=group_name(state, stage, group),
            rows=[standing_of(named, stage, row) for row in rows],
        )
        for group, rows in ranked
    ]
    last = stage.rounds[-1]
    return GetStandingsResponse(
        stage=stage_of(named, stage),
        tiebreaks=ranking.tiebreaks_of(state, stage),
        groups=groups,
        paging=paging,
        notes=[tiebreak_notes.sentence(named, stage, each) for each in decisive_tiebreaks(state, stage)],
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
    if not (following or any(row.placed for row in rows.values())):
        return {}
    if league:
        tables, absent = drafting.final_tables(state, stage), drafting.absent_from(state, stage)
        # Once the league is over, who has left since makes no difference.
        kept = {entrant for entrant, occupant in stage.occupants.items() if occupant.status == "entered"}
        staying = kept - stage.disqualified if state.is_over else drafting.staying_on(state)
        return seasons.moves(tables, league.promote or 0, staying, absent)
    if following:
        return dict.fromkeys((entrant for seeds in following.groups for entrant in seeds), "advances")
    if stage.is_knockout and not stage.finished_ms:
        return {entrant: "out" for entrant, row in rows.items() if row.knocked_out}
    plan = None if state.is_over else state.settings.plan(stage.number + 1)
    return dict.fromkeys(qualifying.qualifiers(state, stage, plan.cut), "advances") if plan else {}
