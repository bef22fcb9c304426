"""A match in play: commands go in, entries come out."""

from collections.abc import Iterator
from typing import Any

from farside.games.kit import PUBLIC, Millis, Seat, is_offered
from farside.games.kit.data import kind_of
from farside.games.kit.offers import move_type
from farside.games.referee.clock import YEAR_S, postponed
from farside.games.referee.entry import AnyEntry, Entry, bit
from farside.games.referee.entry_writer import EntryWriter
from farside.games.referee.errors import Refused, UsedNumber
from farside.games.referee.ready_check import READY_TIMER, READY_WAIT_MS, stop_waiting_for
from farside.outcomes.facts import DEPARTURES, STOPPAGES
from farside.outcomes.wording import LEAVINGS

ADDED_MS_MAX = YEAR_S * 1000
UNSEEN_MOVES_MAX = 1_000
MOVE_NUMBER_AT_WILL_MAX = 10_000


def _known(cause: str | None, causes: tuple[str, ...]) -> Any:
    if cause and cause not in causes:
        raise Refused("bad_request", f"The cause must be one of: {', '.join(causes)}.")
    return cause or None


class Match(EntryWriter):
    """Changes in place. After any exception but Refused, throw it away and go back to a snapshot.

    Before a command at time `at`, call `expire(at)`: whatever is due by then comes first.
    """

    def start(self) -> AnyEntry:
        entry = self._open(Entry(0, "start"), self._everyone)
        if self.position.unready:
            self.position.timers = {READY_TIMER: READY_WAIT_MS}
        self._tell(self.game.start(self))
        return self._close(entry)

    def ready(self, seat: Seat, at: Millis) -> AnyEntry:
        if seat not in self.position.unready:
            raise Refused("already_done", "The match isn't waiting for this seat to be ready.")
        entry = self._open(Entry(at, "ready", seat), self._everyone)
        stop_waiting_for(self.position, (seat,), self._clock_time())
        return self._close(entry)

    def play(self, seat: Seat, number: int, move: Any, at: Millis) -> AnyEntry:
        self.check_number(seat, number)
        self._check_offered(seat, move)
        position = self.position
        if number >= MOVE_NUMBER_AT_WILL_MAX and seat not in position.prompts:
            raise Refused(
                "too_many", f"After {MOVE_NUMBER_AT_WILL_MAX} moves, you can move only when awaited."
            )
        # Whether a move stays unseen shows only once it is decided, so near the bound keep a snapshot.
        undo_snapshot = self.snapshot() if position.unseen_moves[seat] >= UNSEEN_MOVES_MAX else None
        entry = self._open(Entry(at, "move", seat, number, move), bit(seat))
        self._tell(self.game.decide(self, seat, move))
        if undo_snapshot and not self._told & bit(PUBLIC):
            self.position, self._offers = self.restore(self.rules, undo_snapshot).position, {}
            raise Refused("too_many", f"At most {UNSEEN_MOVES_MAX} secret moves in a row. Make an open one.")
        return self._close(entry)

    def check_number(self, seat: Seat, number: int) -> None:
        self._check_seat(seat)
        expected = self.position.numbers[seat]
        if number > expected:
            raise Refused(
                "conflict", f"Move number {number} is still to come. Your next move is number {expected}."
            )
        if number < expected:
            clocks = self.position.clocks
            why = "Your time ran out" if clocks and clocks[seat].timeouts else "The match moved on"
            raise UsedNumber("conflict", f"{why} before that move arrived, so it wasn't played.")

    def expire(self, now: Millis) -> Iterator[AnyEntry]:
        """Run out every clock and timer that is due by `now`, in order, each at its own time."""
        now = max(now, self.position.now)
        while (due := self.due()) is not None and due <= now:
            yield self.run_out(due)

    def run_out(self, due: Millis) -> AnyEntry:
        """The next timer or clock, given what `due()` says."""
        position, timer = self.position, None
        for name, at in position.timers.items():
            if at == due and (timer is None or name < timer):
                timer = name
        if timer is None:
            return self._time_out([clock.due_ms for clock in position.clocks].index(due), due)
        entry = self._open(Entry(due, "timer", timer=timer), 0)
        if timer == READY_TIMER:
            self._told = self._everyone
            stop_waiting_for(position, position.unready, due)
            return self._close(entry)
        # A copy, as the last entry holds the same dict.
        position.timers = position.timers.copy()
        del position.timers[timer]
        self._tell(self.game.fire(self, timer))
        return self._close(entry)

    def resign(self, seat: Seat, at: Millis, cause: str | None = None) -> AnyEntry:
        self._check_seat(seat)
        if seat in self.position.resigned:
            raise Refused("already_done", "This seat has already resigned.")
        self._check_running()
        entry = self._open(Entry(at, "resign", seat, cause=_known(cause, DEPARTURES)), self._everyone)
        self._resign(entry, seat)
        return self._close(entry)

    def call_off(self, at: Millis, cause: str | None = None) -> AnyEntry:
        """End the match now, ranked as it stands."""
        self._check_running()
        entry = self._open(Entry(at, "call_off", cause=_known(cause, STOPPAGES)), self._everyone)
        return self._close(entry, "called_off")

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

    def _time_out(self, seat: Seat, at: Millis) -> AnyEntry:
        position = self.position
        entry = self._open(Entry(at, "timeout", seat), self._everyone)
        while self._prompts().get(seat) == position.prompts[seat] and not self.game.is_over(self.truth):
            self._play_default(entry, seat)
        absent = position.clocks[seat].timeouts + 1 >= position.clock.timeouts_to_resign
        if absent and not self.game.is_over(self.truth):
            self._resign(entry, seat)
        return self._close(entry)

    def _departure_of(self, seat: Seat) -> str:
        return self.position.departures[self.position.resigned.index(seat)]

    def _check_seat(self, seat: Seat) -> None:
        # A negative seat would index the public view or the truth.
        if not 0 <= seat < self.seats:
            raise Refused("bad_request", f"There is no seat {seat}. Seats go from 0 to {self.seats - 1}.")

    def _check_running(self) -> None:
        if self.position.result:
            raise Refused("match_over", "The match is over.")

    def why_not(self, seat: Seat, move: Any) -> str:
        """The sentence with which the move would be refused now, or "" if it is offered."""
        try:
            self._check_seat(seat)
            self._check_offered(seat, move)
        except Refused as refused:
            return str(refused)
        return ""

    def _check_offered(self, seat: Seat, move: Any) -> None:
        offers = self.offers(seat)
        if self.position.paused_at is None and is_offered(move, offers):
            return
        self._check_running()
        if self.position.paused_at is not None:
            raise Refused("paused", "The match is paused.")
        if self.position.unready:
            raise Refused("paused", "The match begins once its players are ready.")
        if seat in self.position.resigned:
            raise Refused("not_your_turn", f"{LEAVINGS[self._departure_of(seat)].to_them}.")
        reason = self.game.why_not(self.position.views[seat], seat, move)
        if not offers:
            raise Refused("not_your_turn", reason or "It isn't your move.")
        if reason:
            raise Refused("illegal_move", reason)
        kinds = ", ".join(dict.fromkeys(kind_of(move_type(offer)) for offer in offers))
        raise Refused("illegal_move", f"That {kind_of(type(move))} isn't among your offers ({kinds}).")
