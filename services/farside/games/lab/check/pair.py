"""Two worlds played side by side. While `knows` agrees for a viewer, so must every byte that they get."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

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
        return self.difference.in_words()


class Moment:
    """What one world did at one time. Each answer is kept, as a match is compared with many twins."""

    def __init__(self, world: World, truth_before: Any) -> None:
        self.world, self.truth_before = world, truth_before
        self.entries: list[AnyEntry] = []
        self._frames: dict[Viewer, list[bytes]] = {}
        self._known: dict[Viewer, object] = {}
        self._received: dict[tuple[Viewer, Millis, bool], list[bytes]] = {}

    def add(self, entry: AnyEntry, after: World, viewers: Iterable[Viewer]) -> None:
        self.entries.append(entry)
        for viewer in viewers:
            if entry.told & bit(viewer):
                self._frames.setdefault(viewer, []).append(to_json(frame_of(after, viewer, [entry])))

    def known(self, viewer: Viewer) -> object:
        if viewer not in self._known:
            self._known[viewer] = knowledge(self.world, viewer)
        return self._known[viewer]

    def received(self, viewer: Viewer, now: Millis, probe: Any) -> list[bytes]:
        """The viewer's frames, and how they would be refused if they sent the move `probe`."""
        world, key = self.world, (viewer, now, probe is None)
        if key not in self._received:
            received = self._frames.get(viewer) or [asked_for(world, viewer, now)]
            if viewer >= 0 and probe is not None:
                number = world.position.numbers[viewer]
                numbers = [number + 1] if is_offered(probe, world.offers(viewer)) else [number + 1, number]
                refusals = [_refusal(world, viewer, each, probe, now) for each in numbers]
                received = [*received, to_json({"refusal": refusals})]
            self._received[key] = received
        return self._received[key]


class Live:
    """A world that is played as it goes. With no step it starts, and a step with no seat runs out timers."""

    def __init__(self, world: World) -> None:
        self.world = world

    def advance(self, step: TimedMove | None, viewers: Iterable[Viewer]) -> Moment:
        world, moment = self.world, Moment(self.world, self.world.truth)
        entries = [world.start()] if step is None else world.take(step) or world.expire(step.at)
        for entry in entries:
            moment.add(entry, world, viewers)
        return moment


class Recording:
    """A played match, with the world as it stood before each entry and after the last."""

    def __init__(self, world: World, steps: Sequence[TimedMove]) -> None:
        self.positions = [world.fork()]
        self.entries: list[AnyEntry] = []
        self.moments: dict[tuple[int, int], Moment] = {}
        for entry in world.follow(steps):
            self.entries.append(entry)
            self.positions.append(world.fork())


class Replayed(Live):
    """A recording from some entry on, which spares playing the match again beside each twin."""

    def __init__(self, recording: Recording, played: int) -> None:
        super().__init__(recording.positions[played])
        self.recording, self.played = recording, played

    def advance(self, step: TimedMove | None, viewers: Iterable[Viewer]) -> Moment:
        recording, first = self.recording, self.played
        if step is None or step.seat is not None:
            self.played += 1
        else:
            while (due := recording.positions[self.played].due()) is not None and due <= step.at:
                self.played += 1
        self.world = recording.positions[self.played]
        if (moment := recording.moments.get((first, self.played))) is None:
            moment = recording.moments[first, self.played] = Moment(
                self.world, recording.positions[first].truth
            )
            for at in range(first, self.played):
                moment.add(
                    recording.entries[at], recording.positions[at + 1], range(PUBLIC, self.world.seats)
                )
        return moment


class TwinWorlds:
    def __init__(self, one: Live, other: World) -> None:
        self._one, self._other, self.other = one, Live(other), other
        self.viewers = list(range(PUBLIC, other.seats))
        """Those who so far may not tell the worlds apart."""
        self.steps: list[tuple[TimedMove, TimedMove]] = []
        self.compared = 0

    @property
    def one(self) -> World:
        return self._one.world

    def start(self) -> None:
        self._compare(0, None, None, None)

    def wait(self, until: Millis) -> None:
        """Time by time, since a hidden timer may run in one world only."""
        while self.viewers:
            due = min((at for at in (self.one.due(), self.other.due()) if at is not None), default=None)
            if due is None or due > until:
                return
            self.steps.append((TimedMove(due), TimedMove(due)))
            self._compare(due, None, *self.steps[-1])

    def take(self, step: TimedMove, twin_step: TimedMove) -> None:
        """Call `wait` first. A step that its world doesn't allow is left out."""
        idle = TimedMove(step.at)
        steps = (step if self.one.allows(step) else idle, twin_step if self.other.allows(twin_step) else idle)
        if steps == (idle, idle):
            return
        self.steps.append(steps)
        if steps[0] != steps[1]:
            # Seats know what they did themselves, and everyone knows who has resigned.
            resigns = any(each.seat is not None and each.move is None for each in steps)
            self.viewers = [v for v in self.viewers if not resigns and v not in (step.seat, twin_step.seat)]
        self._compare(step.at, step.move, *steps)

    def _compare(self, now: Millis, probe: Any, step: TimedMove | None, twin_step: TimedMove | None) -> None:
        one, other = self._one.advance(step, self.viewers), self._other.advance(twin_step, self.viewers)
        if self.one.result or self.other.result:
            self.viewers = []  # The end opens everything to everyone.
        for viewer in self.viewers[:]:
            if one.known(viewer) != other.known(viewer):
                self.viewers.remove(viewer)
                continue
            self.compared += 1
            found = first_leak(one.received(viewer, now, probe), other.received(viewer, now, probe))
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
