"""Makes twins of a played match. A near twin differs in one draw or one move, and a far twin in many."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeVar

from farside.games.kit import PUBLIC, Dice, Seat, random_move, replace
from farside.games.kit.offers import move_type
from farside.games.lab.check.pair import Leak, Live, Recording, Replayed, TwinWorlds, knowledge
from farside.games.lab.check.playthroughs import PlaythroughPlan, any_kind_of_move
from farside.games.lab.check.report import Failure, Report, raised, shrunk, timed
from farside.games.lab.world import Bends, TimedMove, World, step_of
from farside.games.referee import Rulebook
from farside.games.referee.entry import AnyEntry, bit

T = TypeVar("T")

STEPS_PER_MATCH = 1_200
TWINS_PER_MATCH_MAX = 160
HORIZONS = (8, 8, 30, 30, 120, 400)
"""How many steps a twin is followed for. Most leaks show at once, and a few much later."""
LOOKALIKE_TRIES = 4

Change = Callable[[TwinWorlds, int], TimedMove]
"""The twin's step in place of the match's step with this index."""


class _Twin:
    """How a twin differs, from the step with index `first` on. The start has index 0."""

    def __init__(self, first: int, change: Change, rerolls: Sequence[str] = (), bends: Bends | None = None):
        self.first, self.change, self.rerolls, self.bends = first, change, rerolls, bends or {}


class TwinSearch:
    def __init__(self, rules: Rulebook, plan: PlaythroughPlan, entries: Sequence[AnyEntry]) -> None:
        self.rules, self.setup, self.entries = rules, plan.setup, entries
        self.dice = Dice(plan.seed, "twins")
        self.other_seed = bytes(32)
        self.steps = [step_of(entry) for entry in entries]
        self.recording = Recording(World.of(rules, self.setup), self.steps[1:])
        self.draws: dict[str, list[tuple[int, range]]] = defaultdict(list)
        """For each purpose, the entries that drew on it, and their draw counts."""
        self.quiet: dict[str, None] = {}
        """Purposes whose re-roll has gone unseen by spectators."""
        moves: dict[tuple[type, bool], list[int]] = defaultdict(list)

        for index, entry in enumerate(self.recording.entries[: len(entries)]):
            if entry.move is not None:
                moves[type(entry.move), _has_secret(entry)].append(index)
            for purpose, count in (entry.draws or {}).items():
                earlier = self.draws[purpose]
                if counts := range(earlier[-1][1].stop if earlier else 0, count):
                    earlier.append((index, counts))
        self.moves = [each for (_, secret), each in moves.items() for _ in range(4 if secret else 1)]
        families: dict[str, list[str]] = defaultdict(list)
        for purpose in self.draws:
            families[purpose.partition("/")[0]].append(purpose)
        self.purposes = list(families.values())

    def run(self, report: Report, share: float, *, shorten: bool) -> None:
        makers = [self._one_draw, self._one_purpose] * bool(self.purposes)
        makers += [self._one_move, self._one_move] * bool(self.moves)
        spent = 0
        for count in range(TWINS_PER_MATCH_MAX if makers else 0):
            twin = self._far() if count % 8 == 7 else makers[count % len(makers)]()
            self.other_seed = self.dice.below(2**128).to_bytes(32)
            pair = self._pair(twin)
            try:
                self._follow(pair, twin)
            except Leak as leak:
                return report.add(self._shortest(twin, pair, leak, shorten))
            except Exception as error:
                problem = f"In a twin world the game raised {raised(error)}."
                return report.add(self._failure(problem, twin, self._whole(twin, pair)))
            report.counts["leaks"] += pair.compared
            spent += len(pair.steps) + 2
            if spent >= share * STEPS_PER_MATCH:
                break
        return None

    # Kinds of twin.

    def _pick(self, groups: Sequence[Sequence[T]]) -> T:
        return self.dice.pick(self.dice.pick(groups))

    def _one_draw(self) -> _Twin:
        purpose = self._pick(self.purposes)
        index, counts = self.dice.pick(self.draws[purpose])
        return _Twin(index, self._same, bends={purpose: {self.dice.pick(counts): self.dice.below(2**30)}})

    def _one_purpose(self) -> _Twin:
        purpose = self._pick(self.purposes)
        return _Twin(self.draws[purpose][0][0], self._same, [purpose])

    def _one_move(self) -> _Twin:
        chosen = self._pick(self.moves)
        return _Twin(chosen, lambda pair, i: (self._altered if i == chosen else self._same)(pair, i))

    def _far(self) -> _Twin:
        """Other secret dice, and other secret moves by all but one viewer, all match long."""
        spared: Seat = self.dice.below(self.setup.seats + 1) - 1
        rerolls = [purpose for purpose in self.quiet if spared == PUBLIC or self.dice.chance(1, 2)]

        def change(pair: TwinWorlds, index: int) -> TimedMove:
            step = self.steps[index]
            if step.move is None or step.seat == spared or not _has_secret(self.entries[index]):
                return self._same(pair, index)
            if not self.entries[index].told & bit(PUBLIC) and self.dice.chance(1, 4):
                return TimedMove(step.at)
            return self._lookalike(pair, step) or step

        return _Twin(0, change, rerolls)

    # A twin's steps.

    def _same(self, pair: TwinWorlds, index: int) -> TimedMove:
        step = self.steps[index]
        if step.move is None or pair.other.allows(step):
            return step
        return self._lookalike(pair, step) or TimedMove(step.at)

    def _altered(self, pair: TwinWorlds, index: int) -> TimedMove:
        step = self.steps[index]
        if self.dice.chance(1, 6 if self.entries[index].told & bit(PUBLIC) else 2):
            return TimedMove(step.at)
        return self._lookalike(pair, step) or self._another(pair, step)

    def _another(self, pair: TwinWorlds, step: TimedMove) -> TimedMove:
        assert step.seat is not None
        offers = pair.other.offers(step.seat)
        alike = [offer for offer in offers if move_type(offer) is type(step.move)]
        if alike and self.dice.chance(2, 3):
            return step._replace(move=random_move(alike, self.dice))
        return step._replace(move=any_kind_of_move(offers, self.dice)) if offers else TimedMove(step.at)

    def _lookalike(self, pair: TwinWorlds, step: TimedMove) -> TimedMove | None:
        """Another move by the same seat that, by `knows`, spectators may not tell from this one."""

        def outcome(world: World, taken: TimedMove) -> object:
            fork = world.fork()
            fork.take(taken)
            return knowledge(fork, PUBLIC)

        wanted = outcome(pair.one, step)
        others = (self._another(pair, step) for _ in range(LOOKALIKE_TRIES))
        return next((each for each in others if each != step and outcome(pair.other, each) == wanted), None)

    # Playing a twin.

    def _pair(self, twin: _Twin, *, from_start: bool = False) -> TwinWorlds:
        # Up to its first difference a twin is the match itself.
        one = Live(World.of(self.rules, self.setup)) if from_start else Replayed(self.recording, twin.first)
        other = one.world.fork()
        other.position.rerolls = dict.fromkeys(twin.rerolls, self.other_seed)
        other.bends = twin.bends
        return TwinWorlds(one, other)

    def _follow(self, pair: TwinWorlds, twin: _Twin) -> None:
        horizon = HORIZONS[-1] if len(twin.rerolls) > 1 else self.dice.pick(HORIZONS)
        for index in range(twin.first, min(len(self.steps), twin.first + horizon)):
            if index:
                pair.wait(self.steps[index].at)
                if pair.viewers:
                    pair.take(self.steps[index], twin.change(pair, index))
            else:
                pair.start()
            if index == twin.first and PUBLIC in pair.viewers:
                self.quiet.update(dict.fromkeys([*twin.rerolls, *twin.bends]))
            if not pair.viewers:
                return

    # Telling of a leak.

    def _whole(self, twin: _Twin, pair: TwinWorlds) -> list[tuple[TimedMove, TimedMove]]:
        return [*((step, step) for step in self.steps[1 : twin.first]), *pair.steps]

    def _shortest(self, twin: _Twin, pair: TwinWorlds, leak: Leak, shorten: bool) -> Failure:
        steps = self._whole(twin, pair)

        def still_leaks(fewer: list[tuple[TimedMove, TimedMove]]) -> bool:
            nonlocal leak, steps
            again = self._pair(twin, from_start=True)
            again.viewers = [leak.viewer]
            try:
                again.start()
                for step, twin_step in fewer:
                    again.wait(step.at)
                    if not again.viewers:
                        break
                    again.take(step, twin_step)
            except Leak as found:
                leak, steps = found, again.steps
                return True
            except Exception:
                return False
            return False

        if shorten:
            shrunk(steps, still_leaks)
        problem = (
            f"{leak}, though `knows` is the same in both. If the viewer may know this, add it to `knows`."
        )
        failure = self._failure(problem, twin, steps)
        return replace(failure, viewer=leak.viewer, field=leak.difference.field)

    def _failure(self, problem: str, twin: _Twin, steps: Sequence[tuple[TimedMove, TimedMove]]) -> Failure:
        lines = [
            f"the twin re-rolls {purpose!r} with seed {self.other_seed.hex()}" for purpose in twin.rerolls
        ]
        lines += [f"the twin changes draw {n} of {name!r}" for name, bent in twin.bends.items() for n in bent]
        lines += [timed(a, None if a == b else f"{a}   BUT IN THE TWIN   {b}") for a, b in steps]
        return Failure("leaks", problem, self.setup, lines)


def _has_secret(entry: AnyEntry) -> bool:
    return not entry.told & bit(PUBLIC) or any(told.to != "public" for told in entry.events)
