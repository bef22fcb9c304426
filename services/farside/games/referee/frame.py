"""A frame: one viewer's news, and how things stand for them. Nothing else about a match leaves the server."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import Struct

from farside.games.kit import Millis, Result, Seat, Viewer, who
from farside.games.referee.entry import AnyEntry
from farside.games.referee.match import Match

_NOTICES = {
    "call_off": "The match is called off, and ranked as it stands.",
    "pause": "The match is paused.",
    "unpause": "The match goes on.",
}


class ClockFace(Struct, frozen=True, gc=False):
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


def frame_of(match: Match, viewer: Viewer, news: Iterable[AnyEntry], now: Millis = 0) -> Frame:
    """The viewer's frame, with their events from `news`. Clocks are read at `now`, or at the frame's time."""
    position, game = match.position, match.game
    events: list[Any] = []
    log: list[str] = []
    for entry in news:
        if entry.command != "move" and (notice := _notice(entry)):
            log.append(notice)
        for told in entry.events:
            if told.to == "public" or told.reaches(viewer):
                events.append(told.event)
                if sentence := game.sentence(told.event):
                    log.append(sentence)
        if entry.command == "timeout" and entry.resigned:
            log.append(f"{who(entry.resigned[0])} has run out of time too often, and is resigned.")

    view, at, seated = position.views[viewer], position.frame_times[viewer], viewer >= 0
    paused = position.paused_at is not None and position.result is None
    now = max(now, at) if position.paused_at is None else position.paused_at
    clocks: list[ClockFace] = []
    timers: dict[str, Millis] = {}
    if position.clocks:
        left_ms = position.clock.left_ms
        clocks = [ClockFace(left_ms(c, now), c.due_ms is not None and not paused) for c in position.clocks]
    if position.timers:
        due = position.timers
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
        position.result,
    )


def _notice(entry: AnyEntry) -> str | None:
    name = "Everyone" if entry.seat is None else who(entry.seat)
    if entry.command == "timeout":
        return f"{name} runs out of time."
    if entry.command == "resign":
        return f"{name} resigns."
    if entry.command == "add_time":
        return f"{name} is given {entry.added_ms / 1000:g} more seconds."
    return _NOTICES.get(entry.command)
