"""The small game that hosts the variant: credits, movement, first markers and fights."""

from collections import Counter

import pytest

from farside.games.kit import BadOptions, public
from farside.games.kit.testing import Scene
from farside.games.star_charts import events as e
from farside.games.star_charts import moves as m
from farside.games.star_charts.markers import pool
from farside.games.star_charts.state import Options, map_of
from tests.games.star_charts.tables import AT, BLUE, GAME, GREEN, RED, Position, at, rolls


def test_a_set_has_the_sheets_37_markers_and_replicators_adds_four():
    expected = {
        "p": 6,
        "m": 6,
        "a": 4,
        "n": 4,
        "!": 4,
        "1": 2,
        "2": 2,
        "l": 3,
        "w": 2,
        "b": 2,
        "s": 1,
        "d": 1,
    }
    assert Counter(pool(37, replicators=False)) == expected
    assert Counter(pool(37, replicators=True)) == expected | dict.fromkeys("crxf", 1)


@pytest.mark.parametrize(("radius", "hexes"), [(2, 19), (3, 37), (5, 91)])
def test_the_pool_grows_so_that_every_hex_has_two_markers(radius, hexes):
    scene = Scene(GAME, Options(radius=radius), 3)
    scene.start()
    truth, space = scene.truth, map_of(scene.truth)
    assert len(space.deep_space) == hexes
    assert all("." not in (truth.first[cell], truth.second[cell]) for cell in space.deep_space)
    assert [sorted(truth.first[cell] for cell in home) for home in space.home_hexes] == [["a", "m", "p"]] * 3
    assert [(len(empire.scouts), empire.credits) for empire in truth.empires] == [(3, 2)] * 3
    assert scene.view(RED).first == scene.view(RED).second == ""


def test_four_home_systems_do_not_fit_round_the_smallest_map():
    with pytest.raises(BadOptions, match="radius of at least 3"):
        GAME.blank(Options(radius=2), 4)


def test_income_is_one_credit_and_one_for_each_planet_from_the_second_round():
    table = Position({"F3": "p"})
    table.fly(RED, "F3")
    assert table.play(RED, m.EndTurn()) == [public(e.TurnStarted(BLUE, 1, 0))]
    assert table.play(BLUE, m.EndTurn()) == [public(e.TurnStarted(RED, 2, 2))]
    assert table.play(RED, m.EndTurn()) == [public(e.TurnStarted(BLUE, 2, 1))]


def test_scouts_cost_three_up_to_six_and_technology_costs_four_once():
    table = Position()
    assert not table.allows(RED, m.BuyScout())
    table.turn(RED, income=20)
    for _ in range(3):
        table.play(RED, m.BuyScout())
    table.play(RED, m.BuyTechnology())
    assert table.truth.empires[RED].credits == 22 - 9 - 4
    assert table.scouts(RED) == dict.fromkeys(range(1, 7), "F2")
    assert not table.allows(RED, m.BuyScout())
    assert not table.allows(RED, m.BuyTechnology())


def test_a_scout_goes_two_charted_hexes_or_one_into_the_unknown_and_only_once_a_turn():
    table = Position().chart("F3", "F4", "F5")
    assert table.reach(RED) == {"E3", "F1", "G2", "F3", "F4"}
    table.fly(RED, "F3")
    assert table.reach(RED) == set()


def test_nobody_enters_an_opponents_home_world():
    assert "F10" not in Position().chart("F9").put(RED, "F9").reach(RED)


def test_an_enemys_hex_ends_the_move():
    reach = Position().chart("F3", "F4").put(BLUE, "F3").reach(RED)
    assert ("F3" in reach, "F4" in reach) == (True, False)


def test_a_planet_scores_three_for_the_last_to_end_a_move_there():
    table = Position().chart("F4", "F5", F6="p").put(RED, "F5").put(BLUE, "F4")
    table.fly(RED, "F6")
    assert table.scores() == (3, 0)
    table.turn(RED).fly(RED, "F5")
    table.put(RED, "F2").turn(BLUE).fly(BLUE, "F6")
    assert table.scores() == (0, 3)


@pytest.mark.parametrize(("cargo", "points"), [("m", 2), ("w", 4)])
def test_cargo_is_towed_one_hex_a_turn_and_scores_at_the_home_world(cargo, points):
    table = Position().chart("F3", F4=cargo)
    table.fly(RED, "F4")
    table.play(RED, m.Hook(1, cargo))
    assert "F2" not in table.turn(RED).reach(RED)
    table.fly(RED, "F3")
    assert (table.scores(), table.terrain("F4")) == ((0, 0), "")
    table.turn(RED).fly(RED, "F2")
    assert table.scores() == (points, 0)


def test_cargo_drops_where_its_scout_dies():
    table = Position({"F3": "!"}).tows(RED, "w")
    assert table.fly(RED, "F3")[-1] == public(e.ScoutLost(*at(RED, "F3"), 1, "w"))
    assert table.terrain("F3") == "w"


@pytest.mark.parametrize("rough", "an")
def test_asteroids_and_nebulae_are_entered_only_as_the_first_step_and_stop_the_scout(rough):
    assert {"F3", "F4"} & Position().chart("F4", F3=rough).reach(RED) == {"F3"}
    assert {"F3", "F4"} & Position().chart("F3", F4=rough).reach(RED) == {"F3"}


@pytest.mark.parametrize(("roll", "lost"), [(1, False), (6, False), (7, True), (10, True)])
def test_a_black_hole_stops_a_scout_and_takes_it_on_seven_or_more(roll, lost):
    table = Position(dice={"black hole/0": rolls(roll)}).chart("F4", F3="b")
    assert "F4" not in table.reach(RED)
    table.fly(RED, "F3")
    assert table.scouts(RED).get(1) == (None if lost else "F3")


def test_a_supernova_sends_its_explorer_back_and_is_closed_to_all():
    table = Position({"F3": "s"})
    assert table.fly(RED, "F3")[-1] == public(e.Bounced(*at(RED, "F2"), 1))
    assert "F3" not in table.reach(RED, 2) | table.put(BLUE, "F4").turn(BLUE).reach(BLUE)


def test_danger_destroys_the_explorer_and_goes():
    table = Position({"F3": "!"})
    table.fly(RED, "F3")
    table.fly(RED, "F3", 2)
    assert (table.scouts(RED), table.terrain("F3")) == ({2: "F3", 3: "F2"}, "")


def test_lost_in_space_lets_the_player_to_the_right_push_and_arriving_counts_as_entering():
    table = Position({"F3": "l", "F4": "!"}, seats=3).chart(G3="s").put(BLUE, "E4")
    table.fly(RED, "F3")
    assert list(GAME.waiting_for(table.truth)) == [GREEN]
    assert table.pushes(GREEN) == {"F2", "G2", "E3", "F4"}
    assert GAME.default(table.view(GREEN), GREEN, None) == m.Push(AT["F2"])
    table.play(GREEN, m.Push(AT["F4"]))
    assert (1 in table.scouts(RED), table.terrain("F3")) == (False, "")


def test_two_revealed_warp_points_of_one_number_are_adjacent():
    table = Position().chart(F3="1", F8="1", H6="2")
    assert {"F8", "H6"} & table.reach(RED) == {"F8"}


def test_a_warp_point_that_ends_in_asteroids_serves_only_a_scout_that_starts_on_the_near_end():
    table = Position().chart("F7", F3="1", F8="1a")
    assert "F8" not in table.reach(RED)
    assert {"F7", "F8"} & table.put(RED, "F3").reach(RED) == {"F8"}


@pytest.mark.parametrize(("marker", "option"), [("1", "warp_points"), ("d", "doomsday")])
def test_a_first_marker_whose_option_is_off_is_removed(marker, option):
    table = Position({"F3": marker}, **{option: False})
    table.fly(RED, "F3")
    assert table.terrain("F3") == ""


@pytest.mark.parametrize(
    ("terrain", "faces", "left"),
    [
        ("", (4, 5), (True, False)),
        ("", (5, 5, 9, 1), (False, True)),
        ("", (4, 4), (False, False)),
        ("a", (4, 3), (False, True)),
        ("c", (1, 1), (True, True)),
    ],
)
def test_a_fight_goes_on_until_one_side_is_gone(terrain, faces, left):
    table = (
        Position(dice={f"fight/{AT['F6']}": rolls(*faces)}).chart(F6=terrain).put(RED, "F6").put(BLUE, "F6")
    )
    table.play(RED, m.EndTurn())
    assert (1 in table.scouts(RED), 1 in table.scouts(BLUE)) == left


def test_the_mover_meets_one_enemy_at_a_time_in_seat_order():
    table = Position(seats=3, dice={f"fight/{AT['F6']}": rolls(1, 9, 1, 9)}).chart("F6")
    for seat in (RED, BLUE, GREEN):
        table.put(seat, "F6")
    told = table.turn(BLUE).play(BLUE, m.EndTurn())
    assert [(t.event.seat, t.event.enemy) for t in told if isinstance(t.event, e.Fired)] == [(1, 0), (1, 2)]


def test_a_doomsday_machine_has_two_dice_heals_between_fights_and_falls_to_three_hits():
    faces = rolls(1, 1, 1, 1) + rolls(1, 1, 9, 9, 9, 1, 9, 9, 9, 9)
    table = Position(dice={f"fight/{AT['F6']}": faces}).chart(F6="d").put(RED, "F6", 1, 2)
    table.play(RED, m.EndTurn())
    assert (list(table.scouts(RED)), table.terrain("F6")) == ([3], "d")
    told = table.put(BLUE, "F6", 1, 2, 3).play(BLUE, m.EndTurn())
    assert [type(each.event) for each in told] == [e.Fired, e.Fired, e.MachineDestroyed, e.TurnStarted]
    assert (table.scores(), table.terrain("F6")) == ((0, 4), "")


def test_a_galactic_capital_pays_each_player_there_one_credit_a_round():
    table = Position().chart(F6="c").put(RED, "F6", 1, 2).put(BLUE, "F6").turn(BLUE)
    assert table.play(BLUE, m.EndTurn()) == [public(e.TurnStarted(RED, 2, 2))]
    assert table.play(RED, m.EndTurn()) == [public(e.TurnStarted(BLUE, 2, 2))]


def test_a_regional_map_shows_the_explorer_alone_the_markers_around_and_goes():
    table = Position({"F3": "r", "F4": "w"})
    table.fly(RED, "F3")
    assert table.view(RED).seen[RED][AT["F4"]] == "w"
    assert set(table.view(BLUE).seen[RED]) == {"."}
    assert table.terrain("F3") == ""


def test_space_pirates_join_even_as_a_seventh_scout():
    table = Position({"F3": "x"}).turn(RED, income=7)
    for _ in range(3):
        table.play(RED, m.BuyScout())
    table.fly(RED, "F3")
    assert (table.scouts(RED)[7], table.terrain("F3")) == ("F3", "")


def test_a_fold_costs_no_movement_but_counts_as_the_first_step():
    assert "F5" in Position().chart("F4", "F5", F3="f").reach(RED)
    assert "F4" not in Position().chart(F3="f").reach(RED)


def test_technology_shows_one_marker_to_each_scouts_owner_before_it_moves():
    table = Position({"F3": "!"})
    assert table.reach(RED, kind=m.Look) == set()
    table.technology(RED).play(RED, m.Look(1, AT["F3"]))
    assert [table.view(seat).seen[RED][AT["F3"]] for seat in (RED, BLUE)] == ["!", "."]
    table.play(RED, m.Leave())
    table.fly(RED, "F1", 2)
    assert [bool(table.reach(RED, number, m.Look)) for number in (1, 2, 3)] == [False, False, True]


def test_the_match_ends_after_its_last_round():
    table = Position(rounds=1)
    table.play(RED, m.EndTurn())
    assert table.play(BLUE, m.EndTurn()) == [public(e.PlanetsScored(BLUE, 0)), public(e.Ended())]
