"""Two worlds played side by side. While `knows` agrees for a viewer, so must every byte that they get."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from farside.games.kit import PUBLIC, Millis, Viewer, is_offered
from farside.games.lab.difference import Difference, byte_difference
from farside.games.lab.world import TimedMove, World
from farside.games.referee import Refused, frame_of
from farside.games.referee.entry import AnyEntry, bit
from farside.games.referee.rulebook import to_json


class Leak(Exception):
    def __init__(self, viewer: Viewer, difference: Difference) -> None:
        super().__init__(viewer, difference)
        self.viewer, self.difference = viewer, difference

    def __str__(self) -> str:
        return f"One world gives {self.difference.one} and its twin {self.difference.other}"


class Moment(NamedTuple):
    """What one world did at one time."""

    world: World
    truth_before: Any
    entries: list[AnyEntry]
    frames: dict[Viewer, list[bytes]]


class TwinWorlds:
    def __init__(self, one: World, other: World) -> None:
        self.one, self.other = one, other
        self.viewers = list(range(PUBLIC, one.seats))
        """Those who so far may not tell the worlds apart."""
        self.steps: list[tuple[TimedMove, TimedMove]] = []
        self.compared = 0

    def start(self) -> None:
        self._compare(0, None, *(self._record(w, map(World.start, [w])) for w in (self.one, self.other)))

    def wait(self, until: Millis) -> None:
        """Time by time, since a hidden timer may run in one world only."""
        while self.viewers:
            due = min((at for at in (self.one.due(), self.other.due()) if at is not None), default=None)
            if due is None or due > until:
                return
            self.steps.append((TimedMove(due), TimedMove(due)))
            self._compare(due, None, *(self._record(w, w.expire(due)) for w in (self.one, self.other)))

    def take(self, step: TimedMove, twin_step: TimedMove) -> None:
        """Call `wait` first. A step that its world doesn't allow is left out."""
        worlds, idle = (self.one, self.other), TimedMove(step.at)
        steps = (step if self.one.allows(step) else idle, twin_step if self.other.allows(twin_step) else idle)
        if steps == (idle, idle):
            return
        self.steps.append(steps)
        if steps[0] != steps[1]:
            # Seats know what they did themselves, and everyone knows who has resigned.
            resigns = any(each.seat is not None and each.move is None for each in steps)
            self.viewers = [v for v in self.viewers if not resigns and v not in (step.seat, twin_step.seat)]
        moments = [self._record(w, _taking(w, each)) for w, each in zip(worlds, steps, strict=True)]
        self._compare(step.at, step.move, *moments)

    def _record(self, world: World, entries: Iterable[AnyEntry]) -> Moment:
        moment = Moment(world, world.truth, [], {viewer: [] for viewer in self.viewers})
        for entry in entries:
            moment.entries.append(entry)
            for viewer in self.viewers:
                if entry.told & bit(viewer):
                    moment.frames[viewer].append(to_json(frame_of(world, viewer, [entry])))
        return moment

    def _compare(self, now: Millis, probe: Any, one: Moment, other: Moment) -> None:
        if self.one.result or self.other.result:
            self.viewers = []  # The end opens everything to everyone.
        for viewer in self.viewers[:]:
            if knowledge(self.one, viewer) != knowledge(self.other, viewer):
                self.viewers.remove(viewer)
                continue
            self.compared += 1
            found = first_leak(*(_received(moment, viewer, now, probe) for moment in (one, other)))
            if found and _learnt(one, viewer) == _learnt(other, viewer):
                raise Leak(viewer, found)
            if found:
                self.viewers.remove(viewer)


def knowledge(world: World, viewer: Viewer) -> object:
    return world.game.knows(world.truth, viewer)


def first_leak(one: Sequence[bytes], other: Sequence[bytes]) -> Difference | None:
    """Each list ends with a frame or a refusal, so a frame too many shows as another frame number."""
    if one == other:
        return None
    found = next(filter(None, map(byte_difference, one, other)), None)
    return found or Difference("frame", f"{len(one)} messages", f"{len(other)}")


def asked_for(world: World, viewer: Viewer, now: Millis) -> bytes:
    """The frame that a viewer gets on asking, or on coming back."""
    return to_json(frame_of(world, viewer, (), now))


def _taking(world: World, step: TimedMove) -> Iterable[AnyEntry]:
    yield from world.take(step)


def _received(moment: Moment, viewer: Viewer, now: Millis, probe: Any) -> list[bytes]:
    world = moment.world
    received = moment.frames[viewer] or [asked_for(world, viewer, now)]
    if viewer < 0 or probe is None:
        return received
    number = world.position.numbers[viewer]
    numbers = [number + 1] if is_offered(probe, world.offers(viewer)) else [number + 1, number]
    return [*received, to_json({"refusal": [_refusal(world, viewer, n, probe, now) for n in numbers]})]


def _refusal(world: World, seat: int, number: int, move: Any, now: Millis) -> str:
    try:
        world.play(seat, number, move, now)
    except Refused as refusal:
        return f"{refusal.code}: {refusal}"
    return "accepted"


def _learnt(moment: Moment, viewer: Viewer) -> list[object]:
    """`knows` event by event: one command may show a card and then shuffle it away."""
    game, truth = moment.world.game, moment.truth_before
    known = [game.knows(truth, viewer)]
    for entry in moment.entries:
        for told in entry.events:
            truth = game.evolve(truth, told.event)
            known.append(game.knows(truth, viewer))
    return [each for each, _ in groupby(known)]
