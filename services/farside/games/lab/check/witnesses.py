"""Shows which mutants really leak, with no help from `knows`, `secrecy` or either check.

The game as it is written is the standard. A witness is two legal matches in which the game has so far told
a viewer exactly the same, and the mutant tells them something different.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

from farside.games.kit import PUBLIC, Dice, Told, Viewer, random_move
from farside.games.kit.offers import move_type
from farside.games.lab.check.mutants import Mutant, Played
from farside.games.lab.check.mutated_game import noting
from farside.games.lab.check.playthroughs import any_kind_of_move
from farside.games.lab.world import TimedMove, World, step_of
from farside.games.referee import Rulebook
from farside.games.referee.entry import AnyEntry, bit

STEPS_PER_MATCH = 2_500
HORIZONS = (3, 12, 60, 10_000)
JOINED_MAX = 8

Draw = tuple[str, int]


class _Told(NamedTuple):
    entries: list[AnyEntry]
    extras: list[tuple[str, Told[Any]]]


class _Twin(NamedTuple):
    """How another legal match differs from the played one, from the step with index `first` on."""

    first: int
    draws: Mapping[Draw, int] = {}
    moves: Mapping[int, Any] = {}
    """By step. None is no move."""


def leaking(
    rules: Rulebook, mutants: Sequence[Mutant], matches: Iterable[Played], chance: Random
) -> set[str]:
    """The names of the mutants for which a witness was found."""
    open_mutants: dict[type, list[Mutant]] = defaultdict(list)
    for mutant in mutants:
        open_mutants[mutant.on].append(mutant)
    observed, shown = Rulebook(noting(rules.game, open_mutants)), set[str]()
    for setup, entries in matches:
        _Search(_NotingDice.of(observed, setup), entries, chance, shown).run()
        for each in open_mutants.values():
            each[:] = [mutant for mutant in each if mutant.name not in shown]
    return shown


class _Search:
    def __init__(self, world: "_NotingDice", entries: Sequence[AnyEntry], chance: Random, shown: set[str]):
        self.chance, self.dice, self.shown, self.spent = chance, Dice(chance.randbytes(32)), shown, 0
        self.steps = [step_of(entry) for entry in entries]
        self.positions: list[World] = []
        self.told: list[_Told] = []
        self.draws: dict[str, list[tuple[int, Draw, int]]] = defaultdict(list)
        self.secret_moves: dict[type, list[int]] = defaultdict(list)
        self.unnoticed: list[tuple[_Twin, int]] = []
        """Twins, each with the step up to which spectators couldn't tell it from the match."""
        for index, step in enumerate(self.steps):
            self.positions.append(world.fork())
            world.outcomes = {}
            self.told.append(_take(world, step))
            for draw, outcome in world.outcomes.items():
                self.draws[draw[0].partition("/")[0]].append((index, draw, outcome))
            if step.move is not None and any(told.to != "public" for told in entries[index].events):
                self.secret_moves[type(step.move)].append(index)

    def run(self) -> None:
        makers = [self._other_draw, self._other_purpose, self._swapped_draws] * bool(self.draws)
        makers += [self._other_move, self._other_move, self._swapped_moves] * bool(self.secret_moves)
        while makers and self.spent < STEPS_PER_MATCH:
            self.spent += 1
            with suppress(Exception):  # The checks report rules that raise.
                if self.unnoticed and self.chance.random() < 0.15:
                    self._follow(self._joined(), HORIZONS[-1])
                else:
                    self._follow(self.chance.choice(makers)(), self.chance.choice(HORIZONS))

    def _pick(self, groups: Mapping[Any, Sequence[Any]]) -> Any:
        return self.chance.choice(self.chance.choice(list(groups.values())))

    def _other_draw(self) -> _Twin:
        index, draw, _ = self._pick(self.draws)
        return _Twin(index, {draw: self.chance.getrandbits(30)})

    def _other_purpose(self) -> _Twin:
        index, (purpose, _), _ = self._pick(self.draws)
        draws = [d for at, d, _ in self.draws[purpose.partition("/")[0]] if at == index and d[0] == purpose]
        return _Twin(index, {draw: self.chance.getrandbits(30) for draw in draws})

    def _swapped_draws(self) -> _Twin:
        draws = self.chance.choice(list(self.draws.values()))
        at = self.chance.randrange(len(draws))
        (index, one, its), (_, other, others) = draws[at], self.chance.choice(draws[at : at + 6])
        return _Twin(index, {one: others, other: its})

    def _other_move(self) -> _Twin:
        index = self._pick(self.secret_moves)
        step = self.steps[index]
        offers = [
            each for each in self.positions[index].offers(step.seat) if move_type(each) is type(step.move)
        ]
        return _Twin(
            index, moves={index: random_move(offers, self.dice) if self.chance.random() < 0.8 else None}
        )

    def _swapped_moves(self) -> _Twin:
        """One or two of a seat's secret moves change places with its next one or two."""
        first, size = self._pick(self.secret_moves), self.chance.choice((1, 2))
        secret = sorted(index for each in self.secret_moves.values() for index in each)
        own = [at for at in secret if at >= first and self.steps[at].seat == self.steps[first].seat][
            : 2 * size
        ]
        return _Twin(
            first, moves={a: self.steps[b].move for a, b in zip(own, own[size:] + own[:size], strict=True)}
        )

    def _joined(self) -> _Twin:
        """Several twins at once, each of which went unnoticed for as long."""
        _, until = self.chance.choice(self.unnoticed)
        lasting = [twin for twin, end in self.unnoticed if twin.first < until <= end]
        twins = self.chance.sample(lasting, min(len(lasting), JOINED_MAX))
        return _Twin(
            min(twin.first for twin in twins),
            {draw: outcome for twin in twins for draw, outcome in twin.draws.items()},
            {index: move for twin in twins for index, move in twin.moves.items()},
        )

    def _follow(self, twin: _Twin, horizon: int) -> None:
        world, unnoticed_until = self.positions[twin.first].fork(), 0
        viewers = list(range(PUBLIC, world.seats))
        bends: dict[str, dict[int, int]] = defaultdict(dict)
        for (purpose, count), outcome in twin.draws.items():
            bends[purpose][count] = outcome
        world.bends = dict(bends)
        for index in range(twin.first, min(len(self.steps), twin.first + horizon)):
            step = self.steps[index]
            if index > twin.first and self.chance.random() < 0.15:
                self._branch(self.positions[index].fork(), world.fork(), viewers)
            if index in twin.moves:
                step = (
                    TimedMove(step.at) if twin.moves[index] is None else step._replace(move=twin.moves[index])
                )
            if step != self.steps[index] or (step.seat is not None and not world.allows(step)):
                viewers = [viewer for viewer in viewers if viewer != self.steps[index].seat]
            viewers = self._compare(self.told[index], _take(world, step), viewers)
            if PUBLIC in viewers:
                unnoticed_until = index + 1
            if not viewers:
                break
        if unnoticed_until > twin.first + 1:
            self.unnoticed.append((twin, unnoticed_until))

    def _branch(self, one: World, other: World, viewers: list[Viewer]) -> None:
        """A move or a resignation that the match didn't have, in both worlds."""
        able = [seat for seat in range(one.seats) if one.offers(seat)]
        if not able or self.chance.random() < 0.25:
            step = TimedMove(one.position.now, self.chance.randrange(one.seats))
        else:
            seat = self.chance.choice(able)
            step = TimedMove(one.position.now, seat, any_kind_of_move(one.offers(seat), self.dice))
        if one.allows(step) and other.allows(step):
            self.spent += 1
            self._compare(_take(one, step), _take(other, step), viewers)

    def _compare(self, one: _Told, other: _Told, viewers: list[Viewer]) -> list[Viewer]:
        """Gives the viewers whom the game has still told the same."""
        self.spent += 1
        if any(entry.result for entry in one.entries + other.entries):
            return []
        if one.entries != other.entries:
            viewers = [v for v in viewers if _news(one.entries, v) == _news(other.entries, v)]
        if one.extras != other.extras:
            for name in {name for name, _ in one.extras + other.extras} - self.shown:
                sides = [[told for each, told in side.extras if each == name] for side in (one, other)]
                if any(_heard(sides[0], viewer) != _heard(sides[1], viewer) for viewer in viewers):
                    self.shown.add(name)
        return viewers


def _take(world: World, step: TimedMove) -> _Told:
    noted: list[tuple[str, Told[Any]]] = []
    vars(world.game)["noted"] = noted
    if not world.position.frames[PUBLIC]:
        return _Told([world.start()], noted)
    return _Told([*world.expire(step.at), *world.take(step)], noted)


def _news(entries: Sequence[AnyEntry], viewer: Viewer) -> list[object]:
    told = [entry for entry in entries if entry.told & bit(viewer)]
    return [(entry.at, entry.resigned, _heard(entry.events, viewer)) for entry in told]


def _heard(events: Iterable[Told[Any]], viewer: Viewer) -> list[object]:
    return [told.event for told in events if told.reaches(viewer)]


class _NotingDice(World):
    outcomes: dict[Draw, int] | None = None
    """Given a dictionary, it notes how each draw falls."""

    def dice(self, purpose: str) -> Dice:
        dice = super().dice(purpose)
        return dice if self.outcomes is None else _Noted(dice, self.outcomes)


class _Noted(Dice):
    def __init__(self, dice: Dice, outcomes: dict[Draw, int]) -> None:
        self._dice, self._outcomes = dice, outcomes

    def below(self, limit: int) -> int:
        purpose = self._dice._purpose
        draw = purpose, self._dice._draws.get(purpose, 0)
        outcome = self._outcomes[draw] = self._dice.below(limit)
        return outcome
