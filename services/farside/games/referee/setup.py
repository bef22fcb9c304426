"""What a match is played from. With its commands, this decides everything."""

import hashlib
import re
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from farside.games.kit import BadOptions, Data, Seat
from farside.games.referee.clock import Clock
from farside.games.referee.rulebook import Rulebook

Seed = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
T = TypeVar("T", bound=msgspec.Struct)


class Setup(Data, frozen=True, omit_defaults=True):
    game: str
    rules_version: int
    seats: int
    options: dict[str, Any]
    """Every option, defaults too, so that a later change of default leaves this match alone."""
    clock: Clock
    seed: Seed
    rerolls: dict[str, Seed] = msgspec.field(default_factory=dict)
    """Other seeds for single purposes: how the leak check makes a twin world."""
    unready: tuple[Seat, ...] = ()
    """The seats that it waits for, at its start, to say that they are ready."""

    @property
    def seed_hash(self) -> str:
        """SHA-256 of the seed's 32 bytes. It covers any re-rolls too, or they could change the deal."""
        rerolls = msgspec.json.encode(self.rerolls, order="sorted") if self.rerolls else b""
        return hashlib.sha256(bytes.fromhex(self.seed) + rerolls).hexdigest()


def set_up(
    rules: Rulebook,
    seats: int,
    seed: bytes,
    options: Any = None,
    clock: Any = None,
    rerolls: Mapping[str, bytes] | None = None,
) -> Setup:
    """Check a request for a match, with options and clock as plain JSON values. Raises BadOptions."""
    game = rules.game
    chosen = read_options(rules, seats, options)
    timing = _read(clock, Clock, "The clock", "setting")
    if game.real_time and timing.is_set:
        raise BadOptions(f"{game.title} is played in real time, so it takes no clock.")
    game.blank(chosen, seats)
    sides_of(rules, chosen, seats)
    return Setup(
        game.id,
        game.version,
        seats,
        msgspec.json.decode(msgspec.json.encode(chosen)),
        timing,
        seed.hex(),
        {purpose: other.hex() for purpose, other in (rerolls or {}).items()},
    )


def fault_in(rules: Rulebook, seats: int, options: Any) -> BadOptions | None:
    """Why no match can be played with these options, in words that are fit for a form."""
    try:
        rules.game.blank(read_options(rules, seats, options), seats)
    except _Unreadable as error:
        return BadOptions(error.in_form_words, option=error.option)
    except BadOptions as error:
        return error
    return None


class _Unreadable(BadOptions):
    """A value of the wrong type or range. The parser's account of it is for those who wrote the JSON."""

    def __init__(self, opening: str, error: msgspec.ValidationError) -> None:
        path = re.findall(r"\w+", str(error).partition(" - at `$")[2])
        super().__init__(f"{opening}: {error}.", option=".".join(path))
        # A struct's own `__post_init__` gives its reason as the cause.
        self.in_form_words = str(error.__cause__ or "The game can't take this value.")


def read_options(rules: Rulebook, seats: int, options: Any) -> Any:
    game = rules.game
    if not game.min_players <= seats <= game.max_players:
        counts = " to ".join(str(count) for count in sorted({game.min_players, game.max_players}))
        raise BadOptions(f"{game.title} takes {counts} players, not {seats}.")
    return _read(options, rules.options_type, game.title, "option")


def sides_of(rules: Rulebook, options: Any, seats: int) -> tuple[int, ...]:
    """For options that have been read. Empty unless some seat has a partner."""
    if (declared := rules.game.sides(options, seats)) is None:
        return ()
    sides = tuple(declared)
    count = len(set(sides))
    if len(sides) != seats or set(sides) != set(range(count)) or any(type(s) is not int for s in sides):
        flaw = f"give each of the {seats} seats a side, counted from 0 with no gap"
    elif count < 2 or rules.game.is_cooperative(options):
        flaw = "be None where all play together, which `is_cooperative` says"
    else:
        return sides if count < seats else ()
    raise BadOptions(f"The `sides` of {rules.game.title} must {flaw}, but they are {sides!r:.100}.")


def _read(values: Any, struct: type[T], owner: str, noun: str) -> T:
    if values is None:
        values = {}
    if not isinstance(values, Mapping):
        raise BadOptions(f"{owner} takes its {noun}s as an object of names and values.")
    known = struct.__struct_encode_fields__
    for name in values:
        if name not in known:
            raise BadOptions(f"{owner} has no {noun} {name[:40]!r}. It has: {', '.join(known) or 'none'}.")
    try:
        return msgspec.convert(values, struct)
    except msgspec.ValidationError as error:
        raise _Unreadable(f"{owner} can't take that {noun}", error) from None
