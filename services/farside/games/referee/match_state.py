"""A match's position: the views, the dice and the snapshot. Nothing here decides anything."""

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any, Self

import msgspec
from msgspec.structs import astuple

from farside import outcomes
from farside.games.kit import EVERYTHING, PUBLIC, Changes, Dice, Fields, Millis, Result, Seat, Told, replace
from farside.games.referee.clock import next_deadline
from farside.games.referee.entry import PUBLIC_BIT, AnyEntry, bit, bits_of, viewers_in
from farside.games.referee.errors import StaleSnapshot
from farside.games.referee.position import Position
from farside.games.referee.rulebook import Rulebook
from farside.games.referee.setup import Setup, read_options, sides_of
from farside.outcomes.facts import PARTNER_LEFT, departure

_EVENTS = attrgetter("events")
_pack = msgspec.msgpack.Encoder().encode


class MatchState:
    def __init__(self, rules: Rulebook, position: Position[Any]) -> None:
        self.rules = rules
        self.game = rules.game
        self.position = position
        self.seats = len(position.numbers)
        self._everyone = bit(self.seats) - 1
        self._seats_and_truth = (*range(self.seats), EVERYTHING)
        evolve: Any = self.game.evolve
        self._alike, self._apart = (evolve.alike, evolve.apart) if isinstance(evolve, Changes) else ({}, {})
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
            clocks=setup.clock.initial(seats),
            able=[False] * seats,
            unseen_moves=[0] * seats,
            prompts={},
            timers={},
            draws={},
            unready=setup.unready,
            sides=sides_of(rules, options, seats),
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

    def copy(self) -> Self:
        """States never change, so the two share them."""
        fields = (each.copy() if type(each) in (list, dict) else each for each in astuple(self.position))
        return type(self)(self.rules, Position(*fields))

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

    def report(self) -> outcomes.Result | None:
        """The result with its cause, in words."""
        result, outcome = self.position.result, self.position.outcome
        if result is None or outcome is None:
            return None
        fields = msgspec.structs.asdict
        return outcomes.worded(outcomes.Result(**fields(result), **fields(outcome)))

    def offers(self, seat: Seat) -> Sequence[Any]:
        offers = self._offers.get(seat)
        if offers is None:
            position = self.position
            out = (
                position.result or position.unready or seat in position.resigned or not position.frames[seat]
            )
            offers = self._offers[seat] = () if out else self.game.offer(position.views[seat], seat)
        return offers

    def due(self) -> Millis | None:
        """When the next clock or timer runs out."""
        position = self.position
        if position.paused_at is None and (position.clocks or position.timers):
            return next_deadline(position.clocks, position.timers)
        return None

    # Rebuilding.

    def fold(self, entries: Iterable[AnyEntry]) -> None:
        """Take in stored entries. Nothing is decided again."""
        position, entries = self.position, list(entries)
        self._evolve_through(chain.from_iterable(map(_EVENTS, entries)))
        for entry in entries:
            if entry.draws:
                position.draws.update(entry.draws)
            if entry.command != "move":
                for seat in entry.resigned:
                    self._note_departure(entry, seat)
                if entry.command in ("pause", "unpause"):
                    position.paused_at = entry.at if entry.command == "pause" else None
            self._count(entry)
        for last in entries[-1:]:
            position.now, position.numbers, position.clocks = last.at, last.numbers, last.clocks
            position.timers, position.result, position.unready = last.timers or {}, last.result, last.unready
            if last.result:
                position.outcome = last.outcome or self._outcome(last, last.result)
        self._offers = {}
        position.prompts = self._prompts() if position.frames[PUBLIC] else {}
        position.able = [bool(self.offers(seat)) for seat in range(self.seats)]

    def _evolve_through(self, events: Iterable[Told[Any]]) -> None:
        """A run of changes that are alike for all views is made in the public one, and copied once."""
        views, alikes = self.position.views, self._alike
        shown, owed = views[PUBLIC], Fields()
        for told in events:
            if (alike := alikes.get(type(event := told.event))) and told.to == "public":
                fields = alike(shown, event)
                shown = replace(shown, **fields)
                owed |= fields
                continue
            if owed:
                self._show(shown, owed)
                owed = {}
            self._evolve(told)
            shown = views[PUBLIC]
        if owed:
            self._show(shown, owed)

    # Shared with live play, so that a rebuild equals it.

    def _evolve(self, told: Told[Any]) -> int:
        """Fold an event into the views of its audience, and give their bits.

        Views that have been told the same are one object, and need only one evolve between them.
        """
        views, to, event = self.position.views, told.to, told.event
        if to == "public" and (alike := self._alike.get(type(event))):
            fields = alike(views[PUBLIC], event)
            self._show(replace(views[PUBLIC], **fields), fields)
            return self._everyone

        change = self._apart.get(type(event)) or self.game.evolve
        if to == "public":
            audience, bits, first = self._seats_and_truth, self._everyone, PUBLIC
        else:
            audience, first = () if isinstance(to, str) else to, EVERYTHING
            bits = bits_of(audience)
        before = common = views[first]
        after = shown = views[first] = change(common, event)
        for viewer in audience:
            if (view := views[viewer]) is common:
                views[viewer] = shown
                continue
            if view is not before:
                before, after = view, change(view, event)
            views[viewer] = after
        return bits

    def _show(self, shown: Any, fields: Fields) -> None:
        """Take a new public view, and replace the same fields in the others."""
        views = self.position.views
        before = common = views[PUBLIC]
        after = views[PUBLIC] = shown
        for viewer in self._seats_and_truth:
            if (view := views[viewer]) is common:
                views[viewer] = shown
                continue
            if view is not before:
                before, after = view, replace(view, **fields)
            views[viewer] = after

    def _note_departure(self, entry: AnyEntry, seat: Seat) -> None:
        self.position.resigned += (seat,)
        own = seat == entry.seat
        self.position.departures += (departure(entry.command, entry.cause) if own else PARTNER_LEFT,)

    def _outcome(self, last: AnyEntry, result: Result) -> outcomes.Outcome:
        departures = dict(zip(self.position.resigned, self.position.departures, strict=True))
        finale = self.game.finale(self.truth, result)
        outcome = outcomes.outcome_of(
            result.ranks, result.ending, result.won, departures, last.cause, finale.losers
        )
        by_the_rules = result.ending in ("played_out", "round_limit")
        return replace(
            outcome,
            detail=finale.detail if by_the_rules else "",
            tie_break=finale.tie_break if outcome.winners else "",
            sides=self.position.sides,
        )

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
