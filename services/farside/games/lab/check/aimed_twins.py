"""Finds the secrets that one command touches, and then tries it with many other values of those."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from farside.games.kit import Viewer
from farside.games.lab.check.pieces import (
    Change,
    Piece,
    Values,
    pieces_of_command,
    pieces_of_truth,
    secrecy_of,
)
from farside.games.lab.check.report import shrunk
from farside.games.lab.check.trial import Declared, Trial, try_command
from farside.games.lab.world import TimedMove, World

T = TypeVar("T")

SEARCH_TRIALS_MAX = 60
PIECES_STUDIED_MAX = 3


class Excess(NamedTuple):
    """A viewer can tell two trials apart, and the game declares the same for both."""

    viewer: Viewer
    step: TimedMove
    one: Trial
    other: Trial

    def again(self, world: World, one: Sequence[Change], other: Sequence[Change]) -> "Excess | None":
        """The same command at this position and with these changes, if it still tells too much."""
        viewer, step = self.viewer, self.step
        with suppress(Exception):
            a, b = (try_command(world, step, changes) for changes in (one, other))
            if a and b and a.declared[viewer] == b.declared[viewer] and a.got[viewer] != b.got[viewer]:
                return Excess(viewer, step, a, b)
        return None

    def narrowed(self, world: World) -> "Excess":
        """With as few changes as it needs, so that the failure names the right secret."""
        one = shrunk(self.one.changes, lambda fewer: bool(self.again(world, fewer, self.other.changes)))
        other = shrunk(self.other.changes, lambda fewer: bool(self.again(world, one, fewer)))
        return self.again(world, one, other) or self


class Probe:
    def __init__(self, base: Trial, values: Values) -> None:
        assert base.entry
        self.base, self.values, self.world = base, values, base.before
        self.spent = 1
        self.twins: dict[str, list[Trial]] = defaultdict(list)
        """For each secret that the command touches, the twins that change nothing else."""
        self.excesses: dict[tuple[Viewer, str], Excess] = {}
        """The first that was found for each viewer and secret."""
        self._judged = secrecy_of(self.world.game) is not None
        self._by_declared: dict[Viewer, list[tuple[Declared, Trial]]] = {
            viewer: [(declared, base)] for viewer, declared in base.declared.items()
        }
        self._touched: dict[tuple[str, object], Piece] = {}
        self.pieces = pieces_of_truth(self.world) if base.entry.command != "start" else []
        values.note(self.pieces)
        self.pieces += pieces_of_command(self.world, base.step, base.entry)

    def search(self) -> None:
        """Change many pieces at once, and halve any set that makes a difference."""
        # A seat is compared only while nothing that it holds is changed, so each set has the same holders.
        sets: dict[object, list[Change]] = defaultdict(list)
        for piece in self.pieces:
            if (value := self.values.other(piece, self.world)) != piece.value:
                sets[piece.holders, piece.source == "move"].append((piece, value))
            for value in self.values.reordered(piece)[:1]:
                sets[piece.holders, "order"].append((piece, value))
        for changes in sets.values():
            self._halve(changes, self.spent + SEARCH_TRIALS_MAX)

    def study(self, values_max: int) -> None:
        """Give each touched piece many values, and then all those of one secret together."""
        by_secret: dict[tuple[str, object], list[Piece]] = defaultdict(list)
        for piece in self._touched.values():
            by_secret[piece.secret, piece.holders].append(piece)
        for piece in self.pieces:
            if piece.source == "move" and (piece.secret, piece.path) not in self._touched:
                by_secret[piece.secret, piece.holders].append(piece)
        groups = list(by_secret.values())
        for pieces in self._some(groups):
            for piece in self._some(pieces):
                others = [*self.values.reordered(piece), *self.values.others(piece, self.world)]
                for value in others[: max(2, values_max // len(pieces))]:
                    self._differs([(piece, value)])
            for _ in range(values_max // 2 if len(pieces) > 1 else 0):
                self._differs([(piece, self.values.other(piece, self.world)) for piece in pieces])

    def _some(self, items: Sequence[T]) -> list[T]:
        return self.values.chance.sample(items, min(len(items), PIECES_STUDIED_MAX))

    def _halve(self, changes: Sequence[Change], spent_max: int) -> None:
        if self.spent >= spent_max or not self._differs(changes):
            return
        if (half := len(changes) // 2) > 0:
            halves = [changes[:half], changes[half:]]
            self.values.chance.shuffle(halves)
            for each in halves:
                self._halve(each, spent_max)

    def _differs(self, changes: Sequence[Change]) -> bool:
        """Also true if the twin can't be played, as fewer of its changes may be."""
        self.spent += 1
        try:
            twin = try_command(self.world, self.base.step, changes)
        except Exception:
            return True  # A changed position may be one that no match reaches.
        if twin is None:
            return True
        base = self.base
        if changes[0][0].source == "move":
            # What a secret move could have chosen is a value for later twins, though no match chose it.
            self.values.note(pieces_of_truth(twin.after))
        if all(got == base.got[v] and twin.declared[v] == base.declared[v] for v, got in twin.got.items()):
            return False
        if len({piece.secret for piece, _ in changes}) == 1:
            self.twins[changes[0][0].secret].append(twin)
        if len(changes) == 1:
            self._touched[changes[0][0].secret, changes[0][0].path] = changes[0][0]
        if self._judged:
            self._judge(twin, changes[0][0].secret)
        return True

    def _judge(self, twin: Trial, secret: str) -> None:
        for viewer, declared in twin.declared.items():
            earlier = next((trial for each, trial in self._by_declared[viewer] if each == declared), None)
            if earlier is None:
                self._by_declared[viewer].append((declared, twin))
            elif earlier.got[viewer] != twin.got[viewer] and (viewer, secret) not in self.excesses:
                excess = Excess(viewer, self.base.step, earlier, twin)
                self.excesses[viewer, secret] = excess.narrowed(self.world)
