"""Someone whom the desk listed, and who came without their personal link, asks for their place."""

from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, require
from farside.league.tournaments.machine.state import Entrant, State

WAITING_MAX = 200


def is_claimable(state: State, entrant: Entrant) -> bool:
    """Only a place that the desk made a guest for can be asked for."""
    return entrant.player_id in state.invited and entrant.status != "withdrawn" and not state.is_over


def waiting(state: State) -> list[ev.PlaceClaimed]:
    """A claim lapses once its maker has a place, or the place has gone."""
    return [
        claim
        for claim in state.claims.values()
        if claim.player_id not in state.by_player and is_claimable(state, state.entrant(claim.entrant))
    ]


def claim(state: State, player_id: str, entrant: Entrant) -> list[ev.Event]:
    entry.require_going(state)
    require(player_id not in state.by_player, "You have a place in this event already.", "conflict")
    require(is_claimable(state, entrant), "Only a place that the desk listed can be asked for.", "conflict")
    require(player_id not in state.refused_claims, "The desk has refused. Speak to a director.", "forbidden")
    made = ev.PlaceClaimed(player_id, entrant.number)
    if state.claims.get(player_id) == made:
        return []
    has_room = len(waiting(state)) < WAITING_MAX and len(state.claims) < ENTRANTS_MAX
    require(has_room, "Too many people are asking for places. Speak to a director.", "too_many")
    return [made]


def answer(state: State, player_id: str, number: int, *, grant: bool) -> list[ev.Event]:
    asked = ev.PlaceClaimed(player_id, number)
    require(asked in waiting(state), "They aren't asking for that place any more.", "conflict")
    if not grant:
        return [ev.ClaimRefused(player_id, number)]
    entrant = state.entrant(number)
    require(entrant.status != "absent", "That entrant missed the start. Let them in first.", "conflict")
    return entry.substitute(state, entrant, entry.Newcomer(player_id, vouched=True))
