from itertools import combinations

import pytest

from farside.games.deep_scan.navigation import navigations
from farside.games.deep_scan.pieces import PLANET_CARDS


def selections(items):
    return [chosen for size in range(1, len(items) + 1) for chosen in combinations(items, size)]


def is_legal(cards, numbers):
    """The rule, taken literally: some choice of one sum per number uses every card."""
    covered = {frozenset()}
    for number in numbers:
        sums = [each for each in selections(range(len(cards))) if sum(cards[i] for i in each) == number]
        covered = {used.union(each) for used in covered for each in sums}
    return frozenset(range(len(cards))) in covered


@pytest.mark.parametrize("planet", PLANET_CARDS)
@pytest.mark.parametrize("hand", [(4, 4, 3, 3, 2, 2, 1, 1), (4, 3, 3, 3, 1, 1, 1)])
def test_the_plays_offered_are_exactly_the_legal_ones(planet, hand):
    for numbers in (planet[:1], planet[1:2], planet[2:], planet[:2], planet[1:], planet):
        legal = sorted(cards for cards in set(selections(hand)) if is_legal(cards, numbers))
        assert sorted(play.cards for play in navigations(hand, numbers)) == legal
