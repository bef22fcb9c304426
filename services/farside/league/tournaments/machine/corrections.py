"""What a ruling at a knockout table, or a round taken back, does to the bracket."""

import dataclasses
from collections.abc import Collection

from msgspec.structs import replace

from farside.league.pairing import PairingError
from farside.league.pairing.third_place import THIRD_PLACE
from farside.league.tournaments.machine import brackets, drafting
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import Round, RoundTable, Stage
from farside.league.tournaments.machine.scheduler import TIE_REPLAYS_MAX
from farside.league.tournaments.machine.scoring import is_tied_across_the_line
from farside.league.tournaments.machine.state import State

_RESEATED = "A corrected result changed who plays at this table."


def follow(state: State, ruling: ev.TableRuled, moved: Collection[str]) -> list[ev.Event]:
    """The ruling, and what it takes for the bracket to follow it. `moved` are matches with a move."""
    played = state.round(ruling.round)
    stage, table = state.stage(played.stage), played.table(ruling.table)
    if not table.advancing:
        return [ruling]
    corrected = dataclasses.replace(table, outcome=ruling.outcome, bracket_result=None)
    rounds = [[corrected if each is table else each for each in any_.tables] for any_ in stage.rounds]
    followed, later = replace(ruling, follows=True), stage.rounds[-1].number - played.number
    if not table.bracket_result and _is_played_again(state, stage, corrected):
        return [ruling, ev.TableReplayed(played.number, table.number, tie=True)]
    if not later:
        goes_on = bool(stage.finished_ms) and not brackets.bracket(state, stage, rounds).finished
        if table.bracket_result and goes_on:
            return [ruling]
        return [replace(followed, reopens=goes_on and not state.ended_early)]

    # Larger tables are seated from the round before alone, and even its losers may be called back.
    for_two, latest = stage.plan.table_size == 2, stage.rounds[-1]
    since = (
        each.table_of.get(e)
        for each in state.rounds[played.number : latest.number - 1]
        for e in table.entrants
    )
    # Two forfeits put both out, which is too late once either has had another table.
    if for_two and not any(ruling.outcome.ranks) and any(each and not each.pairing.bye for each in since):
        return [ruling]
    if (for_two or later == 1) and not (latest.finished or state.ended_early):
        reseating = _reseating(state, stage, rounds[:-1], moved)
        return [ruling] if reseating is None else [followed, *reseating]
    found, went_on = brackets.result_of(stage, corrected), state.round(played.number + 1).table_of.keys()
    same = brackets.through(stage, corrected) == brackets.through(stage, table)
    same = same and not brackets.out_of_third_place(stage, table, corrected)
    return [followed if same and found and (for_two or not found.forfeited & went_on) else ruling]


def take_back(state: State) -> list[ev.Event]:
    """Also replays the void knockout tables of the round before, since pairing again needs their winners."""
    *earlier, taken = state.rounds
    void = [
        ev.TableReplayed(before.number, table.number)
        for before in earlier[-1:]
        for table in before.tables
        if table.advancing and table.outcome and table.outcome.void
    ]
    return [ev.RoundTakenBack(taken.number), *void]


def _is_played_again(state: State, stage: Stage, table: RoundTable) -> bool:
    assert table.outcome
    replays = table.ties + max(0, len(table.matches) - table.first_match - stage.plan.matches)
    allowed = stage.plan.tied == "replay" and replays < TIE_REPLAYS_MAX
    return (
        allowed and is_tied_across_the_line(table, table.outcome) and not (table.capped or state.ended_early)
    )


def _reseating(
    state: State, stage: Stage, rounds: list[list[RoundTable]], moved: Collection[str]
) -> list[ev.Event] | None:
    """How the running round must change after these rounds. None if that would undo any play."""
    running = stage.rounds[-1]
    try:
        due = drafting.bracket_pairings(state, stage, rounds)
    except PairingError:
        return None
    # Beside a match for third place, it matters who has which seat.
    is_last = running.tables[-1].is_for_third or any(each.label == THIRD_PLACE for each in due)
    if stage.plan.table_size > 2 and not is_last:
        due = _with_seats_handed_over(running, due) or due
    wanted = {_meeting(each): each for each in due}
    changed = [table.number for table in running.tables if not wanted.pop(_meeting(table.pairing), None)]
    if any(_has_begun(running.table(number), moved) for number in changed):
        return None
    if not due:
        return take_back(state)
    if not (changed or wanted):
        return []
    fresh = (replace(each, why=_RESEATED) for each in wanted.values())
    seated = [next(fresh, None) if table.number in changed else table.pairing for table in running.tables]
    gap = seated.index(None) if None in seated else len(seated)
    # A table that plays keeps its number, which its matches and its players go by.
    if any(each and not each.bye for each in seated[gap:]):
        return None
    pairings = (*filter(None, seated), *fresh)
    return [ev.TablesReseated(running.number, drafting.name_of(stage, pairings, len(stage.rounds)), pairings)]


def _meeting(pairing: ev.Pairing) -> tuple[frozenset[int], bool]:
    return frozenset(pairing.entrants), pairing.label == THIRD_PLACE


def _with_seats_handed_over(running: Round, due: list[ev.Pairing]) -> list[ev.Pairing]:
    """The round as it is, with each who should be in it in the seat of one who shouldn't. Or else nothing."""
    field = [entrant for each in due for entrant in each.entrants]
    leaving = sorted(running.table_of.keys() - set(field))
    coming = [entrant for entrant in field if entrant not in running.table_of]
    if len(leaving) != len(coming):
        return []
    heirs = dict(zip(leaving, coming, strict=True))
    return [
        replace(table.pairing, entrants=tuple(heirs.get(entrant, entrant) for entrant in table.entrants))
        for table in running.tables
    ]


def _has_begun(table: RoundTable, moved: Collection[str]) -> bool:
    match = table.live_match
    return table.has_play or bool(table.reports or (match and (match.heard or match.match_id in moved)))
