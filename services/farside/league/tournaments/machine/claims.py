"""Someone whom the desk listed, and who came without their personal link, asks for their place.

Someone who has left asks for their own place in the same way.
"""

from farside.league.tournaments.machine import entry, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, require
from farside.league.tournaments.machine.state import Entrant, State

WAITING_MAX = 200


def is_claimable(state: State, entrant: Entrant) -> bool:
    """Only a place that the desk made a guest for can be asked for."""
    return entrant.player_id in state.invited and entrant.status != "withdrawn" and not state.is_over


def is_open_to(state: State, player_id: str, entrant: Entrant) -> bool:
    if player_id not in state.by_player:
        return is_claimable(state, entrant)
    has_left = entrant.status in ("withdrawn", "absent") and not entrant.disqualified
    own = state.by_player[player_id]
    is_theirs = entrant.player_id == player_id or entrant is state.place(own)
    return has_left and is_theirs and entry.can_be_let_in(state, own if own.partner else entrant)


def may_ask_back(state: State, own: Entrant) -> bool:
    """Not if they can simply enter again."""
    player_id, entrant = own.player_id, state.place(own)
    if entrant.is_hosted_bot or player_id in state.claims or _was_refused(state, player_id, entrant):
        return False
    takes_entries = state.settings.registration != "closed" and scheduler.takes_entries(state)
    return (entrant.barred or not takes_entries) and is_open_to(state, player_id, entrant)


def _was_refused(state: State, player_id: str, entrant: Entrant) -> bool:
    refused = state.refused_claims.get(player_id)
    return refused == entrant.number if entrant.player_id == player_id else refused is not None


def waiting(state: State) -> list[ev.PlaceClaimed]:
    """A claim lapses once its maker has a place, or the place has gone."""
    return [
        claim
        for claim in state.claims.values()
        if is_open_to(state, claim.player_id, state.entrant(claim.entrant))
    ]


def claim(state: State, player_id: str, entrant: Entrant) -> list[ev.Event]:
    entry.require_going(state)
    if entrant.player_id == player_id and entrant.status in ("withdrawn", "absent"):
        why_not = "You can't be let back in. Speak to a director."
    elif player_id in state.by_player:
        why_not = "You have a place in this event already."
    else:
        why_not = "Only a place that the desk listed can be asked for."
    require(is_open_to(state, player_id, entrant), why_not, "conflict")
    require(
        not _was_refused(state, player_id, entrant), "The desk has refused. Speak to a director.", "forbidden"
    )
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
    if player_id in state.by_player:
        return entry.add(state, [entry.Newcomer(player_id)])
    require(entrant.status != "absent", "That entrant missed the start. Let them in first.", "conflict")
    return entry.substitute(state, entrant, entry.Newcomer(player_id, vouched=True))
