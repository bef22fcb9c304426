"""Plays one command with some secrets changed, and gives what each viewer gets and what they may get."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from inspect import signature
from typing import Any, NamedTuple

from farside.games.kit import EVERYTHING, PUBLIC, Dice, Facts, Told, Viewer
from farside.games.kit.data import kind_of
from farside.games.lab.check import paths
from farside.games.lab.check.pair import asked_for
from farside.games.lab.check.pieces import Change, deals, declared_pieces, secrecy_of
from farside.games.lab.check.report import Broken
from farside.games.lab.world import TimedMove, World
from farside.games.referee import frame_of
from farside.games.referee.entry import AnyEntry, bit
from farside.games.referee.rulebook import to_json

DRAWS_MAX = 200_000
DEALT = "what they are dealt"

Declared = list[tuple[str, object]]


class Trial(NamedTuple):
    changes: Sequence[Change]
    before: World
    step: TimedMove
    after: World
    entry: AnyEntry | None
    """None if a change took the move away."""
    got: dict[Viewer, bytes]
    """For each viewer who holds none of the changed pieces."""
    declared: dict[Viewer, Declared]


def try_command(world: World, step: TimedMove, changes: Sequence[Change] = ()) -> Trial | None:
    """None if the step isn't allowed, or if it does more than can be declared for one command."""
    before = changed(world, changes) if changes else world
    step = next((step._replace(move=move) for piece, move in changes if piece.source == "move"), step)
    after, entry = before.fork(), None
    if step.move is not None or not any(piece.source == "move" for piece, _ in changes):
        after.position.draws = _BoundedDraws(after.position.draws)
        entry = carry_out(after, step)
        if entry is None or entry.result or entry.defaults:
            return None
    holders = {seat for piece, _ in changes for seat in piece.holders}
    got = {
        viewer: to_json(frame_of(after, viewer, [entry]))
        if entry and entry.told & bit(viewer)
        else asked_for(after, viewer, step.at)
        for viewer in range(PUBLIC, world.seats)
        if viewer not in holders
    }
    declared: dict[Viewer, Declared] = {viewer: [] for viewer in got}
    if entry:
        _declare(before, entry, after, declared)
    return Trial(changes, before, step, after, entry, got, declared)


def carry_out(world: World, step: TimedMove) -> AnyEntry | None:
    """A step with no seat is the start, or else the next timer."""
    if not world.position.frames[PUBLIC]:
        return world.start()
    if step.seat is not None:
        return next(iter(world.take(step)), None)
    due = world.due()
    return None if due is None else world.run_out(due)


def kind_of_command(entry: AnyEntry) -> str:
    if entry.move is not None:
        return kind_of(type(entry.move))
    return f"timer/{entry.timer.partition('/')[0]}" if entry.timer else entry.command


def changed(world: World, changes: Sequence[Change]) -> World:
    twin = world.fork()
    views, bends = twin.position.views, dict(twin.bends)
    for piece, value in changes:
        if piece.source == "dice":
            purpose, draw = piece.path
            bends[purpose] = {**bends.get(purpose, {}), draw: value}
        elif piece.source == "truth":
            for viewer in (EVERYTHING, *piece.holders):
                # An earlier change may have replaced the whole that this was a part of.
                if paths.value_at(views[viewer], piece.path) is not paths.ABSENT:
                    views[viewer] = paths.with_value(views[viewer], piece.path, value)
    twin.bends = bends
    return twin


def _declare(before: World, entry: AnyEntry, after: World, declared: dict[Viewer, Declared]) -> None:
    secrecy = secrecy_of(before.game)
    if secrecy is None:
        return
    if reveals := secrecy.reveals:
        move = entry.move if entry.move is not None else f"timer/{entry.timer}" if entry.timer else None
        seat, version = PUBLIC if entry.seat is None else entry.seat, (before.game.version,)
        for told in reveals(*version * _takes_version(reveals), _Table(before), seat, move or entry.command):
            if not (isinstance(told, Told) and isinstance(told.event, Mapping)):
                raise Broken(f"`reveals` must give each audience a dict of facts, and not {told!r:.100}.")
            for viewer, facts in declared.items():
                if told.reaches(viewer):
                    facts += told.event.items()
    for secret in secrecy.secrets if entry.draws else ():
        if any(deals(secret, purpose) for purpose in entry.draws or ()):
            for piece in declared_pieces(secret, after.truth):
                if piece.value != paths.value_at(before.truth, piece.path):
                    for viewer in declared.keys() & piece.holders:
                        declared[viewer].append((DEALT, piece.value))


@cache
def _takes_version(reveals: Callable[..., Facts]) -> bool:
    return next(iter(signature(reveals).parameters), None) == "version"


class _Table:
    """The position before a command. Its dice fall as the command's do, and use up no draw."""

    def __init__(self, world: World) -> None:
        self.truth, self._world = world.truth, world
        self._fork: World | None = None

    def dice(self, purpose: str) -> Dice:
        self._fork = self._fork or self._world.fork()
        return self._fork.dice(purpose)


class _BoundedDraws(dict[str, Any]):
    """In a position that no match reaches, a rule that rolls until it is content may never be."""

    def __setitem__(self, purpose: str, count: int) -> None:
        if count > DRAWS_MAX:
            raise OverflowError(f"Over {DRAWS_MAX} draws of {purpose!r}.")
        super().__setitem__(purpose, count)
