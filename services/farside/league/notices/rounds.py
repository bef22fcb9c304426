"""What a tournament's entrants are to be told now. Pure.

It says only what their own page does, so it gives away no result that waits out its delay. A match that has
begun is announced as any other is.
"""

from typing import NamedTuple

from farside.league.notices import plan
from farside.league.tournaments.machine import scheduler
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.views.places import next_action

AHEAD_MS = 5 * 60_000
AHEAD_MS_MIN = 30_000
"""With less than this to go, the notice of the table is warning enough."""
FRESH_MS = 10 * 60_000


class RoundNotice(NamedTuple):
    player_id: str
    notice_id: str
    push: plan.PushMessage


def _starts_ms(state: State) -> int:
    if state.status == "registration":
        return scheduler.start_ms(state)
    waits = state.status == "running" and state.draft and not state.running_round
    return state.next_ms if waits and scheduler.releases_itself(state) else 0


def next_ms(state: State, now: int) -> int | None:
    """When `due` gives more, if nothing else happens."""
    at_ms = _starts_ms(state) - AHEAD_MS
    return at_ms if at_ms > now else None


def due(state: State, now: int) -> list[RoundNotice]:
    running, starts_ms = state.running_round, _starts_ms(state)
    is_soon = AHEAD_MS_MIN <= starts_ms - now <= AHEAD_MS
    calls_to_tables = running and (
        state.settings.no_show_s
        or (state.settings.in_person and (running.arena or now - running.released_ms < FRESH_MS))
    )
    if state.paused_ms or not (is_soon or calls_to_tables or state.check_in_open):
        return []

    def notice(entrant: Entrant) -> RoundNotice | None:
        place = state.place(entrant)
        action, advice, _, deadline_ms, *_ = next_action(state, entrant)
        if running and (action == "take_seat" or (action == "play" and state.settings.in_person)):
            about, text = f"table {running.serial} {running.table_of[place.number].number}", advice
        elif is_soon and place.is_in and action in ("wait", "check_in"):
            name = state.draft.name if state.draft else "The event"
            about, deadline_ms = f"soon {len(state.rounds)} {starts_ms}", starts_ms
            text = plan.starting(name, starts_ms - now) + (f" {advice}" if action == "check_in" else "")
        elif action == "check_in" and deadline_ms:
            about, text = "check-in", advice
        else:
            return None
        life_s = plan.life_s(deadline_ms - now if deadline_ms else FRESH_MS)
        push = plan.PushMessage(state.settings.name, text, f"/events/{state.event_id}", life_s)
        return RoundNotice(entrant.player_id, f"{state.event_id} {about}", push)

    return [found for each in state.entrants if not each.is_hosted_bot and (found := notice(each))]
