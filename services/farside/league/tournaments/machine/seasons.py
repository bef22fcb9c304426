"""Promotion and relegation: from one season's final tables to the next one's divisions."""

from collections.abc import Collection, Sequence
from itertools import islice, pairwise


def moves(
    tables: Sequence[Sequence[int]], promote: int, staying: Collection[int], absent: Collection[int] = ()
) -> dict[int, str]:
    """Who is "promoted" and who "relegated". Those who leave, and the `absent`, don't go up."""
    fates: dict[int, str] = {}
    for upper, lower in pairwise(tables):
        rising = [player for player in lower if player in staying and player not in absent]
        count = min(promote, len(upper) // 2, len(lower) // 2)
        if any(player in absent for player in lower):
            count = min(count, len(rising))
        fates |= dict.fromkeys(rising[:count], "promoted")
        fates |= {p: "relegated" for p in upper[len(upper) - count :] if p in staying and p not in fates}
    return fates


def divisions(
    tables: Sequence[Sequence[int]],
    staying: Collection[int],
    newcomers: Sequence[int],
    *,
    promote: int,
    largest: int,
    smallest: int,
    absent: Collection[int] = (),
) -> list[list[int]]:
    """Next season's divisions, each best first. `tables` is empty before the first season.

    Upper divisions keep their size, so a drop-out's place first saves someone from relegation, and then
    promotes one more. Newcomers join at the bottom, which splits when it is over `largest`.
    """
    fates = moves(tables, promote, staying, absent)
    # Those coming up stand just above those going down, who stand just above the rest of the lower division.
    shift = {"promoted": -0.6, "relegated": 0.6}
    height = {
        player: (division + shift.get(fates.get(player, ""), 0), player in absent, place)
        for division, table in enumerate(tables)
        for place, player in enumerate(table)
        if player in staying
    }
    ladder = [*sorted(height, key=height.__getitem__), *newcomers]
    sizes = [min(len(table), largest) for table in tables[:-1]]
    while sizes and len(ladder) - sum(sizes) < smallest:
        sizes.pop()
    rest = len(ladder) - sum(sizes)
    count = max(1, min(-(-rest // largest), rest // smallest))
    sizes += [rest // count + (index < rest % count) for index in range(count)]
    players = iter(ladder)
    return [list(islice(players, size)) for size in sizes]
