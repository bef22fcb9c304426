from collections import Counter

import pytest

from farside.games.kit import Dice

SEED = bytes(range(32))


def test_draws_are_pinned_because_stored_matches_depend_on_them():
    dice = Dice(SEED, "deck")
    assert [dice.below(1000) for _ in range(5)] == [557, 261, 255, 656, 79]
    assert Dice(SEED, "deck").shuffled(range(8)) == (4, 0, 6, 7, 1, 3, 2, 5)


def test_one_purposes_draws_shift_no_other():
    draws = {}
    assert Dice(SEED, "deck", draws).below(1000) == 557
    assert Dice(SEED, "secret", draws).below(1000) != 557
    assert Dice(SEED, "deck", draws).below(1000) == 261
    assert draws == {"deck": 2, "secret": 1}


def test_shuffles_and_rolls_are_even():
    dice = Dice(SEED)
    for counts in (
        Counter(dice.shuffled("abc") for _ in range(3000)),
        Counter(dice.roll() for _ in range(3000)),
    ):
        assert len(counts) == 6
        assert all(420 < count < 580 for count in counts.values())


def test_there_is_no_pick_from_nothing():
    with pytest.raises(ValueError, match="at least one outcome"):
        Dice(SEED).pick([])
