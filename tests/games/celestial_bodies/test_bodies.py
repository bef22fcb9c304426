"""Every row of the table of bodies."""

import copy
from itertools import permutations

import pytest

from farside.games.celestial_bodies import events as e
from farside.games.celestial_bodies.catalogue import STANDARD
from farside.games.celestial_bodies.moves import HideNextHit, PickUp, Place, Probe, Scan
from farside.games.celestial_bodies.shapes import outlines
from farside.games.kit import PUBLIC, private, public
from tests.games.celestial_bodies.galaxies import BLUE, RED, Galaxies, at, facing, names


def nowhere(dx, dy, dz):
    return False


def beside(dx, dy, dz):
    return dz == 0 and dx + dy == 1


def around(dx, dy, dz):
    return dz == 0 and max(dx, dy) == 1


def everywhere(dx, dy, dz):
    return max(dx, dy, dz) == 1


BODIES = [
    ("space junk", 1, 1, around, None),
    ("satellite", 2, 2, beside, "row_scan"),
    ("rocket", 3, 3, nowhere, "column_scan"),
    ("heavy rocket", 4, 4, beside, "half_scan"),
    ("moon", 5, 5, None, None),
    ("space station", 6, 6, nowhere, "kind_reports"),
    ("alien artifact", 7, 7, nowhere, None),
    ("planet", 8, 8, nowhere, "double_probe"),
    ("asteroid belt", 12, 10, nowhere, None),
    ("nebula", 8, 9, beside, None),
    ("star", 12, 15, everywhere, None),
]


def distances(one, other):
    return [abs(one // unit % 10 - other // unit % 10) for unit in (1, 10, 100)]


def test_the_table_is_the_whole_catalogue():
    assert [row[0] for row in BODIES] == [card.name for card in STANDARD.bodies]


@pytest.mark.parametrize(("name", "cells", "price", "is_near", "prize"), BODIES)
def test_a_body_has_its_size_price_near_misses_and_prize(name, cells, price, is_near, prize):
    table, body = facing(name, "E13", depth=3)
    assert (len(body.cells), table.own(RED).coins) == (cells, 40 - 3 - price)

    empty = set(range(250)) - set(body.cells) - {at("H10"), at("I10"), at("J10")}
    probed = copy.deepcopy(table)
    near = {cell for cell in sorted(empty) if probed.report(cell) == "near_miss"}
    if is_near:
        assert near == {cell for cell in empty if any(is_near(*distances(cell, c)) for c in body.cells)}
    else:
        assert near == {body.centre}

    fell, *others = table.conquer(body)
    assert fell == e.Fell(BLUE, RED, name, body.cells[-1], cells)
    assert [event.power for event in others if isinstance(event, e.PowerWon)] == ([prize] if prize else [])
    assert {table.report(cell) for cell in near} <= {"miss"}, "a fallen body gives no near misses"


@pytest.mark.parametrize(
    ("turns", "cells", "centre"),
    [
        (0, "E4 F4 E5 E6 F6", "F5"),
        (1, "D5 E5 F5 D6 F6", "E6"),
        (2, "D4 E4 E5 D6 E6", "D5"),
        (3, "D4 F4 D5 E5 F5", "E4"),
    ],
)
def test_the_moon_is_a_c_around_its_centre_however_it_is_turned(turns, cells, centre):
    table, moon = facing("moon", "E5", turns)
    assert names(moon.cells) == set(cells.split())
    assert table.report(centre) == "near_miss"


def test_turns_that_look_alike_are_offered_once():
    assert [len(outlines(card)) for card in STANDARD.bodies] == [1, 2, 2, 2, 4, 4, 2, 2, 1, 4, 1]


def test_loose_junk_is_nearly_missed_diagonally_and_the_true_record_marks_the_junk():
    table, _ = facing("space junk", "E5")
    assert table.probe("F6") == [
        public(e.Probed(BLUE, RED, at("F6"), "F6", "near_miss")),
        private(RED, e.Grazed(RED, at("E5"))),
    ]
    assert table.view(PUBLIC).probes[RED] == "." * at("F6") + "n" + "." * (99 - at("F6"))
    assert table.own(RED).grazed == (at("E5"),)


def test_junk_attached_to_a_rocket_on_its_far_side_is_missed_diagonally():
    table = Galaxies()
    table.buy(RED, "rocket", "C5")
    table.buy(RED, "space junk", "E5")
    table.begin()
    assert [table.report(cell) for cell in ("F6", "F5", "E6")] == ["miss", "near_miss", "near_miss"]


@pytest.mark.parametrize(
    ("version", "bodies", "report"),
    [
        (2, [("rocket", "C4"), ("space junk", "E5")], "near_miss"),
        (2, [("space junk", "E5"), ("rocket", "C4")], "near_miss"),
        (2, [("space junk", "E5"), ("rocket", "C5")], "miss"),
        (1, [("space junk", "E5"), ("rocket", "C5")], "near_miss"),
    ],
)
def test_junk_is_loose_at_a_corner_and_from_version_2_attached_by_a_later_body(version, bodies, report):
    table = Galaxies(version=version)
    for body in bodies:
        table.buy(RED, *body)
    assert table.begin().report("F6") == report


@pytest.mark.parametrize("order", list(permutations(["E5", "F5", "G6"])))
def test_the_layout_alone_decides_which_junk_is_attached(order):
    table = Galaxies()
    for cell in order:
        table.buy(RED, "space junk", cell)
    loose = {body.cells[0] for body in table.own(RED).bodies if body.near == "adjacent"}
    assert loose == {at("G6")}


def test_near_misses_dont_wrap_round_an_edge_or_into_the_next_layer():
    table = Galaxies(depth=2)
    table.buy(RED, "space junk", "J4")
    table.buy(RED, "space junk", "A10")
    table.begin()
    assert {table.report(cell) for cell in ("A4", "A5", "A11", "J9")} == {"miss"}


def test_the_moon_gives_its_owner_a_false_report_in_secret():
    table, _ = facing("moon", "E5")
    assert table.own(RED).powers == ("false_report",)
    assert table.allows(RED, HideNextHit())
    assert not table.allows(BLUE, HideNextHit())


def test_the_stations_conqueror_is_told_what_each_later_hit_is():
    table, station = facing("space station", "E5")
    assert table.probe("H10")[0].event.body is None
    table.conquer(station)
    assert table.probe("I10") == [public(e.Probed(BLUE, RED, at("I10"), "I10", "hit", "rocket"))]
    assert table.probe("A1")[0].event.body is None
    assert table.probe("I10", seat=RED, target=BLUE)[0].event.body is None
    assert table.view(PUBLIC).named == ((RED, at("I10"), "rocket"),)


def test_an_artifacts_image_is_hit_and_colonises_nothing():
    table, artifact = facing("alien artifact", "B3", 0, "+x")
    assert at("C3") in artifact.cells
    assert at("D3") not in artifact.cells
    assert table.probe("D3") == [public(e.Probed(BLUE, RED, at("D3"), "D3", "hit"))]
    assert {table.report(cell) for cell in artifact.image if cell != at("D3")} == {"hit"}
    assert table.truth.fallen[RED] == ()


def test_an_artifact_can_fall_on_a_reported_miss_and_its_image_fades():
    table, artifact = facing("alien artifact", "B3", 0, "+x")
    for cell in set(artifact.cells) - {at("A2")}:
        table.probe(cell)
    assert table.probe("A2") == [
        public(e.Probed(BLUE, RED, at("A2"), "A2", "miss")),
        public(e.Fell(BLUE, RED, "alien artifact", at("A2"), 7)),
    ]
    assert table.report("D3") == "miss"


@pytest.mark.parametrize(
    ("shift", "step"), [("+x", 1), ("-x", -1), ("+y", 10), ("-y", -10), ("+z", 100), ("-z", -100)]
)
def test_the_image_lies_one_cell_along_any_axis(shift, step):
    _, artifact = facing("alien artifact", "E13", 0, shift, depth=3)
    assert artifact.image == tuple(cell + step for cell in artifact.cells)


def test_the_image_must_lie_on_unreported_cells_of_the_board_but_may_cover_another_body():
    table, _ = facing("space junk", "G5", depth=3)
    table.probe("E3")
    table.play(RED, PickUp("alien artifact"))
    assert table.allows(RED, Place(0, at("E5"), "+x"))
    assert table.allows(RED, Place(0, at("D5"), "none"))
    for cell, shift in [("D5", "-y"), ("B5", "-x"), ("E5", "-z"), ("B9", "+y"), ("E15", "+z")]:
        assert table.allows(RED, Place(0, at(cell)))
        assert not table.allows(RED, Place(0, at(cell), shift))


def test_only_an_artifact_has_an_image():
    table = Galaxies()
    table.play(RED, PickUp("rocket"))
    assert not table.allows(RED, Place(0, at("E5"), "+x"))


def test_scans_report_the_image():
    table, _ = facing("alien artifact", "B3", 0, "+x")
    table.buy_powers(BLUE, "row_scan")
    assert names(table.play(BLUE, Scan(RED, "row", at("A2")))[-1].event.occupied) == {"B2", "D2"}


def test_planets_give_two_probes_a_turn_and_no_more():
    table = Galaxies()
    planets = [table.buy(RED, "planet", "C2"), table.buy(RED, "planet", "C6")]
    table.begin()
    assert table.conquer(planets[0])[1:] == [e.PowerWon(BLUE, "double_probe"), e.ProbesAgain(BLUE)]
    table.conquer(planets[1])
    assert table.truth.won[BLUE] == ("double_probe",)
    table.probe("J1", seat=RED, target=BLUE)
    turns = []
    for cell in ("J2", "J3"):
        table.play(BLUE, Probe(RED, at(cell)))
        turns.append(table.truth.turn)
    assert turns == [BLUE, RED]


def test_a_fallen_nebula_charts_every_unreported_cell_that_touches_it():
    table, nebula = facing("nebula", "E13", depth=3)
    table.buy(RED, "space junk", "E3")
    table.probe("E23")
    _, charted = table.conquer(nebula)
    touching = {c for c in range(250) if any(everywhere(*distances(c, n)) for n in nebula.cells)}
    assert charted.occupied == (at("E3"),)
    assert set(charted.empty) == touching - set(nebula.cells) - {at("E3"), at("E23")}


def test_a_star_pays_every_second_turn_of_its_owners_until_it_falls():
    table, star = facing("star", "E5", depth=3)
    table.buy_powers(RED, "double_probe")
    before, earned = table.own(RED).coins, []
    for turn in range(6):
        if turn == 4:
            table.conquer(star)
        table.probe(2 * turn, seat=RED, target=BLUE)
        table.probe(2 * turn + 1, seat=RED, target=BLUE)
        earned.append(table.own(RED).coins - before)
    assert earned == [0, 1, 1, 2, 2, 2]
    assert not any(isinstance(told.event, e.Shone) and told.reaches(BLUE) for told in table.history)
