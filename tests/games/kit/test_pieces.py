"""Turn order, decks and grids."""

import pytest

from farside.games.deep_scan import DeepScan
from farside.games.deep_scan.state import Options
from farside.games.kit import (
    Deck,
    Dice,
    HexGrid,
    cell_name,
    drop,
    list_lines,
    next_in_round,
    next_seat,
    seats_from,
)
from farside.games.kit.testing import Scene

SEED = bytes(32)


def test_turns_go_round_the_table_and_skip_those_who_are_out():
    assert [next_seat(seat, 4, out=(1, 2)) for seat in range(4)] == [3, 3, 3, 0]
    assert seats_from(2, 4, out=(3,)) == [2, 0, 1]
    assert seats_from(4, 4) == [0, 1, 2, 3]


def test_with_nobody_else_left_the_turn_stays():
    assert next_seat(1, 3, out=(0, 2)) == next_seat(1, 3, out=(0, 1, 2)) == 1
    assert next_in_round(1, 3, out=(0, 2)) is None


def test_a_round_ends_before_its_first_seat_even_if_that_is_out():
    assert [next_in_round(seat, 4, first=2) for seat in range(4)] == [1, None, 3, 0]
    assert [next_in_round(seat, 4, out=(2,), first=2) for seat in range(4)] == [1, None, 3, 0]
    assert [next_in_round(seat, 3, out=(2,)) for seat in range(3)] == [1, None, None]


def test_a_deck_loses_one_copy_of_each_card_that_is_elsewhere():
    deck = Deck.of({"a": 3, "b": 1, "c": 2})

    assert deck.without("ac", ["a"]) == ("a", "b", "c")
    with pytest.raises(ValueError, match="no 'b' left"):
        deck.without("bb")


def test_each_card_drawn_takes_one_roll_among_those_that_are_left():
    deck, dice = Deck(range(10)), Dice(SEED)
    first = dice.pick(deck)

    assert deck.draw(Dice(SEED), 2) == (first, dice.pick(deck.without([first])))


def test_a_deal_gives_no_card_twice():
    hands = Deck(range(9)).deal(Dice(SEED), [4, 0, 5])

    assert [len(hand) for hand in hands] == [4, 0, 5]
    assert sorted(sum(hands, ())) == list(range(9))
    with pytest.raises(ValueError, match="A deck of 9 can't give 10 cards"):
        Deck(range(9)).deal(Dice(SEED), [5, 5])


def test_a_hex_has_six_neighbours_and_a_corner_has_three():
    grid = HexGrid(2)
    corners = [grid.centre + 2 * grid.steps[corner] for corner in grid.corners(3)]

    assert len(grid.cells) == 19
    assert grid.near(grid.centre) == tuple(sorted(grid.centre + step for step in grid.steps))
    assert [grid.name(cell) for cell in corners] == ["A3", "E1", "C5"]
    assert [len(grid.near(cell)) for cell in corners] == [3, 3, 3]
    assert grid.distance(corners[0], corners[1]) == 4
    assert cell_name(21, width=10) == "B3"


def test_drop_takes_out_one_copy_at_most():
    assert drop((1, 2, 1), 1) == (2, 1)
    assert drop((1, 2), 3) == (1, 2)


def test_a_list_breaks_only_between_its_items():
    assert list_lines("Pods:", ["pod 1", "pod 2", "pod 3"], columns=20) == [
        "Pods: pod 1, pod 2,",
        "      pod 3",
    ]
    assert list_lines("Pods:", []) == []


def test_a_scene_deals_by_its_seed():
    def deal(**seed):
        return Scene(DeepScan(), Options(), 2, **seed).start()

    assert deal(seed=1) == deal(seed=1)
    assert deal() != deal(seed=1) != deal(seed="two")
