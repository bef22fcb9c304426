"""A match with no server, for programs that seed, step and copy it. See docs/research.md."""

import hashlib
import operator
from collections.abc import Mapping, Sequence
from pickle import UnpicklingError
from typing import Any, Self

import msgspec

from farside.games.kit import (
    PUBLIC,
    BadOptions,
    Dice,
    Later,
    Millis,
    Result,
    Seat,
    Tagged,
    Turn,
    counted,
    whole_moves,
)
from farside.games.referee import Match, Refused, frame_of, set_up
from farside.games.referee.entry import seats_in
from farside.games.referee.errors import StaleSnapshot
from farside.games.registry import UnknownGame, rulebook

__all__ = ["BadOptions", "OfflineMatch", "Refused", "UnknownGame"]


class OfflineMatch:
    """The same referee as on a server, with no clock. Raises UnknownGame or BadOptions."""

    def __init__(
        self,
        game: str,
        seats: int | None = None,
        *,
        seed: int | str = 0,
        preset: str = "standard",
        options: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(game, str):
            raise UnknownGame(f"Give the id of an installed game, not {game!r:.80}.")
        rules = rulebook(game)
        if not isinstance(preset, str) or preset not in rules.presets:
            raise BadOptions(f"The game has no preset {preset!r:.60}. It has: {', '.join(rules.presets)}.")
        if seats is None:
            seats = min(max(2, rules.game.min_players), rules.game.max_players)
        try:
            self.seats, self.now_ms = operator.index(seats), 0
        except TypeError:
            raise BadOptions(f"The number of seats is a whole number, not {seats!r:.40}.") from None
        try:
            chosen = dict(rules.presets[preset].options, **_plain(dict(options or {})))
        except (TypeError, ValueError):
            raise BadOptions(f"The options are a dictionary by name, not {options!r:.80}.") from None
        self._match = Match.blank(rules, set_up(rules, self.seats, _bytes_of(seed), chosen))
        self._match.start()

    def __repr__(self) -> str:
        stage = f"ranks {self.result.ranks}" if self.result else f"waiting for {self.waiting_for}"
        return f"<OfflineMatch of {self._match.game.id}, {counted(self.seats, 'seat')}, {stage}>"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[str, int, bytes, Millis]:
        game = self._match.game
        return game.id, game.version, self._match.snapshot(), self.now_ms

    def __setstate__(self, state: tuple[str, int, bytes, Millis]) -> None:
        game, version, snapshot, self.now_ms = state
        try:
            self._match = Match.restore(rulebook(game, version), snapshot)
        except StaleSnapshot:
            raise UnpicklingError(f"The match was pickled with other code of {game!r} or Farside.") from None
        self.seats = self._match.seats

    @property
    def result(self) -> Result | None:
        return self._match.position.result

    @property
    def waiting_for(self) -> list[Seat]:
        """The seats that must move. Others may have offers too."""
        return sorted(self._match.position.prompts)

    @property
    def may_move(self) -> list[Seat]:
        """The seats that have offers."""
        return [seat for seat, able in enumerate(self._match.position.able) if able]

    @property
    def truth(self) -> Any:
        """The whole state, with every secret."""
        return self._match.truth

    @property
    def public_view(self) -> Any:
        return self._match.position.views[PUBLIC]

    def view(self, seat: Seat) -> Any:
        return self._match.position.views[self._checked(seat)]

    def offers(self, seat: Seat) -> Sequence[Any]:
        """Whole moves, and offers with open fields."""
        return self._match.offers(self._checked(seat))

    def moves(self, seat: Seat) -> list[Any]:
        """Every move that the seat may make now."""
        return list(whole_moves(self.offers(seat)))

    def timers(self, seat: Seat) -> dict[str, Millis]:
        """The time left on each timer that the seat can see."""
        return frame_of(self._match, self._checked(seat), (), self.now_ms).timers

    def play(self, seat: Seat, move: Any) -> tuple[Seat, ...]:
        """Gives the seats that are told anything of it. Raises Refused, and then nothing has changed."""
        match, seat = self._match, self._checked(seat)
        if not isinstance(move, Tagged):
            try:
                plain = msgspec.json.decode(move) if isinstance(move, str | bytes) else _plain(move)
                move = msgspec.convert(plain, match.rules.move_type)
            except msgspec.DecodeError as error:
                raise Refused("illegal_move", f"That isn't a move of {match.game.title}: {error}.") from None
        return seats_in(match.play(seat, match.position.numbers[seat], move, self.now_ms).told)

    def wait(self, ms: Millis) -> None:
        """Lets time pass, which fires the game's timers."""
        if not isinstance(_plain(ms), int | float) or ms < 0 or ms % 1:
            raise ValueError(f"A wait is a whole number of milliseconds from 0, not {ms!r:.40}.")
        self.now_ms += int(ms)
        for _ in self._match.expire(self.now_ms):
            pass

    def bot_move(self, seat: Seat, bot: str = "sensible") -> Any:
        """What one of the game's bots would play, or None if it would pass. It plays nothing."""
        match, offers = self._match, self.offers(seat := self._checked(seat))
        position, bots = match.position, match.rules.bots
        if bot not in bots:
            raise ValueError(f"{match.game.title} has no bot {bot!r:.60}. It has: {', '.join(bots)}.")
        if not offers:
            return None
        dice = Dice(position.seed, f"bot/{seat}/{position.frames[seat]}")
        turn = Turn(seat, position.views[seat], offers, seat in position.prompts, match.game.real_time, dice)
        choice = bots[bot]().choose(turn)
        return choice.move if isinstance(choice, Later) else choice

    def copy(self, *, seed: int | str | None = None) -> Self:
        """A match of its own from here on. It rolls the same dice, unless it is given a new seed."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._match = self._match.copy()
        if seed is not None:
            twin._match.position.seed = _bytes_of(seed)
        return twin

    def _checked(self, seat: Seat) -> Seat:
        # A negative index would give the truth in place of a view.
        if seat not in range(self.seats):
            raise Refused("bad_request", f"The match has no seat {seat!r:.40}. It has 0 to {self.seats - 1}.")
        return int(seat)


def _plain(value: Any) -> Any:
    """With Python's numbers and lists in place of NumPy's."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def _bytes_of(seed: int | str) -> bytes:
    return hashlib.sha256(str(seed).encode(errors="replace")).digest()
