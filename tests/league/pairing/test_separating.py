"""After groups, a knockout keeps group-mates apart for as long as any seeding by tiers could."""

from collections import Counter
from itertools import chain, combinations, permutations, product

import pytest

from farside.league.pairing import TWO, Sizes, bracket_order, keep_apart, knockout_tables


def tiers_of(groups, cut):
    """B2 is the runner-up of group B. The groups' order differs from tier to tier."""
    letters = "ABCDEFGH"[:groups]
    ranked = [f"{letters[(at + at // groups) % groups]}{at // groups + 1}" for at in range(cut)]
    return [ranked[start : start + groups] for start in range(0, cut, groups)]


def seeded(tiers, sizes=TWO):
    return keep_apart(tiers, {player: ord(player[0]) for player in chain(*tiers)}, sizes, 1)


def meetings(seeds):
    """How many pairs of group-mates could meet in each round."""
    rounds = (len(seeds) - 1).bit_length()
    slots = {seeds[s - 1]: slot for slot, s in enumerate(bracket_order(1 << rounds)) if s <= len(seeds)}
    met = Counter((slots[a] ^ slots[b]).bit_length() for a, b in combinations(seeds, 2) if a[0] == b[0])
    return [met[number] for number in range(1, rounds + 1)]


@pytest.mark.parametrize(
    ("groups", "cut"),
    [(2, 4), (2, 5), (2, 8), (2, 11), (3, 4), (3, 6), (3, 8), (3, 9), (4, 6), (4, 8), (5, 7)],
)
def test_no_seeding_by_tiers_has_group_mates_meet_later(groups, cut):
    tiers = tiers_of(groups, cut)
    seeds = seeded(tiers)

    assert [player[1] for player in seeds] == [player[1] for player in chain(*tiers)]
    assert sorted(seeds) == sorted(chain(*tiers))
    assert meetings(seeds) == min(meetings([*chain(*each)]) for each in product(*map(permutations, tiers)))


def test_the_top_two_of_eight_groups_meet_only_in_the_final_and_winners_keep_their_seeds():
    tiers = tiers_of(8, 16)
    seeds = seeded(tiers)

    assert meetings(seeds) == [0, 0, 0, 8]
    assert seeds[:8] == tiers[0]


def test_larger_tables_open_with_one_from_each_group():
    sizes = Sizes(3, 2, 4)
    tables = knockout_tables(seeded(tiers_of(3, 9), sizes), [], sizes, 1).tables

    assert [sorted(player[0] for player in table.seats) for table in tables] == [["A", "B", "C"]] * 3
