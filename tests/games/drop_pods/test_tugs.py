import pytest

from farside.games.drop_pods import events as e
from farside.games.drop_pods import moves as m
from farside.games.kit import public, whole_moves
from tests.games.drop_pods.tables import AT, BLUE, GREEN, RED, SPACE, Position, flew


def destinations(table, seat=RED):
    return {SPACE.name(move.cell) for move in whole_moves(table.offers(seat)) if isinstance(move, m.Fly)}


def test_a_tug_moves_up_to_its_speed_in_as_many_legs_as_it_likes():
    table = Position().tug(RED, "F6")
    assert len(destinations(table)) == 6 + 12 + 18
    assert table.play(RED, m.Fly(1, AT["H6"])) == [flew(RED, "H6", 2)]
    assert destinations(table) == {"G6", "I6", "H5", "I5", "G7", "H7"}
    assert table.play(RED, m.Fly(1, AT["H5"])) == [flew(RED, "H5", 1), public(e.TurnStarted(BLUE))]


def test_only_the_seat_in_turn_has_offers_and_its_default_is_to_stay():
    table = Position()
    assert (table.offers(BLUE), table.offers(GREEN), table.default()) == ([], [], m.EndTurn())


def test_a_tug_may_enter_its_own_home_and_no_other():
    assert "K1" not in destinations(Position().tug(RED, "J1"))
    assert "A6" in destinations(Position().tug(RED, "B6"))
    assert "F1" in destinations(Position().tug(RED, "G1")), "nobody lives in that corner"


@pytest.mark.parametrize("colour", [RED, BLUE])
def test_a_tug_hooks_a_pod_of_any_colour_for_nothing_and_goes_on(colour):
    table = Position().pod("C6", colour=colour)
    assert table.play(RED, m.Hook(1, 1)) == [flew(RED, "C6", 2), public(e.Hooked(RED, 1, 1))]
    table.play(RED, m.Fly(1, AT["D6"]))
    (tug,) = table.truth.tugs[RED]
    assert (tug.cell, [pod.colour for pod in tug.pods], table.truth.adrift) == (AT["D6"], [colour], ())


def test_hooking_is_optional_and_open_to_a_tug_that_has_used_up_its_move():
    table = Position().pod("D6").pod("E6").tug(BLUE, "D6")
    assert not table.allows(RED, m.Hook(1, 2))
    assert table.play(RED, m.Fly(1, AT["D6"])) == [flew(RED, "D6", 3)]
    assert table.offers(RED) == [m.Hook(1, 1), m.EndTurn()]
    assert table.play(RED, m.Hook(1, 1)) == [public(e.Hooked(RED, 1, 1)), public(e.TurnStarted(BLUE))]


def test_hooking_and_stealing_need_room():
    table = Position().owns(RED, "weapons").tug(RED, "F6", "f").tug(BLUE, "F6", "c").pod("F6")
    assert {type(move) for move in whole_moves(table.offers(RED))} == {m.Fly, m.EndTurn}


@pytest.mark.parametrize(("blues", "reds", "may"), [(1, 0, True), (1, 1, False), (2, 1, True), (0, 0, False)])
def test_blue_may_take_the_pod_only_if_reds_weapons_are_lower(blues, reds, may):
    table = Position().owns(BLUE, *["weapons"] * blues).owns(RED, *["weapons"] * reds)
    table.tug(RED, "F6", "fff").tug(BLUE, "G6").turn(BLUE).play(BLUE, m.Fly(1, AT["F6"]))
    assert table.allows(BLUE, m.Steal(1, table.truth.landed)) == may


def test_a_tug_steals_once_a_move():
    table = Position().owns(RED, "weapons", "towing").tug(BLUE, "B6", "fff").tug(GREEN, "B6", "ccc")
    assert table.play(RED, m.Steal(1, 3)) == [flew(RED, "B6", 1), public(e.Stole(RED, 1, 3, BLUE))]
    assert [[pod.cargo for pod in fleet[0].pods] for fleet in table.truth.tugs] == [["fff"], [], ["ccc"]]
    assert not table.allows(RED, m.Steal(1, 4))
    table.pass_round()
    assert table.turn(RED).allows(RED, m.Steal(1, 4))


def test_a_tug_cant_steal_from_its_own_fleet():
    table = Position().owns(RED, "weapons", "new_tug").tug(RED, "B6", "fff")
    assert not table.allows(RED, m.Steal(2, table.truth.landed))


def test_a_pod_comes_home_only_by_delivery_and_only_from_within_reach():
    near, far = Position().tug(RED, "D6", "fff"), Position().tug(RED, "E6", "fff")
    assert "A6" not in destinations(near)
    assert (near.allows(RED, m.Deliver(1)), far.allows(RED, m.Deliver(1))) == (True, False)
    assert not Position().tug(RED, "B6").allows(RED, m.Deliver(1))


def test_delivery_ends_that_tugs_move_and_no_others():
    table = Position().owns(RED, "new_tug").pod("F6").tug(RED, "B6", "w")
    table.play(RED, m.Deliver(1))
    assert table.play(RED, m.SkipLoading()) == [public(e.StepStarted(RED, "move"))]
    assert {move.tug for move in whole_moves(table.offers(RED)) if move != m.EndTurn()} == {2}
