"""For a game's own tests: given past events, when a move is made, then these events follow."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from farside.games.kit.audience import EVERYTHING, Told, Viewer
from farside.games.kit.data import Seat
from farside.games.kit.dice import Dice
from farside.games.kit.game import AnyGame
from farside.games.kit.offers import is_offered


class _LoadedDice(Dice):
    def __init__(self, seed: bytes, purpose: str, draws: dict[str, int], outcomes: list[int]) -> None:
        super().__init__(seed, purpose, draws)
        self._outcomes = outcomes

    def below(self, limit: int) -> int:
        return self._outcomes.pop(0) % limit if self._outcomes else super().below(limit)


class Scene:
    """A game's table with no clocks or numbers.

    `dice` fixes a purpose's first draws, each counted from 0. All other draws follow from `seed`.
    """

    def __init__(
        self,
        game: AnyGame,
        options: Any,
        seats: int,
        dice: Mapping[str, Sequence[int]] | None = None,
        *,
        seed: int | str | None = None,
    ) -> None:
        self.game = game
        self.history: list[Told[Any]] = []
        self._views = [game.blank(options, seats)] * (seats + 2)
        self._seed = bytes(32) if seed is None else sha256(str(seed).encode()).digest()
        self._draws: dict[str, int] = {}
        self._loaded = {purpose: list(outcomes) for purpose, outcomes in (dice or {}).items()}

    @property
    def truth(self) -> Any:
        return self._views[EVERYTHING]

    def dice(self, purpose: str) -> Dice:
        return _LoadedDice(self._seed, purpose, self._draws, self._loaded.get(purpose, []))

    def view(self, viewer: Viewer) -> Any:
        return self._views[viewer]

    def offers(self, seat: Seat) -> Sequence[Any]:
        return self.game.offer(self.view(seat), seat)

    def allows(self, seat: Seat, move: Any) -> bool:
        return is_offered(move, self.offers(seat))

    def given(self, *events: Told[Any]) -> "Scene":
        self.run(events)
        return self

    def start(self) -> list[Told[Any]]:
        return self.run(self.game.start(self))

    def play(self, seat: Seat, move: Any) -> list[Told[Any]]:
        if not self.allows(seat, move):
            raise AssertionError(f"{move} isn't offered to seat {seat}: {self.offers(seat)}")
        return self.run(self.game.decide(self, seat, move))

    def fire(self, timer: str) -> list[Told[Any]]:
        if timer not in self.game.timers(self.truth):
            raise AssertionError(f"No timer {timer!r} is running.")
        return self.run(self.game.fire(self, timer))

    def resign(self, seat: Seat) -> list[Told[Any]]:
        return self.run(self.game.resign(self, seat))

    def run(self, events: Iterable[Told[Any]]) -> list[Told[Any]]:
        first = len(self.history)
        for told in events:
            self.history.append(told)
            for viewer in range(EVERYTHING, len(self._views) - 2):
                if told.reaches(viewer):
                    self._views[viewer] = self.game.evolve(self._views[viewer], told.event)
        return self.history[first:]
