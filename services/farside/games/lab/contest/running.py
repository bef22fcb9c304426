"""Plays a contest's matches, and keeps the evidence of each forfeit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from farside.games import match_file
from farside.games.kit import Dice, Seat, with_names
from farside.games.lab.contest.process import BotProcess, Forfeit
from farside.games.lab.contest.ranking import Played, by_side, tables_of
from farside.games.lab.playout import BotFault, Playout
from farside.games.lab.simulation import MatchFailed, derived_seed, rotated, sides_at
from farside.games.referee import Match, Rulebook, frame_of, set_up
from farside.games.referee.entry import AnyEntry
from farside.games.referee.rulebook import to_json
from farside.games.tracebacks import place_of

ENTRIES_MAX = 20_000
"""A match that its bots drag out this long is called off, and ranked as it stands."""


class Contest(ExitStack):
    """Leaving the `with` block ends every bot's process."""

    def __init__(self, specs: Mapping[str, str], out: Path, move_s: float, jobs: int) -> None:
        super().__init__()
        self.out = out
        self.bots: dict[str, BotProcess] = {}
        self.unloaded: dict[str, str] = {}
        self._partners: dict[tuple[str, int], BotProcess] = {}
        self._closing = False
        (out / "logs").mkdir(parents=True)
        for name, spec in specs.items():
            self.bots[name] = BotProcess(name, spec, out / "logs" / f"{name}.log", move_s)
            self.callback(self.bots[name].stop)
        self._threads = ThreadPoolExecutor(jobs)
        self.callback(self._stop_playing)

    def load(self) -> dict[str, str]:
        """The game that each bot says it plays, if any. Those that don't load go to `unloaded`."""

        def load_one(bot: BotProcess) -> str | Forfeit:
            try:
                return bot.load()
            except Forfeit as forfeit:
                return forfeit

        outcomes = dict(zip(self.bots, self._threads.map(load_one, self.bots.values()), strict=True))
        for name, outcome in outcomes.items():
            if isinstance(outcome, Forfeit):
                self.exclude(name, outcome)
        return {name: plays for name, plays in outcomes.items() if isinstance(plays, str) and plays}

    def exclude(self, name: str, forfeit: Forfeit) -> None:
        self.bots.pop(name).stop()
        self.unloaded[name] = forfeit.what
        self._keep(name, "loading.txt", f"{name} {forfeit.what}\n\n{forfeit.traceback}")

    def play(
        self,
        rules: Rulebook,
        seats: int,
        options: Mapping[str, Any],
        seed: str,
        deals: int,
        progress: Callable[[int, int], None],
    ) -> list[Played]:
        """Every table plays every deal, once in each rotation of its seats, or of its sides."""
        sides = sides_at(rules, seats, options) or tuple(range(seats))
        names, seats = sorted(self.bots), len(set(sides))
        tables = [(deal, table) for deal in range(deals) for table in tables_of(names, seats, seed, deal)]
        # Mixed, so that tables which are played at once seldom want the same bot.
        mixed = Dice(b"order").shuffled(tables)

        def play_table(number: int) -> list[Played]:
            deal, table = mixed[number]
            with ExitStack() as locks:
                for name in sorted(table):
                    locks.enter_context(self.bots[name].lock)
                return [
                    self._play(rules, options, seated, seed, deal, number * seats + turn + 1)
                    for turn in range(seats)
                    for seated in [tuple(rotated(table, turn)[side] for side in sides)]
                ]

        played: list[Played] = []
        for matches in self._threads.map(play_table, range(len(mixed))):
            played += matches
            progress(len(played), len(mixed) * seats)
        return played

    def _play(
        self, rules: Rulebook, options: Any, names: tuple[str, ...], seed: str, deal: int, number: int
    ) -> Played:
        setup = set_up(rules, len(names), derived_seed(seed, deal, "match"), options)
        match = Match.blank(rules, setup)
        bots = [self._process(name, names[:seat].count(name)) for seat, name in enumerate(names)]
        for bot in bots:
            bot.sit_down(rules)
        playout = Playout(match, bots, derived_seed(seed, deal, "bots"), None)
        forfeits: dict[Seat, str] = {}
        try:
            entries = [match.start()]
            while not match.result:
                if self._closing:
                    raise InterruptedError
                playout.deliver(entries[-1])
                try:
                    too_long = len(entries) >= ENTRIES_MAX
                    entries.append(match.call_off(playout.now) if too_long else playout.next_entry())
                except BotFault as fault:
                    if self._closing:
                        raise
                    cause, seat = fault.__cause__, fault.seat
                    forfeit = cause if isinstance(cause, Forfeit) else Forfeit(fault.what)
                    forfeits[seat] = forfeit.what
                    self._keep(names[seat], f"{number}.txt", _account(forfeit, match, entries, names, seat))
                    entries.append(match.resign(seat, playout.now))
        except Exception as error:
            who = ", ".join(names)
            raise MatchFailed(f"Match {number}, of {who}, failed: {error!r}.{place_of(error)}") from error
        players = [match_file.FilePlayer(name=name, bot=True) for name in names]
        for seat in forfeits:
            replay = match_file.write(setup, entries, match_id=f"contest-{number}", players=players)
            self._keep(names[seat], f"{number}.jsonl", replay.decode())
        return by_side(Played(names, match.result, forfeits), match.position.sides)

    def _process(self, name: str, copy: int) -> BotProcess:
        """A bot that partners itself runs once for each seat, or it would remember its partner's secrets."""
        first = self.bots[name]
        if copy and (name, copy) not in self._partners:
            self._partners[name, copy] = BotProcess(name, first.spec, first.log, first.move_s)
        return self._partners[name, copy] if copy else first

    def _keep(self, bot: str, file: str, text: str) -> None:
        folder = self.out / "forfeits" / bot
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8", errors="backslashreplace")

    def _stop_playing(self) -> None:
        self._closing = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for bot in (*self.bots.values(), *self._partners.values()):
            bot.kill()
        self._threads.shutdown()
        for bot in self._partners.values():
            bot.stop()


def _account(
    forfeit: Forfeit, match: Match, entries: Iterable[AnyEntry], names: Sequence[str], seat: Seat
) -> str:
    frame = frame_of(match, seat, entries)
    parts = [
        f"{names[seat]}, in seat {seat}, {forfeit.what}",
        forfeit.traceback.rstrip(),
        "The match as this seat saw it:\n" + "\n".join(with_names(line, names) for line in frame.log),
        with_names(match.game.picture(frame.view, seat), names),
        f"View: {to_json(frame.view).decode()}\nOffers: {to_json(frame.offers).decode()}",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
