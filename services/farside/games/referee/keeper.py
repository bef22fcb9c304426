"""Keeps a match's position: the views, the dice and the snapshot. Nothing here decides anything."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import msgspec

from farside.games.kit import EVERYTHING, PUBLIC, Dice, Millis, Result, Seat, Told
from farside.games.referee.entry import PUBLIC_BIT, AnyEntry, bit, viewers_in
from farside.games.referee.errors import StaleSnapshot
from farside.games.referee.position import Position
from farside.games.referee.rulebook import Rulebook
from farside.games.referee.setup import Setup, read_options

_pack = msgspec.msgpack.Encoder().encode


class Keeper:
    def __init__(self, rules: Rulebook, position: Position[Any]) -> None:
        self.rules = rules
        self.game = rules.game
        self.position = position
        self.seats = len(position.numbers)
        self._everyone = bit(self.seats) - 1
        self._offers: dict[Seat, Sequence[Any]] = {}
        self._events: list[Told[Any]] = []
        self._told = 0
        self._rolled: set[str] = set()

    @classmethod
    def blank(cls, rules: Rulebook, setup: Setup) -> Self:
        seats = setup.seats
        options = read_options(rules, seats, setup.options)
        position = Position(
            seed=bytes.fromhex(setup.seed),
            rerolls={purpose: bytes.fromhex(seed) for purpose, seed in setup.rerolls.items()},
            clock=setup.clock,
            cooperative=rules.game.is_cooperative(options),
            views=[rules.game.blank(options, seats)] * (seats + 2),
            frames=[0] * (seats + 2),
            frame_times=[0] * (seats + 2),
            numbers=(0,) * seats,
            clocks=setup.clock.wound(seats),
            able=[False] * seats,
            unseen_moves=[0] * seats,
            prompts={},
            timers={},
            draws={},
        )
        return cls(rules, position)

    @classmethod
    def restore(cls, rules: Rulebook, snapshot: bytes) -> Self:
        if not snapshot.startswith(rules.fingerprint):
            raise StaleSnapshot
        try:
            return cls(rules, rules.positions.decode(snapshot[len(rules.fingerprint) :]))
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StaleSnapshot from error

    def snapshot(self) -> bytes:
        return self.rules.fingerprint + _pack(self.position)

    # The Table that rules see.

    @property
    def truth(self) -> Any:
        return self.position.views[EVERYTHING]

    def dice(self, purpose: str) -> Dice:
        position = self.position
        self._rolled.add(purpose)
        return Dice(position.rerolls.get(purpose, position.seed), purpose, position.draws)

    # Questions.

    @property
    def result(self) -> Result | None:
        return self.position.result

    def offers(self, seat: Seat) -> Sequence[Any]:
        offers = self._offers.get(seat)
        if offers is None:
            position = self.position
            out = position.result or seat in position.resigned or not position.frames[seat]
            offers = self._offers[seat] = () if out else self.game.offer(position.views[seat], seat)
        return offers

    def due(self) -> Millis | None:
        """When the next clock or timer runs out."""
        position = self.position
        if position.paused_at is not None:
            return None
        if not position.clocks:
            return min(position.timers.values()) if position.timers else None
        running = [clock.due_ms for clock in position.clocks if clock.due_ms is not None]
        return min([*running, *position.timers.values()], default=None)

    # Rebuilding.

    def fold(self, entries: Iterable[AnyEntry]) -> None:
        """Take in stored entries. Nothing is decided again."""
        position = self.position
        for entry in entries:
            for told in entry.events:
                self._evolve(told)
            position.now = entry.at
            position.numbers, position.clocks = entry.numbers, entry.clocks
            position.timers = entry.timers or {}
            position.resigned += entry.resigned
            position.result = entry.result
            if entry.draws:
                position.draws.update(entry.draws)
            if entry.command in ("pause", "unpause"):
                position.paused_at = entry.at if entry.command == "pause" else None
            self._count(entry)
        self._offers = {}
        position.prompts = self._prompts() if position.frames[PUBLIC] else {}
        position.able = [bool(self.offers(seat)) for seat in range(self.seats)]

    # Shared with live play, so that a rebuild equals it.

    def _evolve(self, told: Told[Any]) -> int:
        """Fold an event into the views of its audience, and give their bits."""
        views, evolve, to, event = self.position.views, self.game.evolve, told.to, told.event
        if to == "public":
            before = views[PUBLIC]
            after = evolve(before, event)
            # Views that have no secret yet are one object, and need only one evolve between them.
            for viewer, view in enumerate(views):
                views[viewer] = after if view is before else evolve(view, event)
            return self._everyone
        views[EVERYTHING] = evolve(views[EVERYTHING], event)
        bits = 0
        if not isinstance(to, str):
            for seat in to:
                views[seat] = evolve(views[seat], event)
                bits |= bit(seat)
        return bits

    def _prompts(self) -> dict[Seat, str]:
        position = self.position
        return {} if position.result else dict(self.game.waiting_for(position.views[PUBLIC]))

    def _count(self, entry: AnyEntry) -> None:
        position, told, at, seat = self.position, entry.told, entry.at, entry.seat
        frames, frame_times = position.frames, position.frame_times
        for viewer in viewers_in(told):
            frames[viewer] += 1
            frame_times[viewer] = at
        if entry.command == "move" and seat is not None:
            position.unseen_moves[seat] = 0 if told & PUBLIC_BIT else position.unseen_moves[seat] + 1
