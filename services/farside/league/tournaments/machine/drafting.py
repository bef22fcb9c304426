"""What follows a finished round: the next one's pairings, a new stage, or the end.

A large field takes seconds of CPU, so the service runs `draft` in another process.
"""

import math
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from farside.league import pairing as lib
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import qualifying, seasons
from farside.league.tournaments.machine.brackets import bracket
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.scoring import ids, sizes_of
from farside.league.tournaments.machine.settings import KNOCKOUTS, OPEN_FIELDS, ROUND_ROBINS, StagePlan
from farside.league.tournaments.machine.state import Entrant, RoundTable, Stage, State

USUAL_ROTATION_ROUNDS_MAX = 5
_ASKED = "They asked to sit this round out."


def needs_draft(state: State) -> bool:
    return state.status == "running" and not (state.running_round or state.draft or state.stalled)


def draft(state: State) -> ev.Event:
    """A director's changes to a discarded draft are kept, unless who should meet has changed."""
    fresh, old, edit = _next(state), state.drafted, state.draft_edit
    if not (isinstance(fresh, ev.RoundDrafted) and old and edit):
        return fresh
    # Scores can decide who is in a round only at a cut or in a knockout.
    still_valid = state.only_scores_changed and not (fresh.opens or any(p.advance for p in fresh.pairings))
    if not still_valid and _seating(fresh) != _seating(old):
        return replace(fresh, edits="lost")
    return replace(fresh, pairings=edit.pairings, opens=edit.opens, edits="kept")


def _seating(drafted: ev.RoundDrafted) -> object:
    """Who meets whom. The order of tables and of seats doesn't matter."""
    tables = {(frozenset(each.entrants), each.group, each.bye) for each in drafted.pairings}
    return drafted.round, tables, drafted.opens and (drafted.opens.groups, drafted.opens.rounds)


def _next(state: State) -> ev.Event:
    try:
        if stage := state.running_stage:
            pairings = _pair(state, stage)
            return _drafted(state, stage, pairings, None) if pairings else _finished(stage)
        return _open_stage(state, len(state.stages) + 1)
    except lib.PairingError as error:
        return ev.Stalled(str(error))


def fixtures(stage: Stage) -> list[list[ev.Pairing]]:
    """Every round of a format that is planned ahead, as it was planned."""
    if stage.plan.format not in ROUND_ROBINS:
        return [list(planned) for planned in stage.schedule]
    rounds: list[list[ev.Pairing]] = [[] for _ in range(stage.planned_rounds)]
    cycles = 2 if stage.plan.format == "double_round_robin" else 1
    for group, seeds in enumerate(stage.groups, 1):
        for planned, tables in zip(rounds, lib.round_robin(ids(seeds), cycles), strict=False):
            planned += _pairings(stage.plan, tables, group)
    return rounds


def in_table_order(pairings: Iterable[ev.Pairing]) -> tuple[ev.Pairing, ...]:
    return tuple(sorted(pairings, key=lambda each: (bool(each.bye), each.group)))


def name_of(stage: Stage, pairings: Iterable[ev.Pairing], number: int) -> str:
    labels = dict.fromkeys(each.label for each in pairings if each.label and not each.bye)
    return ", ".join(labels) or stage.round_name(number)


def bracket_pairings(state: State, stage: Stage, rounds: Sequence[Sequence[RoundTable]]) -> list[ev.Pairing]:
    return _pairings(stage.plan, bracket(state, stage, rounds).tables)


def advancing_from(plan: StagePlan, table_size: int) -> int:
    return max(1, min(plan.advance, table_size - 1)) if plan.format in KNOCKOUTS else 0


def next_divisions(state: State) -> list[list[int]]:
    league = state.settings.league
    assert league
    tables = final_tables(state, state.stages[-1]) if state.stages else []
    newcomers = _by_rating(state.with_status("next_season" if tables else "entered"))
    return seasons.divisions(
        tables,
        staying_on(state),
        newcomers,
        promote=league.promote or 0,
        largest=league.division_size,
        smallest=state.game.smallest_table,
        absent=absent_from(state, state.stages[-1]) if tables else (),
    )


def staying_on(state: State) -> set[int]:
    return {entrant.number for entrant in state.entrants if entrant.is_in and not entrant.leaving}


def absent_from(state: State, season: Stage) -> set[int]:
    return {entrant for entrant, row in ranking(state, season).by_entrant.items() if row.absent}


def final_tables(state: State, season: Stage) -> list[list[int]]:
    return [[row.entrant for row in rows] for rows in ranking(state, season).groups]


def _finished(stage: Stage) -> ev.Event:
    short = not stage.is_knockout and len(stage.rounds) < stage.planned_rounds
    cause = (
        f"Too few players were left for more than {len(stage.rounds)} of its {stage.planned_rounds} rounds."
    )
    return ev.StageFinished(stage.number, cause if short else "")


def _by_rating(entrants: Iterable[Entrant]) -> list[int]:
    return [each.number for each in sorted(entrants, key=lambda e: (e.rating is None, -(e.rating or 0)))]


def _open_stage(state: State, number: int) -> ev.Event:
    plan, smallest = state.settings.plan(number), state.game.smallest_table
    if plan is None:
        return ev.Ended("finished")
    if state.settings.league:
        groups = next_divisions(state)
    elif state.stages:
        groups = [qualifying.seeds(state, state.stages[-1], plan)]
    else:
        groups = [_by_rating(state.with_status("entered"))]
    if len(groups[0]) < smallest:
        cause = f"A table needs at least {smallest} players, and there are {len(groups[0])}."
        return (
            ev.Ended("finished", cause) if state.stages and not state.settings.league else ev.Stalled(cause)
        )
    if plan.groups > 1:
        split = lib.split_groups(ids(groups[0]), min(plan.groups, len(groups[0]) // smallest))
        groups = [list(map(int, group)) for group in split]
    rounds = _rounds_for(state, plan, [len(group) for group in groups])
    schedule = _rotation(state, plan, groups, rounds) if plan.format == "rotation" else ()
    stage = Stage(number, plan, groups, rounds, 0, schedule)
    return _drafted(
        state, stage, _pair(state, stage), ev.Opening(tuple(map(tuple, groups)), rounds, schedule)
    )


def _rounds_for(state: State, plan: StagePlan, groups: list[int]) -> int:
    fewest, most, size = min(groups), max(groups), plan.table_size
    halvings = (most - 1).bit_length()
    if plan.format in ROUND_ROBINS:
        return (most - 1 + most % 2) * (2 if plan.format == "double_round_robin" else 1)
    if plan.format == "swiss":
        usual = halvings if size == 2 else math.ceil(math.log(most, size)) + 1
        # A scheduled start can't refuse, so a field that turns out small plays fewer rounds.
        return min(plan.rounds or usual, fewest - 1)
    if plan.format == "rotation":
        usual = -(-(most - 1) // (size - 1))
        return plan.rounds or (usual if state.settings.league else min(usual, USUAL_ROTATION_ROUNDS_MAX))
    if size == 2:
        return 2 * halvings if plan.format == "double_elimination" else halvings
    rounds, split = 1, lib.split_tables(most, sizes_of(state, plan))
    while len(split.tables) + split.byes > 1 and split.tables:
        through = sum(advancing_from(plan, table) for table in split.tables) + split.byes
        rounds, split = rounds + 1, lib.split_tables(through, sizes_of(state, plan))
    return rounds


def _rotation(
    state: State, plan: StagePlan, groups: list[list[int]], rounds: int
) -> tuple[tuple[ev.Pairing, ...], ...]:
    schedule: list[list[ev.Pairing]] = [[] for _ in range(rounds)]
    for group, seeds in enumerate(groups, 1):
        planned = lib.table_schedule(ids(seeds), sizes_of(state, plan), rounds, seed=state.event_id)
        for pairings, tables in zip(schedule, planned, strict=True):
            pairings += _pairings(plan, tables, group)
    return tuple(map(tuple, schedule))


def _drafted(state: State, stage: Stage, pairings: list[ev.Pairing], opens: ev.Opening | None) -> ev.Event:
    name = name_of(stage, pairings, len(stage.rounds) + 1)
    return ev.RoundDrafted(len(state.rounds) + 1, name, in_table_order(pairings), opens, forfeits_lose=True)


def _pairings(plan: StagePlan, tables: Sequence[lib.Table], group: int = 1) -> list[ev.Pairing]:
    bye = "pairing" if plan.format in OPEN_FIELDS else "rest"
    return [
        ev.Pairing(
            tuple(map(int, table.seats)),
            group,
            bye if len(table.seats) == 1 else "",
            table.label,
            advancing_from(plan, len(table.seats)),
            table.reason,
        )
        for table in tables
    ]


def _pair(state: State, stage: Stage) -> list[ev.Pairing]:
    """The stage's next round, or nothing if it is over."""
    if stage.is_knockout:
        return bracket_pairings(state, stage, [played.tables for played in stage.rounds])
    # A season's newcomers are only in once its first round is released.
    staying = [[e for e in group if state.entrant(e).is_in or not stage.rounds] for group in stage.groups]
    if len(stage.rounds) >= stage.planned_rounds or max(map(len, staying)) < state.game.smallest_table:
        return []
    if stage.plan.format in ROUND_ROBINS:
        # Whoever has left keeps their fixtures, and forfeits them.
        planned, present = fixtures(stage)[len(stage.rounds)], {e for group in staying for e in group}
        return [each for each in planned if present.intersection(each.entrants)]
    return [
        each for group, field in enumerate(staying, 1) for each in _pair_group(state, stage, group, field)
    ]


def _pair_group(state: State, stage: Stage, group: int, field: list[int]) -> list[ev.Pairing]:
    number, plan = len(state.rounds) + 1, stage.plan
    asked = {each: worth for each in field if (worth := state.entrant(each).byes.get(number))}
    playing = [each for each in field if each not in asked]
    history = [
        [
            ids(table.entrants)
            for table in played.tables
            if table.pairing.group == group and table.pairing.bye in ("", "pairing")
        ]
        for played in stage.rounds
    ]
    sizes, left = sizes_of(state, plan), stage.planned_rounds - len(history) - 1
    if plan.format == "swiss":
        points = {}
        if stage.rounds:
            rows, present = ranking(state, stage).groups[group - 1], set(playing)
            playing = [row.entrant for row in rows if row.entrant in present]
            points = {row.standing.player: row.standing.points for row in rows}
        tables = lib.swiss(ids(playing), points, history, sizes, rounds_left=left, seed=state.event_id)
        paired = _pairings(plan, tables, group)
    else:
        paired = _as_planned(stage, group, playing, history) or _pairings(
            plan, lib.mixed_tables(ids(playing), history, sizes, rounds_left=left, seed=state.event_id), group
        )
    return paired + [ev.Pairing((each,), group, worth, why=_ASKED) for each, worth in asked.items()]


def _as_planned(stage: Stage, group: int, playing: list[int], history: lib.History) -> list[ev.Pairing]:
    """A rotation's next round, if the group has kept to its schedule so far."""
    *earlier, planned = [
        [each for each in pairings if each.group == group] for pairings in stage.schedule[: len(history) + 1]
    ]
    kept = all(
        {frozenset(ids(each.entrants)) for each in pairings} == set(map(frozenset, tables))
        for pairings, tables in zip(earlier, history, strict=True)
    )
    return planned if kept and {e for each in planned for e in each.entrants} == set(playing) else []
