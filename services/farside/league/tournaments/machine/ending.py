"""Ending early. What was played counts, and a stage or season in which nothing was is dropped."""

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import scoring
from farside.league.tournaments.machine.round_state import RoundTable
from farside.league.tournaments.machine.state import State


def end(state: State) -> list[ev.Event]:
    """A match that is over counts, and its result still waits out its delay. So the end waits with it."""
    if any(map(_is_withheld, _open_tables(state))):
        others = (table for table in _open_tables(state) if not _is_withheld(table))
        return [*(_stop(state, table) for table in others), ev.EndOrdered()]
    return wind_up(state)


def wind_up(state: State) -> list[ev.Event]:
    """Nothing while a result is withheld."""
    if any(map(_is_withheld, _open_tables(state))):
        return []
    stage, running = state.running_stage, state.running_round
    if stage and stage.number > 1 and not stage.has_play:
        return [ev.StageDropped(stage.number), ev.Ended("finished")]
    events = [_stop(state, table) for table in _open_tables(state)]
    events += [ev.RoundFinished(running.number)] if running else []
    events += [ev.StageFinished(stage.number)] if stage else []
    counts = any(played.finished for played in state.rounds) or (stage and stage.has_play)
    return [*events, ev.Ended("finished" if counts else "cancelled")]


def _open_tables(state: State) -> list[RoundTable]:
    running = state.running_round
    return running.open_tables if running else []


def _is_withheld(table: RoundTable) -> bool:
    return bool(table.live_match and table.live_match.heard)


def _stop(state: State, table: RoundTable) -> ev.Event:
    plan, number = state.stages[-1].plan, len(state.rounds)
    if not table.counted_matches:
        return ev.TableRuled(number, table.number, scoring.void(table, scoring.ENDED_NOTE))
    note = "Ranked as it stood when the event was ended." * (len(table.counted_matches) < plan.matches)
    outcome = scoring.outcome_of(scoring.scoring_of(state.settings, plan), table, table.sat_out, note)
    return ev.TableDecided(number, table.number, outcome, follows=bool(table.advancing))
