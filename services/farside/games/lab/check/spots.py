"""Chooses where to aim twins. Commands are grouped by their shapes, and rare shapes go first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import compress
from random import Random
from typing import Any, Literal, NamedTuple, TypeVar, get_origin

from msgspec import structs

from farside.games.kit import PUBLIC, Dice, Seat, Tagged, random_move
from farside.games.kit.offers import move_type
from farside.games.lab.check.pieces import Change
from farside.games.lab.check.trial import Trial, carry_out, kind_of_command
from farside.games.lab.world import TimedMove, World, step_of
from farside.games.referee.entry import AnyEntry

POSITIONS_MAX = 1_500
POSITIONS_BRANCHED_MAX = 300
BRANCHES_PER_KIND = 20
STEPS_AFTER_A_TWIN = 4
PROBES_PER_SHAPE_MAX = 8

T = TypeVar("T")
Shape = tuple[object, ...]
Past = TimedMove | Sequence[Change]


class Spot(NamedTuple):
    """A position, and a command to try there."""

    world: World
    step: TimedMove
    played: int
    """How many of the match's entries lead to it."""
    since: tuple[Past, ...] = ()
    """The steps and changes that then led away from the match."""


class Spots:
    """Those of one match."""

    def __init__(
        self, world: World, entries: Sequence[AnyEntry], chance: Random, ever: Counter[Shape]
    ) -> None:
        self.chance, self.dice = chance, Dice(chance.randbytes(32))
        self.positions: list[World] = []
        self._by_shape: dict[Shape, list[Spot]] = defaultdict(list)
        self._here: Counter[Shape] = Counter()
        self._ever = ever
        """How often each shape was probed, in this match and in all of them."""
        for played, entry in enumerate(entries[:POSITIONS_MAX]):
            self.positions.append(before := world.fork())
            carry_out(world, step_of(entry))
            if entry.command != "timeout":
                self._add(Spot(before, step_of(entry), played), entry)
        self._branch()

    def take(self) -> Spot | None:
        shapes = [s for s, spots in self._by_shape.items() if spots and self._here[s] < PROBES_PER_SHAPE_MAX]
        if not shapes:
            return None
        spots = self._by_shape[min(shapes, key=lambda shape: (self._here[shape], self._ever[shape]))]
        return spots.pop(self.chance.randrange(len(spots)))

    def count(self, world: World, entry: AnyEntry) -> int:
        """Note a probe. Gives how often the rarest of its shapes was probed before."""
        shapes = list(_shapes(world, entry))
        rarest = min(self._ever[shape] for shape in shapes)
        self._here.update(shapes)
        self._ever.update(shapes)
        return rarest

    def add_twin(self, spot: Spot, twin: Trial) -> None:
        """A twin in which something new happens is a rare position, and so is what follows it."""
        since = (*spot.since, twin.changes)
        if not twin.entry or not self._add(Spot(twin.before, twin.step, spot.played, since), twin.entry):
            return
        world, since = twin.after, (*since, twin.step)
        with suppress(Exception):
            for _ in range(STEPS_AFTER_A_TWIN):
                seat = self.chance.choice(sorted(world.position.prompts))
                step = TimedMove(world.position.now, seat, random_move(world.offers(seat), self.dice))
                before, world = world, world.fork()
                self._add(Spot(before, step, spot.played, since), world.take(step)[0])
                since += (step,)

    def _branch(self) -> None:
        """The moves that weren't made: resignations, and as many of a rare kind as of a common one."""
        by_kind: dict[type | None, list[tuple[int, Seat, Any]]] = defaultdict(list)
        for played in self._some(range(1, len(self.positions)), POSITIONS_BRANCHED_MAX):
            world = self.positions[played]
            by_kind[None].append((played, self.chance.randrange(world.seats), None))
            for seat in compress(range(world.seats), world.position.able):
                for offer in world.offers(seat):
                    by_kind[move_type(offer)].append((played, seat, offer))
        for chances in by_kind.values():
            for played, seat, offer in self._some(chances, BRANCHES_PER_KIND):
                world = self.positions[played]
                with suppress(Exception):  # The check of offers reports a move that can't be played.
                    move = None if offer is None else random_move([offer], self.dice)
                    step = TimedMove(world.position.now, seat, move)
                    self._add(Spot(world, step, played), world.fork().take(step)[0])

    def _some(self, items: Sequence[T], count: int) -> list[T]:
        return self.chance.sample(items, min(len(items), count))

    def _add(self, spot: Spot, entry: AnyEntry) -> bool:
        """Off the match, a spot is kept only for a shape that has none. Gives whether it was kept."""
        if entry.result or entry.defaults:
            return False
        shapes = [
            shape for shape in _shapes(spot.world, entry) if not spot.since or shape not in self._by_shape
        ]
        for shape in shapes:
            self._by_shape[shape].append(spot)
        return bool(shapes)


def _shapes(world: World, entry: AnyEntry) -> Iterator[Shape]:
    """The kind of command: alone, with each field that holds a secret just then, and with each event."""
    kind, truth, shown = kind_of_command(entry), world.truth, world.position.views[PUBLIC]
    yield (kind,)
    for name in truth.__struct_fields__:
        if (value := getattr(truth, name)) is not (
            open_value := getattr(shown, name)
        ) and value != open_value:
            yield kind, name
    for told in entry.events:
        event = told.event
        event_type: type = type(event)
        shape: list[object] = [kind, event_type, told.to if isinstance(told.to, str) else len(told.to) > 1]
        for name, is_literal in _fields(event_type):
            value = getattr(event, name)
            if is_literal or value is None or isinstance(value, bool):
                shape.append(value)
            elif isinstance(value, tuple):
                shape.append(min(len(value), 2))
        yield tuple(shape)


@cache
def _fields(event: type[Tagged]) -> list[tuple[str, bool]]:
    return [(field.name, get_origin(field.type) is Literal) for field in structs.fields(event)]
