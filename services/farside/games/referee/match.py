"""A match in play: commands go in, entries come out."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import msgspec

from farside.games.kit import EVERYTHING, PUBLIC, Dice, Millis, Seat, Told, is_offered, put, ranks_by, replace
from farside.games.kit.data import kind_of
from farside.games.kit.offers import move_type
from farside.games.kit.result import Ending, Result
from farside.games.referee.clock import YEAR_S, postponed
from farside.games.referee.entry import Entry, bit
from farside.games.referee.position import Position
from farside.games.referee.rulebook import Rulebook
from farside.games.referee.setup import Setup, read_options

ADDED_MS_MAX = YEAR_S * 1000
DEFAULTS_PER_ENTRY_MAX = 20_000
EVENTS_PER_ENTRY_MAX = 100_000
UNSEEN_MOVES_MAX = 1_000

AnyEntry = Entry[Any, Any]
_pack = msgspec.msgpack.Encoder().encode


class Refused(Exception):
    """A command that changes nothing. Its message depends only on what the sender may know."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class UsedNumber(Refused):
    """The move number is in the past. Only the stream can say whether it went to this same move."""


class StaleSnapshot(Exception):
    """The snapshot is damaged, or was made by other code."""


class BrokenRule(Exception):
    """The game broke a promise that it makes to the kit."""


class Match:
    """Changes in place. After any exception but Refused, throw it away and go back to a snapshot.

    Before a command at time `at`, call `expire(at)`: whatever is due by then comes first.
    """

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
        if position.paused_at is not None or not (position.clocks or position.timers):
            return None
        running = [clock.due_ms for clock in position.clocks if clock.due_ms is not None]
        return min([*running, *position.timers.values()], default=None)

    # Commands.

    def start(self) -> AnyEntry:
        entry = self._open(Entry(0, "start"), self._everyone)
        self._tell(self.game.start(self))
        return self._close(entry)

    def play(self, seat: Seat, number: int, move: Any, at: Millis) -> AnyEntry:
        self.check_number(seat, number)
        self._check_offered(seat, move)
        position = self.position
        # Whether a move stays unseen shows only once it is decided, so near the bound keep a way back.
        way_back = self.snapshot() if position.unseen_moves[seat] >= UNSEEN_MOVES_MAX else None
        entry = self._open(Entry(at, "move", seat, number, move), bit(seat))
        self._tell(self.game.decide(self, seat, move))
        if way_back and not self._told & bit(PUBLIC):
            self.position, self._offers = self.restore(self.rules, way_back).position, {}
            raise Refused("too_many", f"At most {UNSEEN_MOVES_MAX} secret moves in a row. Make an open one.")
        return self._close(entry)

    def check_number(self, seat: Seat, number: int) -> None:
        self._check_seat(seat)
        expected = self.position.numbers[seat]
        if number != expected:
            refusal, state = (UsedNumber, "used") if number < expected else (Refused, "still to come")
            raise refusal(
                "conflict", f"Move number {number} is {state}. Your next move is number {expected}."
            )

    def expire(self, now: Millis) -> Iterator[AnyEntry]:
        """Run out every clock and timer that is due by `now`, in order, each at its own time."""
        now = max(now, self.position.now)
        while (due := self.due()) is not None and due <= now:
            position = self.position
            timer = min((name for name, at in position.timers.items() if at == due), default=None)
            if timer is None:
                yield self._time_out([clock.due_ms for clock in position.clocks].index(due), due)
            else:
                entry = self._open(Entry(due, "timer", timer=timer), 0)
                position.timers = {name: at for name, at in position.timers.items() if name != timer}
                self._tell(self.game.fire(self, timer))
                yield self._close(entry)

    def resign(self, seat: Seat, at: Millis) -> AnyEntry:
        self._check_seat(seat)
        if seat in self.position.resigned:
            raise Refused("already_done", "This seat has already resigned.")
        self._check_running()
        entry = self._open(Entry(at, "resign", seat), self._everyone)
        self._resign(entry, seat)
        return self._close(entry)

    def call_off(self, at: Millis) -> AnyEntry:
        """End the match now, ranked as it stands."""
        self._check_running()
        return self._close(self._open(Entry(at, "call_off"), self._everyone), "called_off")

    def pause(self, at: Millis) -> AnyEntry:
        self._check_running()
        if self.position.paused_at is not None:
            raise Refused("already_done", "The match is already paused.")
        entry = self._open(Entry(at, "pause"), self._everyone)
        self.position.paused_at = entry.at
        return self._close(entry)

    def unpause(self, at: Millis) -> AnyEntry:
        self._check_running()
        position = self.position
        if position.paused_at is None:
            raise Refused("already_done", "The match isn't paused.")
        entry = self._open(Entry(at, "unpause"), self._everyone)
        lost = entry.at - position.paused_at
        position.clocks = tuple(postponed(clock, lost) for clock in position.clocks)
        position.timers = {name: due + lost for name, due in position.timers.items()}
        position.paused_at = None
        return self._close(entry)

    def add_time(self, seat: Seat | None, ms: Millis, at: Millis) -> AnyEntry:
        """Add to one seat's bank, or to every seat's."""
        self._check_running()
        position = self.position
        if not position.clocks:
            raise Refused("bad_request", "This match has no clock to add time to.")
        if not 0 < ms <= ADDED_MS_MAX:
            raise Refused("bad_request", "The time to add must be more than nothing, and at most a year.")
        if seat is not None:
            self._check_seat(seat)
        entry = self._open(Entry(at, "add_time", seat, added_ms=ms), self._everyone)
        position.clocks = tuple(
            postponed(clock, ms, banked=ms) if seat in (None, owner) else clock
            for owner, clock in enumerate(position.clocks)
        )
        return self._close(entry)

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

    # The steps of a command.

    def _check_seat(self, seat: Seat) -> None:
        # A negative seat would index the public view or the truth.
        if not 0 <= seat < self.seats:
            raise Refused("bad_request", f"There is no seat {seat}. Seats go from 0 to {self.seats - 1}.")

    def _check_running(self) -> None:
        if self.position.result:
            raise Refused("match_over", "The match is over.")

    def _check_offered(self, seat: Seat, move: Any) -> None:
        self._check_running()
        if self.position.paused_at is not None:
            raise Refused("paused", "The match is paused.")
        offers = self.offers(seat)
        if is_offered(move, offers):
            return
        if seat in self.position.resigned:
            raise Refused("not_your_turn", "You have resigned.")
        if not offers:
            raise Refused("not_your_turn", "It isn't your move.")
        if reason := self.game.why_not(self.position.views[seat], seat, move):
            raise Refused("illegal_move", reason)
        kinds = ", ".join(dict.fromkeys(kind_of(move_type(offer)) for offer in offers))
        raise Refused("illegal_move", f"That {kind_of(type(move))} isn't among your offers ({kinds}).")

    def _open(self, entry: AnyEntry, told: int) -> AnyEntry:
        # Play time can step back a little when another instance takes over; a match's own time never does.
        self.position.now = entry.at = max(entry.at, self.position.now)
        self._events = []
        self._told = told | bit(EVERYTHING)
        self._rolled.clear()
        return entry

    def _tell(self, events: Iterable[Told[Any]]) -> None:
        for told in events:
            self._told |= self._evolve(told)
            self._events.append(told)
            if len(self._events) > EVENTS_PER_ENTRY_MAX:
                raise BrokenRule(f"One command made over {EVENTS_PER_ENTRY_MAX} events.")

    def _evolve(self, told: Told[Any]) -> int:
        """Fold an event into the views of its audience, and give their bits."""
        views, evolve, to, event = self.position.views, self.game.evolve, told.to, told.event
        if to == "public":
            before = views[PUBLIC]
            after = evolve(before, event)
            # Views that have no secret yet are one object, and need only one evolve between them.
            views[:] = [after if view is before else evolve(view, event) for view in views]
            return self._everyone
        views[EVERYTHING] = evolve(views[EVERYTHING], event)
        bits = 0
        if not isinstance(to, str):
            for seat in to:
                views[seat] = evolve(views[seat], event)
                bits |= bit(seat)
        return bits

    def _time_out(self, seat: Seat, at: Millis) -> AnyEntry:
        position = self.position
        entry = self._open(Entry(at, "timeout", seat), self._everyone)
        while self._prompts().get(seat) == position.prompts[seat] and not self.game.is_over(self.truth):
            self._play_default(entry, seat)
        absent = position.clocks[seat].timeouts + 1 >= position.clock.timeouts_to_resign
        if absent and not self.game.is_over(self.truth):
            self._resign(entry, seat)
        return self._close(entry)

    def _play_default(self, entry: AnyEntry, seat: Seat) -> None:
        view = self.position.views[seat]
        move = self.game.default(view, seat, self.dice(f"default/{seat}"))
        if not is_offered(move, self.game.offer(view, seat)):
            raise BrokenRule(f"The default, a {kind_of(type(move))}, isn't on offer.")
        entry.defaults += ((seat, move),)
        if len(entry.defaults) > DEFAULTS_PER_ENTRY_MAX:
            raise BrokenRule(f"{DEFAULTS_PER_ENTRY_MAX} defaults in a row didn't answer the prompt.")
        self._tell(self.game.decide(self, seat, move))

    def _resign(self, entry: AnyEntry, seat: Seat) -> None:
        entry.resigned += (seat,)
        self.position.resigned += (seat,)
        self._tell(self.game.resign(self, seat))

    def _prompts(self) -> dict[Seat, str]:
        position = self.position
        return {} if position.result else dict(self.game.waiting_for(position.views[PUBLIC]))

    def _close(self, entry: AnyEntry, ending: Ending | None = None) -> AnyEntry:
        position = self.position
        if position.resigned and not ending:
            ending = self._play_for_resigners(entry)
        if ending or self.game.is_over(self.truth):
            self._finish(ending)

        before = position.prompts
        if self._told & bit(PUBLIC):
            position.prompts = self._prompts()
            if position.clocks:
                self._switch_clocks(entry, before)
        listed = {} if position.result else self.game.timers(self.truth)
        if listed or position.timers:
            now = self._clock_time()
            position.timers = {
                name: position.timers.get(name, now + max(1, ms)) for name, ms in listed.items()
            }

        entry.events = tuple(self._events)
        entry.told = self._told
        entry.waiting = tuple(sorted(position.prompts))
        entry.clocks = position.clocks
        entry.timers = position.timers or None
        entry.result = position.result
        if self._rolled:
            entry.draws = {
                name: position.draws[name] for name in sorted(self._rolled & position.draws.keys())
            }
        self._count(entry)
        entry.numbers = position.numbers = self._renumber(entry, before)
        return entry

    def _play_for_resigners(self, entry: AnyEntry) -> Ending | None:
        position = self.position
        if self.seats - len(position.resigned) < (1 if position.cooperative else 2):
            return "resignation"
        while not self.game.is_over(self.truth):
            seat = min((seat for seat in self._prompts() if seat in position.resigned), default=None)
            if seat is None:
                break
            self._play_default(entry, seat)
        return None

    def _finish(self, ending: Ending | None) -> None:
        position = self.position
        if not self.game.is_over(self.truth):
            self._tell(self.game.end_early(self))
        result = self.game.standing(self.truth)
        if position.resigned:
            # Whoever stayed ranks above every resigner, and a later resigner above an earlier one.
            left = {seat: order for order, seat in enumerate(position.resigned)}
            merits = [(left.get(seat, self.seats), -rank) for seat, rank in enumerate(result.ranks)]
            result = replace(result, ranks=ranks_by(merits))
        position.result = replace(result, ending=ending) if ending else result
        self._told = self._everyone

    def _clock_time(self) -> Millis:
        """Now, as clocks see it: they stand still in a pause."""
        position = self.position
        return position.now if position.paused_at is None else position.paused_at

    def _switch_clocks(self, entry: AnyEntry, before: dict[Seat, str]) -> None:
        position, now = self.position, self._clock_time()
        for seat, clock in enumerate(position.clocks):
            if before.get(seat) == position.prompts.get(seat):
                continue
            if seat in before:
                # Only an answer to the prompt ends a run of time-outs: a secret move doing so would show.
                runs = {"timeout": clock.timeouts + 1, "move": 0} if entry.seat == seat else {}
                clock = position.clock.stopped(clock, now, runs.get(entry.command, clock.timeouts))
            if seat in position.prompts:
                clock = position.clock.started(clock, now)
            position.clocks = put(position.clocks, seat, clock)

    def _count(self, entry: AnyEntry) -> None:
        position, told = self.position, entry.told
        for viewer in range(EVERYTHING, self.seats):
            if told & 1:
                position.frames[viewer] += 1
                position.frame_times[viewer] = entry.at
            told >>= 1
        if entry.command == "move" and entry.seat is not None:
            unseen = not entry.told & bit(PUBLIC)
            position.unseen_moves[entry.seat] = position.unseen_moves[entry.seat] + 1 if unseen else 0

    def _renumber(self, entry: AnyEntry, before: dict[Seat, str]) -> tuple[int, ...]:
        """A seat's number rises with each of its moves, and when a chance to move passes unused."""
        position = self.position
        numbers = list(position.numbers)
        movers = [seat for seat, _ in entry.defaults]
        if entry.command == "move" and entry.seat is not None:
            movers.append(entry.seat)
        for seat in range(self.seats):
            if not entry.told & bit(seat):
                continue
            self._offers.pop(seat, None)
            was_able, position.able[seat] = position.able[seat], bool(self.offers(seat))
            if seat in movers:
                numbers[seat] += movers.count(seat)
            elif (was_able and not position.able[seat]) or (
                seat in before and before[seat] != position.prompts.get(seat)
            ):
                numbers[seat] += 1
        return tuple(numbers)
