"""Weighs moves by playing each a short way on in the same imagined worlds.

It is given one seat's view and nothing else. In an imagined world that seat still acts only on what it
is told there, so finding something out is worth what it is in real play.
"""

from collections.abc import Iterable, Sequence
from itertools import islice
from math import sqrt
from operator import mul
from statistics import fmean
from typing import Any

from farside.games.analysis.value import Standings
from farside.games.kit import Bot, Dice, Game, Later, RandomBot, Seat, Told, Turn, random_move, whole_moves
from farside.games.kit.game import AnyGame

SAMPLED_MOVES_MAX = 12
PLAYOUT_STEPS_MAX = 40
WORLDS_MIN = 4
WORLDS_MAX = 200
GAIN_MIN = 0.01
"""The least gain in the chance to win for which the first candidate is left."""
HOPE = 1.5
"""A candidate is searched further only while it may gain this many times as much."""
SPREAD_MIN = 0.02
HOPEFUL, DOUBT, SURE = 0.7, 1.0, 2.5
"""In standard errors: what a gain is granted to stay in the search, and loses to be played or to end it."""


def can_imagine(game: AnyGame) -> bool:
    return type(game).imagine is not Game.imagine and not game.real_time


def usual_bot(game: AnyGame) -> Bot[Any, Any]:
    return game.bots.get("sensible", RandomBot)()


class World:
    """The table that the rules see in a playout."""

    __slots__ = ("draws", "game", "seat", "seed", "truth", "view")

    def __init__(self, game: AnyGame, truth: Any, view: Any, seat: Seat, seed: bytes) -> None:
        self.game, self.truth, self.view, self.seat, self.seed = game, truth, view, seat, seed
        self.draws: dict[str, int] = {}

    def dice(self, purpose: str) -> Dice:
        return Dice(self.seed, purpose, self.draws)

    def tell(self, events: Iterable[Told[Any]]) -> None:
        evolve = self.game.evolve
        for told in events:
            self.truth = evolve(self.truth, told.event)
            if told.reaches(self.seat):
                self.view = evolve(self.view, told.event)


class Search:
    """One seat's thinking about one position. `steps` counts the worlds drawn and the moves played."""

    def __init__(self, game: AnyGame, judge: Standings, view: Any, seat: Seat, dice: Dice) -> None:
        self.game, self.judge, self.view, self.seat, self.dice = game, judge, view, seat, dice
        self.bot = usual_bot(game)
        self.turns = game.expert_turns
        self.steps = 0

    def candidates(self, offers: Sequence[Any]) -> list[Any]:
        """The likeliest first."""
        if own := self.game.candidates(self.view, self.seat, self.dice):
            return list(dict.fromkeys(own))
        moves = list(islice(whole_moves(offers), SAMPLED_MOVES_MAX + 1))
        if len(moves) > SAMPLED_MOVES_MAX:
            moves = [random_move(offers, self.dice) for _ in range(SAMPLED_MOVES_MAX)]
        return list(dict.fromkeys([self._usual_move(self.view, self.seat, self.dice), *moves]))

    def best(self, moves: Sequence[Any], steps: int) -> Any:
        """The first of the moves, unless another proves better within about `steps` steps.

        Most moves are seen to be no better in a few worlds, so the steps go to the few that may be.
        """
        gains: dict[Any, list[float]] = {move: [] for move in moves[1:] if steps}
        end, worlds = self.steps + steps, 0
        while gains and self.steps < end and worlds < WORLDS_MAX:
            usual, *others = self.weigh([moves[0], *gains])
            for gained, chance in zip(gains.values(), others, strict=True):
                gained.append(chance - usual)
            if (worlds := worlds + 1) >= WORLDS_MIN:
                best = max(bound(gained, -SURE) for gained in gains.values())
                hope = max(best, GAIN_MIN * HOPE)
                gains = {move: gained for move, gained in gains.items() if bound(gained, HOPEFUL) >= hope}
                if len(gains) == 1 and best > GAIN_MIN and worlds >= 2 * WORLDS_MIN:
                    break
        move = max(gains, key=lambda move: bound(gains[move], -DOUBT), default=None)
        return move if gains and bound(gains[move], -DOUBT) > GAIN_MIN else moves[0]

    def weigh(self, moves: Sequence[Any]) -> list[float]:
        """The seat's chance after each move, in one new world and with the same dice."""
        truth = self.game.imagine(self.view, self.seat, self.dice)
        seed = self.dice.below(2**64).to_bytes(8)
        self.steps += 1
        return [self._play_on(truth, seed, move) for move in moves]

    def _play_on(self, truth: Any, seed: bytes, move: Any) -> float:
        game, mover, turns = self.game, self.seat, self.turns
        world, dice = World(game, truth, self.view, self.seat, seed), Dice(seed, "playout")
        for _ in range(PLAYOUT_STEPS_MAX):
            world.tell(game.decide(world, mover, move))
            self.steps += 1
            awaited = () if not turns or game.is_over(world.truth) else game.waiting_for(world.truth)
            if not awaited:
                break
            if mover not in awaited:
                mover, turns = min(awaited), turns - 1
                if not turns:
                    break
            # Nobody can say what a rival has been told, so rivals are taken to know the truth.
            move = self._usual_move(world.view if mover == self.seat else world.truth, mover, dice)
        return self.judge.chances(world.truth)[self.seat]

    def _usual_move(self, view: Any, seat: Seat, dice: Dice) -> Any:
        choice = self.bot.choose(Turn(seat, view, _Offers(self.game, view, seat), True, False, dice))
        return choice.move if isinstance(choice, Later) else choice


class _Offers(Sequence[Any]):
    """A seat's offers, worked out only if the bot looks at them."""

    __slots__ = ("_game", "_offers", "_seat", "_view")

    def __init__(self, game: AnyGame, view: Any, seat: Seat) -> None:
        self._game, self._view, self._seat = game, view, seat
        self._offers: Sequence[Any] | None = None

    def _all(self) -> Sequence[Any]:
        if self._offers is None:
            self._offers = self._game.offer(self._view, self._seat)
        return self._offers

    def __len__(self) -> int:
        return len(self._all())

    def __getitem__(self, index: Any) -> Any:
        return self._all()[index]

    def __iter__(self) -> Any:
        return iter(self._all())


def bound(gains: Sequence[float], errors: float) -> float:
    """The mean gain, moved by so many standard errors."""
    count, mean = len(gains), fmean(gains)
    # A few worlds may agree by chance, so the spread is never taken to be nothing.
    squares = sum(map(mul, gains, gains)) - count * mean * mean + SPREAD_MIN**2
    return mean + errors * sqrt(squares / max(1, count - 1) / count)
