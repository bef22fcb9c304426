"""Writes one entry: opens it, takes in the game's events, and settles all that follows from them."""

from collections.abc import Iterable
from typing import Any

from farside.games.kit import EVERYTHING, PUBLIC, Millis, Seat, Told, is_offered, put, ranks_by, replace
from farside.games.kit.data import kind_of
from farside.games.kit.result import Ending
from farside.games.referee.entry import EVERYTHING_BIT, PUBLIC_BIT, AnyEntry, seats_in
from farside.games.referee.errors import BrokenRule
from farside.games.referee.match_state import MatchState
from farside.games.referee.ready_check import READY_TIMER, stop_waiting_for
from farside.outcomes.sides import partners_of

DEFAULTS_PER_ENTRY_MAX = 20_000
EVENTS_PER_ENTRY_MAX = 100_000


class EntryWriter(MatchState):
    def _open(self, entry: AnyEntry, told: int) -> AnyEntry:
        # Play time can step back a little when another instance takes over; a match's own time never does.
        position = self.position
        position.now = entry.at = entry.at if entry.at > position.now else position.now
        self._events = []
        self._told = told | EVERYTHING_BIT
        self._rolled.clear()
        return entry

    def _tell(self, events: Iterable[Told[Any]]) -> None:
        heard = self._events
        for told in events:
            try:
                self._told |= self._evolve(told)
            except AttributeError:
                if isinstance(told, Told):
                    raise
                cure = "Wrap it in public, private, shared or sealed."
                raise BrokenRule(f"The event {type(told).__name__} was given no audience. {cure}") from None
            heard.append(told)
            if len(heard) > EVENTS_PER_ENTRY_MAX:
                raise BrokenRule(f"One command made over {EVENTS_PER_ENTRY_MAX} events.")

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
        for each in (seat, *partners_of(self.position.sides, seat)):
            entry.resigned += (each,)
            self._note_departure(entry, each)
            stop_waiting_for(self.position, (each,), self._clock_time())
            self._tell(self.game.resign(self, each))

    def _close(self, entry: AnyEntry, ending: Ending | None = None) -> AnyEntry:
        position, game = self.position, self.game
        if position.resigned and not ending:
            ending = self._play_for_resigners(entry)
        if ending or game.is_over(position.views[EVERYTHING]):
            self._finish(entry, ending)

        before = position.prompts
        if self._told & PUBLIC_BIT:
            position.prompts = self._prompts()
            if position.clocks:
                self._switch_clocks(entry, before)
        listed = {} if position.result else game.timers(position.views[EVERYTHING])
        if listed or position.timers:
            running, timers = position.timers, {}
            for name, ms in listed.items():
                timers[name] = running.get(name) or running.get(READY_TIMER, self._clock_time()) + max(1, ms)
            if position.unready:
                timers[READY_TIMER], entry.unready = running[READY_TIMER], position.unready
            position.timers = timers

        entry.events = tuple(self._events)
        entry.told = self._told
        prompts = position.prompts
        entry.waiting = tuple(sorted(prompts) if len(prompts) > 1 else prompts)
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
        sides = position.sides or range(self.seats)
        staying = {side for seat, side in enumerate(sides) if seat not in position.resigned}
        if len(staying) < (1 if position.cooperative else 2):
            return "resignation"
        while not self.game.is_over(self.truth):
            seat = min((seat for seat in self._prompts() if seat in position.resigned), default=None)
            if seat is None:
                break
            self._play_default(entry, seat)
        return None

    def _finish(self, entry: AnyEntry, ending: Ending | None) -> None:
        position = self.position
        if not self.game.is_over(self.truth):
            self._tell(self.game.end_early(self))
        result = self.game.standing(self.truth)
        if position.resigned:
            # Whoever stayed ranks above every resigner, and a later resigner above an earlier one.
            sides = position.sides or range(self.seats)
            left = {sides[seat]: order for order, seat in enumerate(position.resigned)}
            merits = [(left.get(sides[seat], self.seats), -rank) for seat, rank in enumerate(result.ranks)]
            result = replace(result, ranks=ranks_by(merits))
        position.result = replace(result, ending=ending) if ending else result
        position.outcome = entry.outcome = self._outcome(entry, position.result)
        self._told, position.unready = self._everyone, ()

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
                clock = position.clock.started(clock, now, self.game.moves_in_prompt(position.views[PUBLIC]))
            position.clocks = put(position.clocks, seat, clock)

    def _renumber(self, entry: AnyEntry, before: dict[Seat, str]) -> tuple[int, ...]:
        """A seat's number rises with each of its moves, and when a chance to move passes unused."""
        position, known_offers, offer = self.position, self._offers, self.game.offer
        numbers, able, prompts, views = (
            list(position.numbers),
            position.able,
            position.prompts,
            position.views,
        )
        out = range(self.seats) if position.result or position.unready else position.resigned
        movers = [seat for seat, _ in entry.defaults] if entry.defaults else []
        if entry.command == "move" and entry.seat is not None:
            movers.append(entry.seat)
        for seat in seats_in(entry.told):
            offers = known_offers[seat] = () if seat in out else offer(views[seat], seat)
            if seat in movers:
                numbers[seat] += movers.count(seat)
            elif (able[seat] and not offers) or (seat in before and before[seat] != prompts.get(seat)):
                numbers[seat] += 1
            able[seat] = bool(offers)
        return tuple(numbers)
