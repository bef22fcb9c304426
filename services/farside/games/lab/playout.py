"""One offline match between bots, on a virtual clock, with the bots treated as hosting treats them."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Any, NoReturn

from farside.games.kit import Bot, Dice, Later, Millis, RandomBot, Seat, Turn, random_move
from farside.games.kit.bot import RANDOM_WAITS_MS, flaw_in
from farside.games.referee import Match, Refused
from farside.games.referee.entry import AnyEntry, seats_in

ENTRIES_MAX = 200_000

AnyBot = Bot[Any, Any]
_NEVER: Millis = 2**62
_RANDOM_WAITS = len(RANDOM_WAITS_MS)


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
        self.real_time = match.game.real_time
        self.order = Dice(seed, "order")
        self.now: Millis = 0
        self.to_ask: list[Seat] = []
        # By seat: the move that it plans, and when.
        self.plans: list[Any] = [None] * match.seats
        self.plans_due: list[Millis] = [_NEVER] * match.seats
        # In real time every entry drops every plan. So a random bot draws only its wait, and its move once
        # that is over: no news has come meanwhile, so its offers are the same.
        self._unplanned = [self.real_time and type(bot) is RandomBot for bot in bots]
        # Of Random's methods, only this one is promised to give the same in every Python.
        self._chance = Random(self.order.below(2**64)).random if any(self._unplanned) else None
        self.dice = [Dice(seed, f"bot/{seat}") for seat in range(match.seats)]

    def deliver(self, entry: AnyEntry) -> None:
        self.now = now = entry.at
        able, to_ask, plans_due, chance = self.match.position.able, self.to_ask, self.plans_due, self._chance
        for seat in seats_in(entry.told):
            if not able[seat]:
                plans_due[seat] = _NEVER
            elif chance and self._unplanned[seat]:
                plans_due[seat] = now + RANDOM_WAITS_MS[int(chance() * _RANDOM_WAITS)]
            else:
                plans_due[seat] = _NEVER
                if seat not in to_ask:
                    to_ask.append(seat)

    def next_entry(self) -> AnyEntry:
        match, to_ask, plans_due = self.match, self.to_ask, self.plans_due
        if (due := match.due()) is None:
            due = _NEVER
        while due > self.now:
            # In real time all hear the news at once, and the lot falls among the plans that are due together.
            while to_ask:
                alone = self.real_time or len(to_ask) == 1
                if entry := self._ask(to_ask.pop(-1 if alone else self.order.below(len(to_ask)))):
                    return entry
            soonest = min(plans_due)
            if due <= soonest:
                self.now = self._stuck() if due == _NEVER else due
                break
            self.now, seat = soonest, plans_due.index(soonest)
            if plans_due.count(soonest) > 1:
                seat = self.order.pick([each for each, at in enumerate(plans_due) if at == soonest])
            plans_due[seat] = _NEVER
            move = (
                random_move(match.offers(seat), self.dice[seat])
                if self._unplanned[seat]
                else self.plans[seat]
            )
            if entry := self._play(seat, move):
                return entry
        return match.run_out(due)

    def _stuck(self) -> NoReturn:
        awaited = ", ".join(map(str, sorted(self.match.position.prompts)))
        why = f"it waits for seat {awaited}, with nothing on offer" if awaited else "it waits for nobody"
        raise Stuck(f"The match isn't over, but {why}, and no timer is running.")

    def _ask(self, seat: Seat) -> AnyEntry | None:
        match, bot = self.match, self.bots[seat]
        position, offers = match.position, tuple(match.offers(seat))
        if not offers:
            return None
        turn = Turn(
            seat, position.views[seat], offers, seat in position.prompts, self.real_time, self.dice[seat]
        )
        try:
            choice = bot.choose(turn)
        except (Exception, SystemExit) as error:
            return self._fault(seat, f"raised {error!r}.", error)
        # The random bot's moves are drawn from the offers, and the referee checks each that is played.
        if type(bot) is not RandomBot and (flaw := flaw_in(choice, turn)):
            return self._fault(seat, flaw)
        if choice is None:
            return None
        if isinstance(choice, Later):
            self.plans[seat], self.plans_due[seat] = choice.move, self.now + choice.ms
        elif self.real_time:
            self.plans[seat], self.plans_due[seat] = choice, self.now
        else:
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
