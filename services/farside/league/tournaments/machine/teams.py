"""Who plays for which team: what entrants choose, and what directors decide."""

from msgspec.structs import replace

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import clean_team, require
from farside.league.tournaments.machine.settings import TeamPlan
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.machine.team_state import team_key
from farside.runtime.refusals import Refusal
from farside.text import isolated

CHOICES_MAX = 20
"""How often an entrant may choose. It bounds the number of teams too."""
LISTED_IN_A_REFUSAL_MAX = 12


def plan_of(state: State) -> TeamPlan:
    if plan := state.settings.teams:
        return plan
    raise Refusal("conflict", "This event has no teams. A director can turn them on in its settings.")


def kept_apart(state: State) -> dict[str, int]:
    """The team of each entrant who has one, for the pairing."""
    entrants = state.entrants if state.settings.keeps_mates_apart else ()
    return {str(each.number): each.team for each in entrants if each.team}


def spelled(state: State, asked: str, *, by_desk: bool) -> str:
    """The event's own spelling of a team that someone asks for."""
    if not (name := clean_team(asked)):
        return ""
    listed, team = plan_of(state).names, state.teams.find(name)
    require(by_desk or team != 0, "A director has removed that team. Choose another.", "forbidden")
    name = state.teams.name(team or 0) or name
    if not listed:
        return name
    key = team_key(name)
    if found := next((each for each in listed if team_key(each) == key), ""):
        return found
    some = ", ".join(map(isolated, listed[:LISTED_IN_A_REFUSAL_MAX]))
    more = " and more" * (len(listed) > LISTED_IN_A_REFUSAL_MAX)
    raise Refusal("bad_request", f"{isolated(name)} isn't one of this event's teams. They are: {some}{more}.")


def why_not_choose(state: State, entrant: Entrant) -> str:
    """Empty if they may choose their own team now."""
    if state.is_over or state.ended_early:
        return "The event is over."
    if entrant.team_fixed:
        return "A director chose your team, so only one can change it."
    stages = [state.running_stage] if state.settings.league else state.stages
    if any(entrant.number in played.table_of for stage in stages if stage for played in stage.rounds):
        until = " before the season ends" * bool(state.settings.league)
        return f"You have had a table, so only a director can change your team{until}."
    if entrant.team_choices >= CHOICES_MAX:
        return f"You have chosen a team {CHOICES_MAX} times, so only a director can change it now."
    return ""


def choose(state: State, entrant: Entrant, asked: str) -> list[ev.Event]:
    plan_of(state)
    events = _change(state, entrant, spelled(state, asked, by_desk=False))
    why_not = why_not_choose(state, entrant)
    require(not (events and why_not), why_not, "conflict")
    return events


def assign(state: State, entrant: Entrant, asked: str) -> list[ev.Event]:
    """Also after the end, as a correction."""
    plan_of(state)
    require(entrant.status != "filler", "That bot only fills tables, and has no team.", "conflict")
    return _change(state, entrant, spelled(state, asked, by_desk=True))


def rename(state: State, old: str, asked: str, *, remove: bool = False) -> list[ev.Event]:
    """A list of teams in the settings follows."""
    plan, name, old = plan_of(state), clean_team(asked), clean_team(old)
    require(bool(name) != remove, "Give either a new name or remove.")
    team = state.teams.find(old) or 0
    key = team_key(state.teams.name(team) or old)
    is_listed = key in map(team_key, plan.names)
    require(team or is_listed, f"There is no team {old!r}.", "not_found")
    events: list[ev.Event] = [ev.TeamRenamed(team, name)] if team and name != state.teams.name(team) else []
    if is_listed:
        is_merged = team_key(name) != key and team_key(name) in map(team_key, plan.names)
        renamed = (each if team_key(each) != key else "" if is_merged else name for each in plan.names)
        settings = replace(state.settings, teams=replace(plan, names=tuple(filter(None, renamed))))
        events += [ev.SettingsChanged(settings, state.game, ("teams",))] * (settings != state.settings)
    return events


def _change(state: State, entrant: Entrant, name: str) -> list[ev.Event]:
    return [] if name == state.teams.name(entrant.team) else [ev.TeamSet(entrant.number, name)]
