"""Who plays with whom. `sides` has each seat's side, from 0, and is empty where all play for themselves."""

from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def seats_by_side(sides: Sequence[int], seats: int = 0) -> list[list[int]]:
    """With no sides, each of the `seats` is its own."""
    if not sides:
        return [[seat] for seat in range(seats)]
    return [[seat for seat, own in enumerate(sides) if own == side] for side in sorted(set(sides))]


def partners_of(sides: Sequence[int], seat: int) -> list[int]:
    return [other for other, side in enumerate(sides) if side == sides[seat] and other != seat]


def are_pairs(sides: Sequence[int]) -> bool:
    return bool(sides) and all(len(side) == 2 for side in seats_by_side(sides))


def seated(sides: Sequence[int], members: Sequence[Sequence[T]]) -> list[T]:
    """Each side's members, in seat order."""
    left = [iter(each) for each in members]
    return [next(left[side]) for side in sides]


def moved_on(players: Sequence[T], sides: Sequence[int], steps: int = 1) -> list[T]:
    """Everyone moves on by some seats. Where that would part partners, they move as whole sides."""
    count, groups = len(players), seats_by_side(sides)
    if all(len({sides[(seat + 1) % count] for seat in group}) == 1 for group in groups):
        return [players[(seat - steps) % count] for seat in range(count)]
    members = [[players[seat] for seat in group] for group in groups]
    if len(set(map(len, groups))) > 1:
        return seated(sides, [moved_on(each, (), steps) for each in members])
    laps = steps // len(groups)
    return seated(sides, [moved_on(each, (), laps) for each in moved_on(members, (), steps)])
