"""The timer of a round in person. It is the round's time cap, which a director can start, stop and reset."""

from msgspec.structs import replace

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import SECONDS_MAX, one_of, require
from farside.league.tournaments.machine.round_state import Round
from farside.league.tournaments.machine.scheduler import USUAL_WARNING_SHARE
from farside.league.tournaments.machine.settings import ms_of
from farside.league.tournaments.machine.state import State
from farside.runtime.refusals import Refusal


def order(state: State, action: str, seconds: float = 0) -> list[ev.Event]:
    """`seconds` is a new length for the round."""
    action, running = one_of(action, ("start", "pause", "reset"), "The timer's action"), state.running_round
    require(
        state.settings.in_person, "Only a round in person has a timer. Pause the event instead.", "conflict"
    )
    if running is None:
        raise Refusal("conflict", "No round is running.")
    require(not running.arena, "An arena runs until its bell. Pause the event, or add time.", "conflict")
    require(
        not seconds or 1 <= seconds <= SECONDS_MAX, "A timer runs for at least a second, and up to a year."
    )
    require(not (seconds and action == "pause"), "A pause takes no length.")
    require(seconds or running.terms.time_cap_s, "This round has no timer yet. Give it a length.", "conflict")
    is_so_already = not seconds and action == ("start" if running.held_ms is None else "pause")
    return [] if is_so_already else [ev.TimerSet(running.number, action, ms_of(seconds))]


def evolve(state: State, event: ev.TimerSet, at_ms: int) -> None:
    running, now = state.round(event.round), state.paused_ms or at_ms
    left_ms = running.ends_ms - now if running.held_ms is None else running.held_ms
    if event.length_ms:
        length_s, warning_s = event.length_ms / 1000, running.terms.warning_s
        warning_s = warning_s if 0 < warning_s < length_s else length_s * USUAL_WARNING_SHARE
        running.terms = replace(running.terms, time_cap_s=length_s, warning_s=warning_s)
    if event.length_ms or event.action == "reset":
        left_ms = ms_of(running.terms.time_cap_s)
        _lift_cap(running)
    running.ends_ms, running.held_ms = (now + left_ms, None) if event.action == "start" else (0, left_ms)
    running.timer_waits = event.action == "reset"


def add(running: Round, ms: int, now: int) -> None:
    if running.held_ms is None:
        running.ends_ms += ms
    else:
        running.held_ms += ms
    if not running.capped or (running.ends_ms - now if running.held_ms is None else running.held_ms) > 0:
        _lift_cap(running)


def _lift_cap(running: Round) -> None:
    for table in running.tables if running.capped else ():
        table.capped &= not table.is_open
    running.warned = running.capped = False
