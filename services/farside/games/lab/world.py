"""A match for the checks and tutorials: it can be forked, its dice can be bent, and it follows a script."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from farside.games.kit import Dice, Millis, Seat, Told, is_offered, replace
from farside.games.referee import Entry, Match, Rulebook, Setup
from farside.games.referee.entry import AnyEntry
from farside.games.referee.rulebook import to_json


class TimedMove(NamedTuple):
    """A seat's move at a virtual time. With no move the seat resigns, and with no seat time just passes."""

    at: Millis
    seat: Seat | None = None
    move: Any = None

    def __str__(self) -> str:
        if self.seat is None:
            return "time passes"
        return f"seat {self.seat} " + ("resigns" if self.move is None else to_json(self.move).decode())


Bends = Mapping[str, Mapping[int, int]]
"""Outcomes by purpose and draw count, in place of what the seed gives."""


class _BentDice(Dice):
    def __init__(self, seed: bytes, purpose: str, draws: dict[str, int], bends: Mapping[int, int]) -> None:
        super().__init__(seed, purpose, draws)
        self._bends = bends

    def below(self, limit: int) -> int:
        count = self._draws.get(self._purpose, 0)
        return self._bends.get(count, super().below(limit)) % limit


class World(Match):
    bends: Bends = MappingProxyType({})

    @classmethod
    def of(cls, rules: Rulebook, setup: Setup, bends: Bends | None = None) -> Self:
        world = cls.blank(with_own_game(rules), setup)
        world.bends = bends or {}
        return world

    def fork(self) -> Self:
        position = self.position
        copied = replace(
            position,
            views=position.views[:],
            frames=position.frames[:],
            frame_times=position.frame_times[:],
            able=position.able[:],
            unseen_moves=position.unseen_moves[:],
            draws=dict(position.draws),
        )
        fork = type(self)(with_own_game(self.rules), copied)
        fork.bends = self.bends
        return fork

    def dice(self, purpose: str) -> Dice:
        fair, position = super().dice(purpose), self.position
        if purpose not in self.bends:
            return fair
        seed = position.rerolls.get(purpose, position.seed)
        return _BentDice(seed, purpose, position.draws, self.bends[purpose])

    def allows(self, step: TimedMove) -> bool:
        if step.seat is None or self.result:
            return False
        if step.move is None:
            return step.seat not in self.position.resigned
        return is_offered(step.move, self.offers(step.seat))

    def take(self, step: TimedMove) -> list[AnyEntry]:
        """Carry out a step if it is allowed. Whatever is due by its time must have been run out."""
        if step.seat is None or not self.allows(step):
            return []
        if step.move is None:
            return [self.resign(step.seat, step.at)]
        return [self.play(step.seat, self.position.numbers[step.seat], step.move, step.at)]

    def follow(self, steps: Sequence[TimedMove]) -> Iterator[AnyEntry]:
        """Start, and then take each step that is allowed."""
        yield self.start()
        for step in steps:
            yield from self.expire(step.at)
            yield from self.take(step)

    def impose(self, events: Sequence[Told[Any]], at: Millis) -> AnyEntry:
        entry = self._open(Entry(at, "timer"), 0)
        self._tell(events)
        return self._close(entry)


def with_own_game(rules: Rulebook) -> Rulebook:
    """A game that wrongly keeps something on `self` must not carry it from one world into another."""
    own = object.__new__(Rulebook)
    vars(own).update(vars(rules), game=copy.copy(rules.game), fingerprint=rules.fingerprint)
    return own


def step_of(entry: AnyEntry) -> TimedMove:
    return (
        TimedMove(entry.at, entry.seat, entry.move)
        if entry.command in ("move", "resign")
        else TimedMove(entry.at)
    )
