"""Divides a field into tables or groups."""

from collections.abc import Sequence

from msgspec import Struct

from farside.league.pairing.model import PairingError, Sizes, check_players


class Split(Struct, frozen=True):
    tables: tuple[int, ...]
    """The size of each table, largest first."""
    byes: int


def split_tables(count: int, sizes: Sizes) -> Split:
    """As few byes as `sizes` allows, then tables as near the preferred size as can be, smaller before larger.

    Tables of two stay tables of two: an odd field has a bye. Too few players for one table all get byes.
    """
    largest = 2 if sizes.preferred == 2 else sizes.largest
    for seated in range(count, sizes.fewest - 1, -1):
        options = []
        for number in {-(-seated // sizes.preferred), seated // sizes.preferred} - {0}:
            size, extra = divmod(seated, number)
            tables = (size + 1,) * extra + (size,) * (number - extra)
            if tables[-1] >= sizes.fewest and tables[0] <= largest:
                options.append(tables)
        if options:
            best = min(options, key=lambda t: (max(abs(size - sizes.preferred) for size in t), -len(t)))
            return Split(best, count - seated)
    return Split((), count)


def split_groups(seeds: Sequence[str], groups: int) -> list[list[str]]:
    """Groups of even strength, whose sizes differ by one at most. Each keeps the order of `seeds`."""
    check_players(seeds)
    if groups < 1 or len(seeds) < 2 * groups:
        raise PairingError(f"{len(seeds)} players can't form {groups} groups of two or more.")
    size, extra = divmod(len(seeds), groups)
    return snake(seeds, [size] * (groups - extra) + [size + 1] * extra)


def snake(seeds: Sequence[str], capacities: Sequence[int]) -> list[list[str]]:
    """Deals the seeds out left to right, then right to left, and so on."""
    groups: list[list[str]] = [[] for _ in capacities]
    waiting = iter(seeds)
    for row in range(max(capacities, default=0)):
        for index in range(len(groups))[:: -1 if row % 2 else 1]:
            if row < capacities[index]:
                groups[index].append(next(waiting))
    return groups
