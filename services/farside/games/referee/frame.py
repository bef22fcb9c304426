"""A frame: one viewer's news, and how things stand for them. Nothing else about a match leaves the server."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from farside.games.kit import Millis, Seat, Viewer, who
from farside.games.referee.entry import AnyEntry
from farside.games.referee.match import Match
from farside.games.referee.ready_check import READY_TIMER
from farside.outcomes import Result
from farside.outcomes import clocks as clock_words
from farside.outcomes.wording import LEAVINGS, stoppage_notice

_NOTICES = {
    "pause": "The match is paused.",
    "unpause": "The match goes on.",
}


class ClockFace(Struct, frozen=True, gc=False):
    left_ms: Millis
    running: bool


class ReadyCheck(Struct, frozen=True, gc=False):
    seats: tuple[Seat, ...]
    left_ms: Millis
    running: bool


class Frame(Struct, frozen=True, gc=False):
    frame: int
    seat: Seat | None
    at_ms: Millis
    events: list[Any]
    log: list[str]
    view: Any
    move_number: int
    offers: Sequence[Any]
    waiting_for: list[Seat]
    clocks: list[ClockFace]
    timers: dict[str, Millis]
    resigned: tuple[Seat, ...]
    paused: bool
    result: Result | None
    remarks: Sequence[str]
    warning: str
    ready_check: ReadyCheck | None


def news_of(match: Match, viewer: Viewer, news: Iterable[AnyEntry]) -> tuple[list[Any], list[str]]:
    """The viewer's events and sentences. They are the same wherever the match has got to."""
    position, game = match.position, match.game
    events: list[Any] = []
    log: list[str] = []
    for entry in news:
        if entry.command != "move" and (notice := _notice(entry, position.clock.timeouts_to_resign)):
            log.append(notice)
        for told in entry.events:
            if told.to == "public" or told.reaches(viewer):
                events.append(told.event)
                if sentence := game.sentence(told.event):
                    log.append(sentence)
        if entry.command == "timeout" and entry.resigned:
            log.append(f"{who(entry.resigned[0])} has run out of time too often, and is resigned.")
        if entry.resigned:
            log += [f"{who(partner)} is their partner, and is out too." for partner in entry.resigned[1:]]
    return events, log


def frame_of(match: Match, viewer: Viewer, news: Iterable[AnyEntry], now: Millis = 0) -> Frame:
    """The viewer's frame, with their events from `news`. Clocks are read at `now`, or at the frame's time."""
    position, game = match.position, match.game
    events, log = news_of(match, viewer, news)
    view, at, seated = position.views[viewer], position.frame_times[viewer], viewer >= 0
    paused = position.paused_at is not None and position.result is None
    now = max(now, at) if position.paused_at is None else position.paused_at
    clocks: list[ClockFace] = []
    timers: dict[str, Millis] = {}
    late, ready_check = False, None
    if position.clocks:
        late = any(c.timeouts for c in position.clocks)
        left_ms = position.clock.left_ms
        clocks = [ClockFace(left_ms(c, now), c.due_ms is not None and not paused) for c in position.clocks]
    if position.timers:
        due = position.timers
        if position.unready:
            ready_check = ReadyCheck(position.unready, max(0, due[READY_TIMER] - now), not paused)
            now, paused = due[READY_TIMER], True
        timers = {name: max(0, due[name] - now) for name in game.timers(view) if name in due}
    return Frame(
        position.frames[viewer],
        viewer if seated else None,
        at,
        events,
        log,
        view,
        position.numbers[viewer] if seated else 0,
        match.offers(viewer) if seated and not paused else (),
        sorted(position.prompts),
        clocks,
        timers,
        position.resigned,
        paused,
        match.report() if position.result else None,
        _remarks(match) if late or position.resigned else (),
        _warning(match, viewer) if seated and (late or position.resigned) else "",
        ready_check,
    )


def _remarks(match: Match) -> list[str]:
    position = match.position
    remarks = [""] * match.seats
    for seat, clock in enumerate(() if position.result else position.clocks):
        if clock.timeouts:
            remarks[seat] = clock_words.count(clock.timeouts, position.clock.timeouts_to_resign)
    for seat, word in zip(position.resigned, position.departures, strict=True):
        remarks[seat] = LEAVINGS[word].label
    return remarks


def _warning(match: Match, seat: Seat) -> str:
    position = match.position
    if position.result:
        return ""
    if seat in position.resigned:
        return f"{LEAVINGS[position.departures[position.resigned.index(seat)]].to_them}. The others play on."
    timeouts = position.clocks[seat].timeouts if position.clocks else 0
    return clock_words.warning(timeouts, position.clock.timeouts_to_resign) if timeouts else ""


def _notice(entry: AnyEntry, timeouts_to_resign: int) -> str | None:
    name = "Everyone" if entry.seat is None else who(entry.seat)
    if entry.command == "timeout" and entry.seat is not None:
        count = clock_words.count(entry.clocks[entry.seat].timeouts, timeouts_to_resign)
        return f"{name} runs out of time, and a move is made for them ({count})."
    if entry.command == "resign":
        return f"{name} {LEAVINGS[entry.cause].told}." if entry.cause else f"{name} resigns."
    if entry.command == "ready":
        return f"{name} is ready."
    if entry.timer == READY_TIMER:
        return "The match begins without waiting any longer."
    if entry.command == "call_off":
        return stoppage_notice(entry.cause)
    if entry.command == "add_time":
        return f"{name} is given {entry.added_ms / 1000:g} more seconds."
    return _NOTICES.get(entry.command)
