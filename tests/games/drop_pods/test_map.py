from collections import Counter

import pytest

from farside.games.drop_pods.hexes import hex_map

RADII = (4, 5, 6)


def test_the_map_has_91_cells_with_homes_at_its_corners():
    space = hex_map(5)
    assert (len(space.cells), space.name(space.centre)) == (91, "F6")
    assert [space.name(home) for home in space.homes(6)] == ["A6", "F1", "K1", "K6", "F11", "A11"]


@pytest.mark.parametrize(
    ("seats", "gaps"), [(2, [10, 10]), (3, [10, 10, 10]), (4, [5, 10, 5, 10]), (5, [5, 5, 5, 5, 10])]
)
def test_homes_are_spread_as_evenly_as_six_corners_allow(seats, gaps):
    space = hex_map(5)
    homes = space.homes(seats)
    assert [space.distance(home, homes[(seat + 1) % seats]) for seat, home in enumerate(homes)] == gaps


@pytest.mark.parametrize("radius", RADII)
def test_two_thirds_of_the_warp_cards_are_near_the_centre_and_a_few_far_out(radius):
    space = hex_map(radius)
    rings = [space.distance(space.centre, cell) for cell in space.warp_cards]
    assert (len(rings), sum(ring <= 2 for ring in rings), sum(ring > 3 for ring in rings)) == (54, 36, 6)
    assert not set(space.warp_cards) & set(space.homes(6))


@pytest.mark.parametrize("radius", RADII)
def test_the_warp_cards_favour_no_home(radius):
    space = hex_map(radius)
    first, *rest = (Counter(space.distance(home, c) for c in space.warp_cards) for home in space.homes(6))
    assert rest == [first] * 5


def test_no_shortest_path_needs_a_home():
    space = hex_map(4)
    homes = set(space.homes(6))
    for start in space.cells:
        next_door = [cell for cell in space.cells if space.distance(start, cell) == 1 and cell not in homes]
        for end in space.cells:
            if (length := space.distance(start, end)) > 1:
                assert any(space.distance(cell, end) == length - 1 for cell in next_door)
