"""A match with no server, for programs that seed, step and copy it. See docs/research.md."""

import hashlib
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any, Self

import msgspec

from farside.games.kit import PUBLIC, BadOptions, Dice, Later, Millis, Result, Seat, Tagged, Turn, whole_moves
from farside.games.referee import Match, Refused, frame_of, set_up
from farside.games.referee.entry import seats_in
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
        rules = rulebook(game)
        if preset not in rules.presets:
            raise BadOptions(f"The game has no preset {preset[:60]!r}. It has: {', '.join(rules.presets)}.")
        if seats is None:
            seats = min(max(2, rules.game.min_players), rules.game.max_players)
        chosen = {**rules.presets[preset].options, **(options or {})}
        self.seats, self.now_ms = seats, 0
        self._match = Match.blank(rules, set_up(rules, seats, _bytes_of(seed), chosen))
        self._match.start()

    @property
    def result(self) -> Result | None:
        return self._match.position.result

    @property
    def waiting_for(self) -> list[Seat]:
        """The seats that must move. Others may have offers too."""
        return sorted(self._match.position.prompts)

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
        match = self._match
        if not isinstance(move, Tagged):
            try:
                move = msgspec.convert(move, match.rules.move_type)
            except msgspec.ValidationError as error:
                raise Refused("illegal_move", f"That isn't a move of {match.game.title}: {error}.") from None
        return seats_in(match.play(seat, match.position.numbers[self._checked(seat)], move, self.now_ms).told)

    def wait(self, ms: Millis) -> None:
        """Lets time pass, which fires the game's timers."""
        self.now_ms += max(0, ms)
        for _ in self._match.expire(self.now_ms):
            pass

    def bot_move(self, seat: Seat, bot: str = "sensible") -> Any:
        """What one of the game's bots would play, or None if it would pass. It plays nothing."""
        match, offers = self._match, self.offers(seat)
        position, bots = match.position, match.rules.bots
        if bot not in bots:
            raise ValueError(f"{match.game.title} has no bot {bot[:60]!r}. It has: {', '.join(bots)}.")
        if not offers:
            return None
        dice = Dice(position.seed, f"bot/{seat}/{position.frames[seat]}")
        turn = Turn(seat, position.views[seat], offers, seat in position.prompts, match.game.real_time, dice)
        choice = bots[bot]().choose(turn)
        return choice.move if isinstance(choice, Later) else choice

    def copy(self, *, seed: int | str | None = None) -> Self:
        """A match of its own from here on. It rolls the same dice, unless it is given a new seed."""
        twin = copy(self)
        twin._match = self._match.copy()
        if seed is not None:
            twin._match.position.seed = _bytes_of(seed)
        return twin

    def _checked(self, seat: Seat) -> Seat:
        # A negative index would give the truth in place of a view.
        if not 0 <= seat < self.seats:
            raise Refused("bad_request", f"The match has no seat {seat}.")
        return seat


def _bytes_of(seed: int | str) -> bytes:
    return hashlib.sha256(str(seed).encode(errors="replace")).digest()
