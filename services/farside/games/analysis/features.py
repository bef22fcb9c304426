"""The numbers that a model reads: the game's own, or else whatever can be counted in its state."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from farside.games.kit import Seat
from farside.games.kit.game import AnyGame

DEPTH_MAX = 3


def features_of(game: AnyGame, truth: Any, seats: int) -> list[Mapping[str, float]]:
    """By seat."""
    if (first := game.features(truth, 0)) is not None:
        return [first, *(game.features(truth, seat) or {} for seat in range(1, seats))]
    standing = game.standing(truth)
    by_seat: list[Mapping[str, float]] = []
    for seat in range(seats):
        found: dict[str, float] = {"score": standing.scores[seat], "leads": standing.ranks[seat] == 1}
        _count(found, "state", truth, seat, seats, DEPTH_MAX)
        by_seat.append(found)
    return by_seat


def shape_of(game: AnyGame, truth: Any) -> list[str]:
    """The names that a model depends on. If they change, it is out of date."""
    own = game.features(truth, 0)
    return list(truth.__struct_fields__ if own is None else own)


def _count(found: dict[str, float], name: str, value: Any, seat: Seat, seats: int, depth: int) -> None:
    # Types don't say which numbers are seats, or which tuples go by seat, so each is read both ways.
    if isinstance(value, int | float):
        found[name] = value
        if type(value) is int and value == seat:
            found[f"{name} is the seat"] = 1
    elif isinstance(value, str):
        found[f"{name} length"] = len(value)
    elif isinstance(value, Struct) and depth:
        found[f"{name} is set"] = 1
        for field in value.__struct_fields__:
            _count(found, f"{name}.{field}", getattr(value, field), seat, seats, depth - 1)
    elif isinstance(value, tuple) and depth:
        numbers = [each for each in value if isinstance(each, int | float)]
        found[f"{name} length"], found[f"{name} sum"] = len(value), sum(numbers)
        found[f"{name} holds the seat"] = numbers.count(seat)
        if len(value) == seats:
            _count(found, f"{name}[seat]", value[seat], seat, seats, depth - 1)
