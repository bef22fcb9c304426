"""What follows a finished round: the next one's pairings, a new stage, or the end.

A large field takes seconds of CPU, so the service runs `draft` in another process.
"""

import dataclasses
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from typing import Any

from msgspec.structs import replace

from farside.league import pairing as lib
from farside.league.pairing.third_place import THIRD_PLACE
from farside.league.tournaments.formats import format_of
from farside.league.tournaments.formats.base import Format, Group, StagePlan
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import qualifying, seasons, teams
from farside.league.tournaments.machine.brackets import bracket
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.round_state import RoundTable, Stage
from farside.league.tournaments.machine.scoring import ids, sizes_of
from farside.league.tournaments.machine.state import Entrant, State

_ASKED = "They asked to sit this round out."
_PARTED = "Players of like seed changed tables to keep team-mates apart."

Schedule = tuple[tuple[ev.Pairing, ...], ...]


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


def latest_season(state: State) -> State:
    """All that `draft` reads of a league. Earlier seasons and rounds are only counted, so None stands in."""
    stages: list[Any] = [dataclasses.replace(stage, rankings={}) for stage in state.stages[-1:]]
    rounds: list[Any] = [played for stage in stages for played in stage.rounds]
    return dataclasses.replace(
        state,
        stages=[None] * (len(state.stages) - len(stages)) + stages,
        rounds=[None] * (len(state.rounds) - len(rounds)) + rounds,
        matches={},
        ruled=set(),
        terms={},
        requests={},
        log=[],
    )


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


def fixtures(stage: Stage) -> Schedule:
    """Every round of a format that is planned ahead, as it was planned."""
    return stage.schedule or _by_round(stage.format, [stage.format.fixtures(ids(g)) for g in stage.groups])


def in_table_order(pairings: Iterable[ev.Pairing]) -> tuple[ev.Pairing, ...]:
    return tuple(sorted(pairings, key=lambda each: (bool(each.bye), each.group)))


def name_of(stage: Stage, pairings: Iterable[ev.Pairing], number: int) -> str:
    labels = dict.fromkeys(each.label for each in pairings if each.label and not each.bye)
    if THIRD_PLACE in labels and len(labels) > 1:
        return "Final and third place"
    return ", ".join(labels) or stage.round_name(number)


def bracket_pairings(state: State, stage: Stage, rounds: Sequence[Sequence[RoundTable]]) -> list[ev.Pairing]:
    tables = bracket(state, stage, rounds).tables
    playing = [each for each in tables if len(each.seats) > 1]
    if stage.plan.table_size > 2 and THIRD_PLACE not in (each.label for each in tables):
        groups = {} if rounds else _former_groups(state, stage.number)
        parted = lib.separate_rows([each.seats for each in playing], teams.kept_apart(state), groups)
        reseated = (
            each
            if each.seats == tuple(seats)
            else replace(each, seats=tuple(seats), reason=f"{each.reason} {_PARTED}")
            for each, seats in zip(playing, parted, strict=True)
        )
        tables = (*reseated, *tables[len(playing) :])
    return _pairings(stage.format, tables)


def _former_groups(state: State, stage: int) -> dict[str, int]:
    """Each entrant's group in the stage before, if that was split."""
    groups = state.stages[stage - 2].groups if stage > 1 else []
    return {str(e): at for at, group in enumerate(groups) for e in group} if len(groups) > 1 else {}


def _with_mates_parted(
    state: State, number: int, plan: StagePlan, groups: list[list[int]]
) -> list[list[int]]:
    """A new stage's groups, or its draw. A league's divisions go by merit alone."""
    mates = teams.kept_apart(state)
    if not mates or state.settings.league:
        return groups
    if not (format_of(plan).lives and plan.table_size == 2):
        return [list(map(int, group)) for group in lib.separate_rows(list(map(ids, groups)), mates, {})]
    former, tiers = _former_groups(state, number), []
    if former:
        tier_of = qualifying.qualifiers(state, state.stages[-1], plan.cut)
        tiers = [at for at, (a, b) in enumerate(pairwise(groups[0]), 1) if tier_of[a].tier != tier_of[b].tier]
    whole = tiers or [0] * bool(former)
    return [list(map(int, lib.separate_seeds(ids(groups[0]), mates, former, whole)))]


def pairing_of(kind: Format, entrants: tuple[int, ...], group: int, label: str, why: str) -> ev.Pairing:
    bye = "" if len(entrants) > 1 else "pairing" if kind.open_field else "rest"
    advance = 1 if label == THIRD_PLACE else kind.advancing_from(len(entrants))
    return ev.Pairing(entrants, group, bye, label, advance, why)


def rounds_for(state: State, plan: StagePlan, groups: list[list[int]]) -> int:
    league = bool(state.settings.league)
    return format_of(plan).rounds(list(map(len, groups)), sizes_of(state, plan), league=league)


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
    ranked = sorted(entrants, key=lambda e: (not e.seed, e.seed, e.rating is None, -(e.rating or 0)))
    return [each.number for each in ranked]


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
    if len(groups[0]) < smallest and (state.stages or not format_of(plan).continuous):
        cause = f"A table needs at least {smallest} players, and there are {len(groups[0])}."
        can_end = state.stages and not state.settings.league
        return ev.Ended("finished", cause) if can_end else ev.Stalled(cause)
    if plan.groups > 1:
        split = lib.split_groups(ids(groups[0]), min(plan.groups, len(groups[0]) // smallest))
        groups = [list(map(int, group)) for group in split]
    groups, mates = _with_mates_parted(state, number, plan, groups), teams.kept_apart(state)
    kind, sizes, rounds = format_of(plan), sizes_of(state, plan), rounds_for(state, plan, groups)
    schedule = _by_round(
        kind, [kind.schedule(ids(seeds), sizes, rounds, state.event_id, mates) for seeds in groups]
    )
    stage = Stage(number, plan, groups, rounds, 0, schedule, is_boxed=bool(state.settings.boxed_game))
    opening = ev.StageOpening(tuple(map(tuple, groups)), rounds, schedule)
    return _drafted(state, stage, _pair(state, stage), opening)


def _by_round(kind: Format, by_group: list[Sequence[lib.Round]]) -> Schedule:
    return tuple(
        tuple(each for group, tables in enumerate(groups, 1) for each in _pairings(kind, tables, group))
        for groups in zip_longest(*by_group, fillvalue=())
    )


def _drafted(
    state: State, stage: Stage, pairings: list[ev.Pairing], opens: ev.StageOpening | None
) -> ev.Event:
    name = name_of(stage, pairings, len(stage.rounds) + 1)
    return ev.RoundDrafted(len(state.rounds) + 1, name, in_table_order(pairings), opens, forfeits_lose=True)


def _pairings(kind: Format, tables: Sequence[lib.Table], group: int = 1) -> list[ev.Pairing]:
    return [pairing_of(kind, tuple(map(int, each.seats)), group, each.label, each.reason) for each in tables]


def _pair(state: State, stage: Stage) -> list[ev.Pairing]:
    """The stage's next round, or nothing if it is over."""
    if stage.is_knockout:
        return bracket_pairings(state, stage, [played.tables for played in stage.rounds])
    # A season's newcomers are only in once its first round is released.
    staying = [[e for e in group if state.entrant(e).is_in or not stage.rounds] for group in stage.groups]
    if len(stage.rounds) >= stage.planned_rounds or max(map(len, staying)) < state.game.smallest_table:
        return []
    return [
        each for group, field in enumerate(staying, 1) for each in _pair_group(state, stage, group, field)
    ]


def _pair_group(state: State, stage: Stage, group: int, field: list[int]) -> list[ev.Pairing]:
    number, kind = len(state.rounds) + 1, stage.format
    asked = {
        each: worth for each in field if kind.open_field and (worth := state.entrant(each).byes.get(number))
    }
    history = [
        [ids(table.entrants) for table in played.of_group(group) if table.pairing.bye in ("", "pairing")]
        for played in stage.rounds
    ]
    told = Group(
        seeds=ids(stage.groups[group - 1]),
        playing=ids(each for each in field if each not in asked),
        history=history,
        standings=[row.standing for row in ranking(state, stage).groups[group - 1]] if history else [],
        schedule=[
            tuple(
                lib.Table(ids(each.entrants), each.why, each.label) for each in planned if each.group == group
            )
            for planned in stage.schedule
        ],
        sizes=sizes_of(state, stage.plan),
        rounds_left=stage.planned_rounds - len(history) - 1,
        random_seed=state.event_id,
        teams=teams.kept_apart(state),
    )
    byes = [ev.Pairing((each,), group, worth, why=_ASKED) for each, worth in asked.items()]
    return _pairings(kind, kind.pair(told), group) + byes
