"""When a tournament's channel is next posted to. Small news waits, and goes out with what follows it."""

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.settings import DAY_MS
from farside.league.tournaments.machine.state import Channel, State

GATHER_MS = 5_000
RESULTS_EVERY_MS = 2 * 60_000
ENTRIES_EVERY_MS = 15 * 60_000
ARENA_EVERY_MS = 10 * 60_000
SERIES_AHEAD_MS = 6 * DAY_MS
"""A series makes several events at once, and each is announced when it is this near."""

_AT_ONCE = (
    *(ev.WebhookSet, ev.CheckInOpened, ev.RoundReleased, ev.TablesReseated, ev.RoundTakenBack),
    *(ev.RoundFinished, ev.StageFinished, ev.Ended, ev.Seeded),
)


def evolve(state: State, record: ev.Record, logged_before: int) -> None:
    match event := record.event:
        case ev.WebhookSet():
            state.channel = Channel(event.service, logged_before)
        case ev.Posted():
            state.channel = Channel(state.channel.service, event.logged, record.at_ms, event.delivery)
            logged_before = event.logged
    channel = state.channel
    for logged in state.log[logged_before:] if channel.service else ():
        channel.due_ms = min(filter(None, (channel.due_ms, _due_ms(state, logged.record))), default=0)


def is_in_arena(state: State, number: int) -> bool:
    """Whether a round has too many tables for each to be posted."""
    return 0 < number <= len(state.rounds) and state.round(number).arena is not None


def moves_the_start(event: ev.Event) -> bool:
    return isinstance(event, ev.SettingsChanged) and "starts_ms" in event.changed


def _due_ms(state: State, record: ev.Record) -> int:
    """0 for what is never posted."""
    event = record.event
    if isinstance(event, _AT_ONCE) or moves_the_start(event):
        return record.at_ms
    if isinstance(event, ev.TableDecided | ev.TableRuled | ev.TableReplayed):
        if state.is_over:
            return record.at_ms
        gap_ms = ARENA_EVERY_MS if is_in_arena(state, event.round) else RESULTS_EVERY_MS
    elif isinstance(event, ev.Entered) and state.status == "registration":
        gap_ms = ENTRIES_EVERY_MS
    else:
        return 0
    return max(record.at_ms + GATHER_MS, state.channel.posted_ms + gap_ms)


def waits_for_its_week(state: State) -> bool:
    return bool(state.series_id) and not (state.channel.posted_ms or state.rounds)


def due_ms(state: State) -> int:
    """0 if there is nothing to post."""
    if state.channel.due_ms and state.status == "registration" and waits_for_its_week(state):
        return max(state.channel.due_ms, state.settings.starts_ms - SERIES_AHEAD_MS)
    return state.channel.due_ms
