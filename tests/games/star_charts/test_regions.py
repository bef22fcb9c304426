import pytest

from farside.games.star_charts.hexes import star_map


@pytest.mark.parametrize("seats", [2, 3, 4])
@pytest.mark.parametrize("radius", [2, 3, 4, 5])
def test_spreading_bits_reaches_just_the_hexes_within_so_many_steps(radius, seats):
    space = star_map(radius, seats)

    for cell in space.cells:
        beside = {cell, *space.around[cell]}
        further = {far for near in beside for far in space.around[near]}
        for steps, cells in ((1, beside), (2, further)):
            mask = space.mask(space.within[steps][cell])
            assert ({at for at, mark in enumerate(mask) if mark == "1"}, len(mask)) == (cells, space.size)
