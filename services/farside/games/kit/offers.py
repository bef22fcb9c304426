"""Offers: the moves that a seat may make, as data. A move is legal exactly when it is offered."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from msgspec import Struct

from farside.games.kit.data import Tagged
from farside.games.kit.dice import Dice

M = TypeVar("M", bound=Tagged)
M_co = TypeVar("M_co", bound=Tagged, covariant=True)

# Control characters, line breaks and bidirectional overrides would let text act on the reader's screen.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class OneOf(Struct, frozen=True, gc=False, tag_field="choose", tag="one"):
    """A field that takes one of the listed values."""

    of: tuple[Any, ...]

    def admits(self, value: Any) -> bool:
        return value in self.of

    def values(self) -> Sequence[Any]:
        return self.of

    def draw(self, dice: Dice) -> Any:
        return self.of[dice.below(len(self.of))]


class Cells(Struct, frozen=True, gc=False, tag_field="choose", tag="cell"):
    """A field that takes a cell's index. `mask` has a character per cell: "1" if it may be chosen, else "0".

    `width` is the length of a row, for a board that is a grid.
    """

    mask: str
    width: int = 0

    def admits(self, value: Any) -> bool:
        return isinstance(value, int) and 0 <= value < len(self.mask) and self.mask[value] == "1"

    def values(self) -> Sequence[int]:
        return [cell for cell, mark in enumerate(self.mask) if mark == "1"]

    def draw(self, dice: Dice) -> int:
        skipped = dice.below(self.mask.count("1"))
        return self.mask.replace("1", "0", skipped).index("1")


class Text(Struct, frozen=True, gc=False, tag_field="choose", tag="text"):
    """A field that takes one line of up to `longest` characters, not blank. `stock` lines save typing."""

    longest: int
    stock: tuple[str, ...] = ()

    def admits(self, value: Any) -> bool:
        return (
            isinstance(value, str)
            and len(value) <= self.longest
            and bool(value.strip())
            and (value.isprintable() or not _UNPRINTABLE.search(value))
        )

    def values(self) -> Sequence[str]:
        return self.stock or ("..."[: self.longest],)

    def draw(self, dice: Dice) -> str:
        lines = self.stock or self.values()
        return lines[dice.below(len(lines))]


CHOICES = (OneOf, Cells, Text)
# isinstance takes a slow way round for structs, and these are asked about for every field of every move.
_CHOICE_TYPES = frozenset(CHOICES)


class Offer(Generic[M_co]):
    """Many moves of one kind: `Offer(Probe, target=1, cell=Cells(mask))`.

    Name every field of the move, with a value or a choice. A choice must not be empty. Fields are chosen
    independently, so where one limits another, make several offers or take the move in steps.
    """

    __slots__ = ("fields", "move")

    def __init__(self, move: type[M_co], /, **fields: Any) -> None:
        self.move = move
        self.fields = fields

    def admits(self, move: Tagged) -> bool:
        if type(move) is not self.move:
            return False
        fields = self.fields
        for name in move.__struct_fields__:
            allowed, value = fields[name], getattr(move, name)
            if not (allowed.admits(value) if type(allowed) in _CHOICE_TYPES else allowed == value):
                return False
        return True

    def draw(self, dice: Dice) -> M_co:
        drawn = self.fields.copy()
        for name, field in drawn.items():
            if type(field) in _CHOICE_TYPES:
                drawn[name] = field.draw(dice)
        return self.move(**drawn)

    def as_dict(self) -> dict[str, Any]:
        """The offer as clients get it: the move's JSON, with a choice in place of each open field."""
        return {"kind": self.move.__struct_config__.tag, **self.fields}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Offer) and (self.move, self.fields) == (other.move, other.fields)

    def __repr__(self) -> str:
        return f"Offer({self.move.__name__}, {', '.join(f'{k}={v!r}' for k, v in self.fields.items())})"


def move_type(offer: M | Offer[M]) -> type[M]:
    return offer.move if isinstance(offer, Offer) else type(offer)


def is_offered(move: Tagged, offers: Sequence[M | Offer[M]]) -> bool:
    # Asked for every move: a plain loop takes half the time of any().
    for offer in offers:  # noqa: SIM110
        if offer.admits(move) if isinstance(offer, Offer) else offer == move:
            return True
    return False


def whole_moves(offers: Sequence[M | Offer[M]]) -> Iterator[M]:
    """Every offered move. A text field takes its stock lines."""
    for offer in offers:
        if isinstance(offer, Offer):
            values = [v.values() if isinstance(v, CHOICES) else (v,) for v in offer.fields.values()]
            for chosen in itertools.product(*values):
                yield offer.move(**dict(zip(offer.fields, chosen, strict=True)))
        else:
            yield offer


def random_move(offers: Sequence[M | Offer[M]], dice: Dice) -> M:
    """One of the offers, with each open field filled at random."""
    offer = offers[dice.below(len(offers))]
    return offer.draw(dice) if isinstance(offer, Offer) else offer
