"""Splits a position's secrets into pieces that can be changed one by one, and finds other values for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from farside.games.kit import PUBLIC, Dice, Secrecy, Secret, Viewer, random_move
from farside.games.kit.offers import move_type
from farside.games.lab.check import paths
from farside.games.lab.check.paths import EVERY, SEAT, Path
from farside.games.lab.check.report import Broken
from farside.games.lab.world import TimedMove, World
from farside.games.referee.entry import AnyEntry

VALUES_KEPT_MAX = 200
OTHER_DRAWS = 12
OTHER_MOVES = 8


class Piece(NamedTuple):
    """One part of the truth, one draw of the dice, or the move itself."""

    secret: str
    holders: tuple[Viewer, ...]
    """The seats that know it already."""
    source: Literal["truth", "dice", "move"]
    pattern: Path
    path: Path
    value: Any


Change = tuple[Piece, Any]
"""A piece, and the value that a twin has in its place."""


def secrecy_of(game: object) -> Secrecy | None:
    secrecy = getattr(game, "secrecy", None)
    return secrecy if isinstance(secrecy, Secrecy) else None


def deals(secret: Secret, purpose: str) -> bool:
    return any(purpose == name or purpose.startswith(f"{name}/") for name in secret.dice)


def declared_pieces(secret: Secret, truth: Any) -> Iterator[Piece]:
    """Public ones too."""
    for text in secret.parts:
        pattern = paths.parsed(text)
        try:
            found = paths.matching(truth, pattern)
        except (AttributeError, LookupError, TypeError) as error:
            raise Broken(f"The secret {secret.name!r} names `{text}`, but {error}.") from None
        indexes = [at for at, step in enumerate(pattern) if step in (EVERY, SEAT)]
        for path, value in found:
            if secret.known_to:
                holders = tuple(secret.known_to(truth, *[path[at] for at in indexes]))
            else:
                holders = (path[pattern.index(SEAT)],) if SEAT in pattern else ()
            yield Piece(secret.name, holders, "truth", pattern, path, value)


def pieces_of_truth(world: World) -> list[Piece]:
    """The declared secrets, and then whatever else the truth holds and the public view doesn't."""
    secrecy, truth, views = secrecy_of(world.game), world.truth, world.position.views
    secrets = secrecy.secrets if secrecy else ()
    pieces = [p for secret in secrets for p in declared_pieces(secret, truth) if PUBLIC not in p.holders]
    declared = [paths.parsed(text) for secret in secrets for text in secret.parts]
    for name in truth.__struct_fields__:
        if any(each[0] == name and set(each[1:]) <= {EVERY, SEAT} for each in declared):
            continue
        sides = getattr(truth, name), getattr(views[PUBLIC], name)
        for pattern, path, value in paths.hidden(*sides, (name,), (name,)):
            if not any(paths.overlap(pattern, each) for each in declared):
                holders = tuple(s for s in range(world.seats) if paths.value_at(views[s], path) == value)
                pieces.append(Piece(paths.written(pattern), holders, "truth", pattern, path, value))
    return pieces


def pieces_of_command(before: World, step: TimedMove, entry: AnyEntry) -> Iterator[Piece]:
    """Its secret draws, and its move if that is a secret. With nothing declared, any draw may be one."""
    secrecy = secrecy_of(before.game)
    for purpose, count in (entry.draws or {}).items():
        guess = [f"dice {purpose.partition('/')[0]!r}"]
        names = [each.name for each in secrecy.secrets if deals(each, purpose)] if secrecy else guess
        for draw in range(before.position.draws.get(purpose, 0), count) if names else ():
            yield Piece(names[0], (), "dice", (purpose,), (purpose, draw), None)
    if step.seat is None or step.move is None:
        return
    for secret in secrecy.secrets if secrecy else _guessed_secret_move(step.move, entry):
        if type(step.move) in secret.moves:
            yield Piece(secret.name, (step.seat,), "move", (secret.moves, secret.unnoticed), (), step.move)


def _guessed_secret_move(move: Struct, entry: AnyEntry) -> list[Secret]:
    shown = [told.event for told in entry.events if told.to == "public"]
    named = {name for event in shown for name in event.__struct_fields__}
    is_secret = len(shown) < len(entry.events) and not named.issuperset(move.__struct_fields__)
    return [Secret("the move itself", moves=[type(move)])] if is_secret else []  # type: ignore[list-item]


class Values:
    """The values that each kind of piece has been seen to take, in matches that were set up alike."""

    def __init__(self, chance: Random) -> None:
        self.chance = chance
        self._seen: dict[Path, dict[str, Any]] = defaultdict(dict)
        self._lists: dict[Path, list[Any]] = {}
        self._orders: dict[Path, set[tuple[str, str]]] = defaultdict(set)
        self._unordered: set[Path] = set()

    def note(self, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            seen, value, name = self._seen[piece.pattern], piece.value, repr(piece.value)
            if name in seen:
                continue
            if len(seen) >= VALUES_KEPT_MAX:
                del seen[self.chance.choice(list(seen))]
            seen[name] = value
            self._lists[piece.pattern] = list(seen.values())
            if isinstance(value, tuple | str) and piece.pattern not in self._unordered:
                self._note_order(piece.pattern, value)

    def _note_order(self, pattern: Path, items: Sequence[Any]) -> None:
        """A collection that the rules keep sorted has no other order: such a twin couldn't come about."""
        orders = self._orders[pattern]
        pairs = {(a, b) for a, b in combinations(map(repr, items[:20]), 2) if a != b}
        orders |= pairs
        is_word = isinstance(items, str) and len(items) > 3
        if any(isinstance(item, Struct) for item in items) or (
            not is_word and any((b, a) in orders for a, b in pairs)
        ):
            self._unordered.add(pattern)

    def reordered(self, piece: Piece) -> list[Any]:
        items = piece.value
        if piece.pattern not in self._unordered or not isinstance(piece.value, tuple | str):
            return []
        others = (items[::-1], items[1:] + items[:1])
        return [each for each in others[: len(items) - 1] if each != items]

    def other(self, piece: Piece, world: World) -> Any:
        """One other value, or the piece's own if there is none."""
        if piece.source == "dice":
            return self.chance.getrandbits(30)
        if piece.source == "truth" and (seen := self._lists.get(piece.pattern)):
            value = self.chance.choice(seen)
            if value != piece.value:
                return value
        return next(iter(self.others(piece, world)), piece.value)

    def others(self, piece: Piece, world: World) -> list[Any]:
        if piece.source == "dice":
            first = self.chance.getrandbits(30)
            return [first + 7 * count for count in range(OTHER_DRAWS)]
        if piece.source == "move":
            return self._other_moves(piece, world)
        others = [each for each in self._lists.get(piece.pattern, ()) if each != piece.value]
        self.chance.shuffle(others)
        return others

    def _other_moves(self, piece: Piece, world: World) -> list[Any]:
        (kinds, unnoticed), dice = piece.pattern, Dice(self.chance.randbytes(32))
        offers = [offer for offer in world.offers(piece.holders[0]) if move_type(offer) in kinds]
        moves = {repr(move): move for move in (random_move(offers, dice) for _ in range(OTHER_MOVES))}
        return [None] * unnoticed + [move for move in moves.values() if move != piece.value]
