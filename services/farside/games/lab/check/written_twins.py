"""Plays a game's written pairs. Here the author says that the viewers may see no difference at all."""

from collections.abc import Iterable, Sequence
from typing import Any

from farside.games.kit import Dice, Millis, Seat, Told, Twins, Viewer
from farside.games.kit.audience import PUBLIC
from farside.games.lab.check.pair import asked_for, first_leak, knowledge
from farside.games.lab.check.playthroughs import CLOCK
from farside.games.lab.check.report import Broken, Failure, raised, timed
from farside.games.lab.world import TimedMove, World
from farside.games.referee import Rulebook, frame_of, set_up
from farside.games.referee.entry import AnyEntry, bit
from farside.games.referee.rulebook import to_json


class _Stage:
    def __init__(self, rules: Rulebook, pair: Twins, twin: bool) -> None:
        clock = None if rules.game.real_time else CLOCK
        rerolls = dict.fromkeys(pair.rerolls if twin else (), bytes([1] * 32))
        loaded = {**pair.dice, **(pair.twin_dice if twin else {})}
        self.setup = set_up(rules, pair.seats, bytes(32), pair.options, clock, rerolls)
        self.world = World.of(rules, self.setup, {name: dict(enumerate(d)) for name, d in loaded.items()})
        self.pace_ms, self.now = pair.pace_ms, 0
        self.lines: list[str] = []
        self.entries: list[AnyEntry] = []
        self.frames: dict[Viewer, list[bytes]] = {viewer: [] for viewer in pair.viewers}

    @property
    def truth(self) -> Any:
        return self.world.truth

    def view(self, viewer: Viewer) -> Any:
        return self.world.position.views[viewer]

    def offers(self, seat: Seat) -> Sequence[Any]:
        return self.world.offers(seat)

    def play(self, seat: Seat, *moves: Any) -> None:
        for move in moves:
            step = TimedMove(self.now, seat, move)
            if not self.world.allows(step):
                raise Broken(
                    f"The script's step, {step}, isn't allowed. On offer: {self.offers(seat)!r:.400}"
                )
            self.lines.append(timed(step))
            self.record(self.world.take(step))
            if self.entries[-1].told & bit(PUBLIC):
                self.wait(self.pace_ms)

    def play_default(self, seat: Seat) -> None:
        dice = Dice(bytes(32), f"{seat}/{self.world.position.frames[PUBLIC]}")
        self.play(seat, self.world.game.default(self.view(seat), seat, dice))

    def resign(self, seat: Seat) -> None:
        self.play(seat, None)

    def wait(self, ms: Millis) -> None:
        self.now += ms
        self.record(self.world.expire(self.now))

    def given(self, *events: Told[Any]) -> None:
        self.lines.append(timed(TimedMove(self.now), f"given {to_json(events).decode():.300}"))
        self.record([self.world.impose(events, self.now)])

    def record(self, entries: Iterable[AnyEntry]) -> None:
        for entry in entries:
            self.entries.append(entry)
            for viewer, frames in self.frames.items():
                if entry.told & bit(viewer):
                    frames.append(to_json(frame_of(self.world, viewer, [entry])))


def check_pair(rules: Rulebook, pair: Twins) -> Failure | None:
    stages: list[_Stage] = []
    try:
        for twin in (False, True):
            stages.append(stage := _Stage(rules, pair, twin))
            stage.record([stage.world.start()])
            stage.wait(pair.pace_ms)
            pair.script(stage, twin)
        _compare(pair, *stages)
    except Exception as error:
        broken = error if isinstance(error, Broken) else Broken(f"The script raised {raised(error)}.")
        titles = ("one world:", "its twin:")
        lines = [line for title, s in zip(titles, stages, strict=False) for line in (title, *s.lines)]
        setup = stages[0].setup if stages else None
        return Failure("twins", f"{pair.name}: {broken}", setup, lines, broken.viewer, broken.where)
    return None


def _compare(pair: Twins, one: _Stage, other: _Stage) -> None:
    if not pair.viewers or to_json(one.entries) == to_json(other.entries):
        raise Broken("The pair tests nothing: it needs a viewer, and two worlds that differ.")
    now = max(one.now, other.now)
    for viewer in pair.viewers:
        received = ([*stage.frames[viewer], asked_for(stage.world, viewer, now)] for stage in (one, other))
        if found := first_leak(*received):
            raise Broken(f"{found.in_words()}.", viewer, found.field)
        if knowledge(one.world, viewer) != knowledge(other.world, viewer):
            raise Broken("`knows` tells the worlds apart, so random twins would miss this secret.", viewer)
