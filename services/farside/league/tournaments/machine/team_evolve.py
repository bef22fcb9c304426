"""The part of `evolve` that keeps the teams."""

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.machine.team_state import team_key


def evolve(state: State, record: ev.Record, concerned: tuple[int, ...]) -> tuple[int, ...]:
    """It comes after the other parts, and gives the entrants whom the record concerns."""
    teams, plan = state.teams, state.settings.teams
    match event := record.event:
        case ev.Entered() if event.team:
            _join(state, state.entrants[-1], event.team, by_desk=record.desk)
        case ev.TeamSet():
            _join(state, state.entrant(event.entrant), event.team, by_desk=record.desk)
            concerned = (event.entrant,)
        case ev.TeamRenamed():
            successor = teams.rename(event.team, event.name)
            members = [each for each in state.entrants if each.team == event.team]
            for member in members:
                member.team, member.team_fixed = successor, member.team_fixed and bool(successor)
            concerned = tuple(member.number for member in members)
        case ev.SettingsChanged() if plan:
            for name in plan.names:
                _list(state, name)
        case ev.StageFinished() if state.settings.league:
            season = state.stages[-1]
            season.teams = {each: state.entrant(each).team for group in season.groups for each in group}
        case ev.Entered() | ev.Admitted() | ev.Withdrawn():
            pass
        case _:
            return concerned
    teams.version += 1
    return concerned


def _join(state: State, entrant: Entrant, name: str, *, by_desk: bool) -> None:
    entrant.team, entrant.team_fixed = state.teams.found_or_added(name), by_desk
    entrant.team_choices += not by_desk
    # Once a league is over, a director can only mean to correct its last season.
    if state.is_over and state.stages and entrant.number in state.stages[-1].teams:
        state.stages[-1].teams[entrant.number] = entrant.team


def _list(state: State, name: str) -> None:
    """A listed name has the list's spelling, and stops leading to any team that once had it."""
    teams, key = state.teams, team_key(name)
    if (team := teams.find(name)) and team_key(teams.names[team]) == key:
        teams.names[team] = name
    else:
        teams.numbers.pop(key, None)
