"""One offline match between bots, on a virtual clock, with the bots treated as hosting treats them."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter
from typing import Any, NoReturn

from farside.games.kit import Bot, Dice, Later, Millis, Seat, Turn
from farside.games.kit.bot import flaw_in
from farside.games.referee import Match, Refused
from farside.games.referee.entry import AnyEntry, bit

ENTRIES_MAX = 200_000

AnyBot = Bot[Any, Any]
_TIME = itemgetter(0)


class BotFault(Exception):
    """A bot raised (see `__cause__`), passed when awaited, or chose a move that it may not make."""

    def __init__(self, seat: Seat, what: str) -> None:
        super().__init__(seat, what)
        self.seat, self.what = seat, what

    def __str__(self) -> str:
        return f"The bot in seat {self.seat} {self.what}"


class Stuck(Exception):
    """The match isn't over, and never will be."""


def play_out(
    match: Match,
    bots: Sequence[AnyBot],
    bot_seed: bytes,
    *,
    on_fault: Callable[[BotFault], None] | None = None,
    entries_max: int = ENTRIES_MAX,
) -> Iterator[AnyEntry]:
    """Start a blank match and yield every entry. While an entry is held, `match` stands just after it.

    `bot_seed` feeds the bots' dice and the order of seats that may act at once. A fault is raised, unless
    `on_fault` takes it: then, as in hosted play, an awaited seat plays the game's default.
    """
    playout = Playout(match, bots, bot_seed, on_fault)
    entry = match.start()
    for _ in range(entries_max):
        yield entry
        if entry.result:
            return
        playout.deliver(entry)
        entry = playout.next_entry()
    raise Stuck(f"The match is still going after {entries_max} commands.")


class Playout:
    """Asks the bots. Give `deliver` every entry of the match, then take the next from `next_entry`."""

    def __init__(
        self, match: Match, bots: Sequence[AnyBot], seed: bytes, on_fault: Callable[[BotFault], None] | None
    ) -> None:
        self.match = match
        self.bots = bots
        self.on_fault = on_fault
        self.dice = [Dice(seed, f"bot/{seat}") for seat in range(match.seats)]
        self.bits = [(seat, bit(seat)) for seat in range(match.seats)]
        self.real_time = match.game.real_time
        self.order = Dice(seed, "order")
        self.now: Millis = 0
        self.to_ask: list[Seat] = []
        self.plans: dict[Seat, tuple[Millis, Any]] = {}

    def deliver(self, entry: AnyEntry) -> None:
        self.now, told, able = entry.at, entry.told, self.match.position.able
        for seat, mask in self.bits:
            if told & mask:
                self.plans.pop(seat, None)
                if able[seat] and seat not in self.to_ask:
                    self.to_ask.append(seat)

    def next_entry(self) -> AnyEntry:
        due = self.match.due()
        while True:
            if due is not None and due <= self.now:
                return next(self.match.expire(self.now))
            if self.to_ask and self.real_time:
                # All hear the news at once, and the lot falls among those whose plans are due together.
                entry = self._ask(self.to_ask.pop())
            elif self.to_ask:
                seat = self._one_of(self.to_ask)
                self.to_ask.remove(seat)
                entry = self._ask(seat)
            else:
                soonest = min(self.plans.values(), key=_TIME)[0] if self.plans else None
                if soonest is None or (due is not None and due <= soonest):
                    self.now = self._stuck() if due is None else due
                    continue
                self.now = soonest
                seat = self._one_of(sorted([seat for seat, plan in self.plans.items() if plan[0] == soonest]))
                entry = self._play(seat, self.plans.pop(seat)[1])
            if entry is not None:
                return entry

    def _one_of(self, seats: Sequence[Seat]) -> Seat:
        # By lot, so that no seat is always first to a move that only one can make.
        return seats[0] if len(seats) == 1 else self.order.pick(seats)

    def _stuck(self) -> NoReturn:
        awaited = ", ".join(map(str, sorted(self.match.position.prompts)))
        why = f"it waits for seat {awaited}, with nothing on offer" if awaited else "it waits for nobody"
        raise Stuck(f"The match isn't over, but {why}, and no timer is running.")

    def _ask(self, seat: Seat) -> AnyEntry | None:
        match = self.match
        offers, awaited = tuple(match.offers(seat)), seat in match.position.prompts
        if not offers:
            return None
        turn = Turn(seat, match.position.views[seat], offers, awaited, self.real_time, self.dice[seat])
        try:
            choice = self.bots[seat].choose(turn)
        except (Exception, SystemExit) as error:
            return self._fault(seat, f"raised {error!r}.", error)
        if flaw := flaw_in(choice, turn):
            return self._fault(seat, flaw)
        if isinstance(choice, Later):
            self.plans[seat] = (self.now + choice.ms, choice.move)
        elif choice is not None and self.real_time:
            self.plans[seat] = (self.now, choice)
        elif choice is not None:
            return self._play(seat, choice)
        return None

    def _play(self, seat: Seat, move: Any) -> AnyEntry | None:
        try:
            return self.match.play(seat, self.match.position.numbers[seat], move, self.now)
        except Refused as refusal:
            return self._fault(seat, f"was refused: {refusal}")

    def _fault(self, seat: Seat, what: str, cause: BaseException | None = None) -> AnyEntry | None:
        fault = BotFault(seat, what)
        fault.__cause__ = cause
        if self.on_fault is None:
            raise fault
        self.on_fault(fault)
        position = self.match.position
        if seat not in position.prompts:
            return None
        move = self.match.game.default(position.views[seat], seat, self.dice[seat])
        return self.match.play(seat, position.numbers[seat], move, self.now)
