"""Resources. A heap of them is a string with a letter each, in the order of `RESOURCES`, such as "fcc"."""

from functools import cache, lru_cache
from itertools import combinations_with_replacement

Resource = str
Goods = str
Counts = tuple[int, ...]
"""How many there are of each resource."""

FOOD, COLONISTS, RARE, WEAPONS, PARTS = "f", "c", "r", "w", "p"
RESOURCES = FOOD + COLONISTS + RARE + WEAPONS + PARTS
POD_SIZE = 3
HEAPS_CACHED_MAX = 4_096


@lru_cache(HEAPS_CACHED_MAX)
def plus(goods: Goods, more: Goods) -> Goods:
    return "".join(sorted(goods + more, key=RESOURCES.index))


def minus(goods: Goods, spent: Goods) -> Goods:
    """What is left after paying as much of `spent` as there is."""
    for resource in spent:
        goods = goods.replace(resource, "", 1)
    return goods


def covers(goods: Goods, cost: Goods) -> bool:
    return not minus(cost, goods)


def shelf_of(supply: Counts) -> Counts:
    """All that a loader needs to know of the supply: how many of each would fit in the pod."""
    return tuple(min(POD_SIZE, left) for left in supply)


@cache
def cargoes(shelf: Counts) -> tuple[Goods, ...]:
    """Every way to fill a pod. With under three resources left, a load takes them all."""
    within_reach = "".join(resource * count for resource, count in zip(RESOURCES, shelf, strict=True))
    fillings = map("".join, combinations_with_replacement(RESOURCES, min(POD_SIZE, len(within_reach))))
    return tuple(cargo for cargo in fillings if covers(within_reach, cargo))
