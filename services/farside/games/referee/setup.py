"""What a match is played from. With its commands, this decides everything."""

import hashlib
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from farside.games.kit import BadOptions, Data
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
    return Setup(
        game.id,
        game.version,
        seats,
        msgspec.json.decode(msgspec.json.encode(chosen)),
        timing,
        seed.hex(),
        {purpose: other.hex() for purpose, other in (rerolls or {}).items()},
    )


def read_options(rules: Rulebook, seats: int, options: Any) -> Any:
    game = rules.game
    if not game.min_players <= seats <= game.max_players:
        counts = " to ".join(str(count) for count in sorted({game.min_players, game.max_players}))
        raise BadOptions(f"{game.title} takes {counts} players, not {seats}.")
    return _read(options, rules.options_type, game.title, "option")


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
        raise BadOptions(f"{owner} can't take that {noun}: {error}.") from None
